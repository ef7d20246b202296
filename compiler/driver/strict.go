package driver

import (
	"fmt"
	"strings"

	"caravan/compiler/diag"
	"caravan/compiler/library"
	"caravan/compiler/source"
)

// BazelTarget is what the rules tell the compiler so that it can say how to mend a BUILD file.
type BazelTarget struct {
	// Label is empty outside Bazel.
	Label string
	// LabelIndex is a file of lines "Module label", for the libraries that the target depends on indirectly.
	LabelIndex string
	// HasModuleDeps says that the imports are only those that module_deps lists.
	HasModuleDeps bool
	// Shadowed are units that hide a module of the standard library, whether or not they are among the imports.
	Shadowed []string
}

const (
	gazelleCommand = "`bazel run @rules_caravan//rules:gazelle`"
	regenerate     = "Run " + gazelleCommand + " to bring it up to date."
)

func (b *BazelTarget) staleError(module, used string, span source.Span) *diag.Diagnostic {
	return diag.Errorf(span, "module_deps of %s is stale: it does not say that %s uses %s", b.Label, module, used).
		WithHint(regenerate)
}

// explainUnboundModules adds what the type checker cannot know to its errors about missing modules.
func (t *task) explainUnboundModules() {
	if !t.reporter.HasErrors() {
		t.rejectUndeclaredMembers()
		return
	}
	for _, d := range t.reporter.Diagnostics() {
		if d.Code == diag.UnboundModule {
			if hint := t.unboundModuleHint(d.Subject); hint != "" {
				d.Hints = append(d.Hints, hint)
			}
		}
	}
}

// rejectUndeclaredMembers catches a use of Library.Member that type-checked only because another import happens to
// carry the member's signature.
func (t *task) rejectUndeclaredMembers() {
	if !t.Bazel.HasModuleDeps {
		return
	}
	for _, free := range t.free {
		unit := library.UnitName(free.Module, free.Member)
		_, wasRead := t.signaturesRead[unit]
		if wasRead && !free.Opened && t.imports.names[free.Module] != nil && t.imports.interfaces[unit] == nil {
			t.reporter.Report(t.Bazel.staleError(t.module.name, free.Module+"."+free.Member, free.Span))
		}
	}
}

func (t *task) unboundModuleHint(path string) string {
	head, _, isDotted := strings.Cut(path, ".")
	if t.Bazel.LabelIndex != "" && !isDotted {
		// Without the index the hint is only less precise.
		index, _ := t.ReadFile(t.Bazel.LabelIndex)
		for line := range strings.Lines(string(index)) {
			if label, ok := strings.CutPrefix(strings.TrimSpace(line), head+" "); ok {
				hint := fmt.Sprintf("Add %q to the deps of %s.", label, t.Bazel.Label)
				if t.Bazel.HasModuleDeps {
					hint += fmt.Sprintf(" Its module_deps must list the use too. %s", regenerate)
				}
				return hint
			}
		}
	}
	switch {
	case head == "Unix" || head == "UnixLabels" || head == "Str" || head == "Thread" || head == "Dynlink":
		return fmt.Sprintf("Caravan does not provide the %s library yet.", head)
	case t.Bazel.HasModuleDeps:
		return fmt.Sprintf("If %s exists, the deps or module_deps of %s is stale. %s", path, t.Bazel.Label, regenerate)
	case t.Bazel.Label != "" && !isDotted:
		return fmt.Sprintf("If %s is a library, add it to the deps of %s. %s finds its label.", path, t.Bazel.Label, gazelleCommand)
	}
	return ""
}
