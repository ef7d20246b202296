package cli

import (
	"errors"
	"flag"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"caravan/compiler/diag"
	"caravan/compiler/driver"
	"caravan/compiler/library"
	"caravan/compiler/opt"
)

// list declares a flag that may be repeated.
func (in *invocation) list(values *[]string, name, usage string) {
	in.flags.Func(name, usage+"; may be repeated", func(value string) error {
		*values = append(*values, value)
		return nil
	})
}

// sessionFlags declares the flags of every command that compiles or links.
func (in *invocation) sessionFlags() {
	s, flags := &in.session, in.flags
	flags.IntVar(&s.Jobs, "j", runtime.GOMAXPROCS(0), "work on `N` files at once")
	flags.StringVar(&in.stdlibPath, "stdlib", "", "the compiled standard library's `FILE`, instead of the one beside the compiler")
	flags.BoolVar(&s.Renderer.JSON, "json", false, "print diagnostics as JSON")
	flags.Func("color", "colour diagnostics: `auto`, always or never", func(when string) error {
		if !slices.Contains([]string{"auto", "always", "never"}, when) {
			return errors.New("expected auto, always or never")
		}
		s.Renderer.Color = when == "always" || when == "auto" && in.Color
		return nil
	})
	flags.Func("v", "trace to standard error at this `level`; 1 times each stage", func(level string) error {
		return errors.Join(flag.Set("logtostderr", "true"), flag.Set("v", level))
	})
}

// recordedFlag notes each use of a flag in invocation.settings.
type recordedFlag struct {
	flag.Value
	name     string
	settings *[]string
}

func (f recordedFlag) Set(value string) error {
	*f.settings = append(*f.settings, f.name+"="+value)
	return f.Value.Set(value)
}

func (f recordedFlag) String() string { return "" }

func (f recordedFlag) IsBoolFlag() bool {
	boolean, ok := f.Value.(interface{ IsBoolFlag() bool })
	return ok && boolean.IsBoolFlag()
}

// compilerFlags declares the flags that say how sources are compiled. Where ocamlopt has one, it has ocamlopt's name.
func (in *invocation) compilerFlags(o *driver.Options) {
	in.sessionFlags()
	o.Warnings, o.Optimiser.Level = diag.DefaultState(), opt.O2
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.Func("w", "enable or disable the warnings in `LIST`, such as +a-4-40..42", o.Warnings.ParseWarnings)
	flags.Func("warn-error", "make the warnings in `LIST` errors", o.Warnings.ParseWarnError)
	flags.Func("alert", "enable or disable the alerts in `LIST`, such as -deprecated", o.Warnings.ParseAlerts)
	flags.Func("open", "open `MODULE` in every source; may be repeated", func(path string) error {
		if slices.ContainsFunc(strings.Split(path, "."), func(part string) bool { return !library.IsModuleName(part) }) {
			return errors.New("not a module's name")
		}
		o.Opens = append(o.Opens, path)
		return nil
	})
	flags.BoolVar(&o.NoLabels, "nolabels", false, "ignore labels that are not optional")
	flags.BoolVar(&o.NoPervasives, "nopervasives", false, "do not open Stdlib")
	flags.BoolVar(&o.Unsafe, "unsafe", false, "do not check the bounds of a.(i) and s.[i]")
	flags.BoolVar(&o.NoAssert, "noassert", false, "do not check assertions")
	flags.BoolVar(&o.StrictSequence, "strict-sequence", false, "require statements to have type unit")
	optimiserFlags(flags, &o.Optimiser)
	in.foreignFlags()
	flags.VisitAll(func(f *flag.Flag) {
		in.flags.Var(recordedFlag{f.Value, f.Name, &in.settings}, f.Name, f.Usage)
	})
}

// foreignFlags declares the flags of ocamlopt that Caravan does not act on. It accepts those that cannot change what
// a correct program does, and says why it refuses the others.
func (in *invocation) foreignFlags() {
	for _, name := range []string{
		"strict-formats", "safe-string", "no-alias-deps", "short-paths", "keep-locs", "no-keep-locs", "keep-docs", "principal",
		"no-principal", "bin-annot", "bin-annot-occurrences", "annot", "unbox-closures",
	} {
		in.flags.Bool(name, false, "accepted for ocamlopt's sake; it changes nothing")
	}
	for name, reason := range map[string]string{
		"rectypes":          "a type can be recursive only through a variant, a record or an object",
		"no-strict-formats": "formats are always checked strictly",
		"unsafe-string":     "strings are always immutable",
		"pp":                "preprocessors are not run; generate the source in an earlier step",
		"ppx":               "preprocessors are not run; generate the source in an earlier step",
		"pack":              "use -wrap to put modules under one name",
		"for-pack":          "use -wrap to put modules under one name",
	} {
		in.flags.BoolFunc(name, "not supported: "+reason, func(string) error {
			in.refusal = usagef("-%s is not supported: %s", name, reason)
			return nil
		})
	}
}

func optimiserFlags(flags *flag.FlagSet, o *opt.Options) {
	for _, choice := range []struct {
		name, usage string
		level       opt.Level
	}{
		{"O0", "do not inline", opt.O0},
		{"Oclassic", "inline small functions; the quickest to compile", opt.Classic},
		{"O2", "inline, specialise and unbox where it pays (the default)", opt.O2},
		{"O3", "as -O2, with more rounds and larger budgets", opt.O3},
	} {
		flags.BoolFunc(choice.name, choice.usage, func(string) error {
			o.Level = choice.level
			return nil
		})
	}
	flags.BoolVar(&o.Opaque, "opaque", false, "export nothing for other modules to inline")
	flags.Func("inline", "set the inlining threshold to `N`", func(text string) (err error) {
		if o.Inline, err = strconv.ParseFloat(text, 64); err != nil || !(o.Inline >= 0) {
			return errors.New("expected a number that is not negative")
		}
		return nil
	})
	flags.IntVar(&o.MaxDepth, "inline-max-depth", 0, "inline calls within inlined code at most `N` deep")
	flags.IntVar(&o.Rounds, "rounds", 0, "run the simplifier `N` times")
	flags.BoolVar(&o.Verify, "verify", false, "check the intermediate code after every pass")
	flags.Func("dump", "print the intermediate code after these `PASSES`: lower, all, or names, with commas", func(names string) error {
		o.Dump = append(o.Dump, strings.Split(names, ",")...)
		return nil
	})
	flags.Func("disable", "switch off these `TRANSFORMATIONS`, with commas", func(names string) error {
		for name := range strings.SplitSeq(names, ",") {
			if known := opt.Transformations(); !slices.Contains(known, name) {
				return fmt.Errorf("the transformations are %s", strings.Join(known, ", "))
			}
			o.Disable = append(o.Disable, name)
		}
		return nil
	})
}

func (in *invocation) stopAfterFlag(stage *driver.Stage) {
	in.flags.Func("stop-after", "stop after this `STAGE`: parsing or typing", func(name string) error {
		found, ok := map[string]driver.Stage{"parsing": driver.Syntax, "typing": driver.Types}[name]
		if !ok {
			return errors.New("expected parsing or typing")
		}
		*stage = found
		return nil
	})
}

func (in *invocation) linkerFlags(program *driver.Program) {
	in.flags.BoolVar(&program.Options.Debug, "g", false, "add line tables and call frames for debuggers")
	in.flags.StringVar(&program.Runtime, "runtime", in.libraryFile("runtime"), "the runtime's `FILE`")
}

// checkSources refuses operands that are not OCaml sources.
func checkSources(operands []string) error {
	if len(operands) == 0 {
		return usagef("no source files were given")
	}
	for _, path := range operands {
		if !library.IsSource(path) {
			return usagef("%s is neither a .ml nor a .mli file", path)
		}
	}
	return nil
}

// checkOutput refuses a missing -o, and one that would destroy a source even if that is not an input.
func checkOutput(path string) error {
	if path == "" {
		return usagef("no output was named with -o")
	}
	if library.IsSource(path) {
		return usagef("the output %s would overwrite a source file", path)
	}
	return nil
}
