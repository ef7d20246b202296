package driver

import (
	"context"
	"slices"
	"strings"

	"caravan/compiler/artifact"
	"caravan/compiler/library"
)

// exitUnit flushes the standard channels. It is the last unit of every program.
const exitUnit = "Std_exit"

func isOutsideStdlibWrapper(module string) bool {
	return strings.HasPrefix(module, "Camlinternal") || module == exitUnit
}

// precedesStdlib reports whether module is compiled without Stdlib open.
func precedesStdlib(module string) bool {
	return module == library.Stdlib || module == "CamlinternalFormatBasics"
}

// stdlibIgnoresLabels reports whether module gives labelled types to functions that were defined without labels.
func stdlibIgnoresLabels(module string) bool {
	return strings.HasSuffix(module, "Labels") || module == "Float"
}

// stdlibUses corrects what the scan finds: the front page only aliases its members, and they all open it.
func stdlibUses(module string, uses []library.Use) []library.Use {
	if precedesStdlib(module) {
		return slices.DeleteFunc(uses, func(use library.Use) bool { return !isOutsideStdlibWrapper(use.Module) })
	}
	return library.Distinct(append(uses, library.Use{Module: library.Stdlib, Sibling: true}))
}

// CompileStdlib compiles the sources of OCaml's standard library and returns their archive.
func (s *Session) CompileStdlib(ctx context.Context, sources []string, options Options) ([]byte, error) {
	// Lowering refers to these modules where the source does not, so they come as early as they can.
	early := []string{"CamlinternalLazy", "CamlinternalMod", "CamlinternalOO"}
	sortKey := func(path string) string {
		name := library.ModuleName(path)
		if slices.Contains(early, name) {
			return " " + name
		}
		return name
	}
	sources = slices.SortedStableFunc(slices.Values(sources), func(a, b string) int { return strings.Compare(sortKey(a), sortKey(b)) })
	units, err := s.Compile(ctx, &Target{Options: options, Sources: sources, Wrapper: library.Stdlib, isStdlib: true})
	if err != nil {
		return nil, err
	}
	var members []artifact.Output
	for _, unit := range units {
		members = append(members, unit.Outputs("")...)
	}
	return artifact.EncodeArchive(members)
}
