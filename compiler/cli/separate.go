package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"caravan/compiler/artifact"
	"caravan/compiler/driver"
	"caravan/compiler/library"
)

// importFlags declares the ways to name compiled modules, and returns what completes the target once they are parsed.
func (in *invocation) importFlags(target *driver.Target) func(sources []string, moreDirs ...string) error {
	var dirs []string
	in.list(&dirs, "I", "use the .cvi and .cvx files in `DIR`")
	in.list(&target.Imports, "import", "use this .cvi or .cvx `FILE`")
	in.flags.Bool("g", false, "accepted as for ocamlopt; it matters only when linking")
	in.flags.StringVar(&target.Wrapper, "wrap", "", "make the modules members of the library `NAME`")
	return func(sources []string, moreDirs ...string) error {
		if err := checkSources(sources); err != nil {
			return err
		}
		if target.Wrapper != "" && !library.IsModuleName(target.Wrapper) {
			return usagef("-wrap %s: not a module's name", target.Wrapper)
		}
		target.Sources = sources
		own := map[string]bool{}
		for _, path := range sources {
			own[library.UnitName(target.Wrapper, library.ModuleName(path))] = true
		}
		for _, dir := range append(dirs, moreDirs...) {
			entries, err := os.ReadDir(in.session.Path(dir))
			if err != nil {
				return err
			}
			for _, entry := range entries {
				ext := filepath.Ext(entry.Name())
				if (ext == artifact.InterfaceExt || ext == artifact.SummaryExt) && !own[library.ModuleName(entry.Name())] {
					target.Imports = append(target.Imports, filepath.Join(dir, entry.Name()))
				}
			}
		}
		return in.openStdlib()
	}
}

func defineCheck(in *invocation) func([]string) error {
	target := &driver.Target{Options: driver.Options{StopAfter: driver.Types}}
	in.compilerFlags(&target.Options)
	in.stopAfterFlag(&target.StopAfter)
	prepare := in.importFlags(target)
	return func(sources []string) error {
		if err := prepare(sources); err != nil {
			return err
		}
		_, err := in.compile(target)
		return err
	}
}

func defineCompile(in *invocation) func([]string) error {
	target := &driver.Target{Separate: true}
	in.compilerFlags(&target.Options)
	in.stopAfterFlag(&target.StopAfter)
	prepare := in.importFlags(target)
	dir := in.flags.String("o", ".", "write the files to `DIR`; outside Bazel it is searched as with -I")
	bazel := &target.Bazel
	in.flags.StringVar(&bazel.Label, "label", "", "for Bazel: the target's `LABEL`")
	in.flags.StringVar(&bazel.LabelIndex, "label-index", "", "for Bazel: a `FILE` that gives the labels of indirect dependencies")
	in.flags.BoolVar(&bazel.HasModuleDeps, "module-deps", false, "for Bazel: the imports come from module_deps")
	in.list(&bazel.Shadowed, "shadowed", "for Bazel: this `UNIT` hides a module of the standard library")
	return func(sources []string) error {
		var searched []string
		if _, err := os.Stat(in.session.Path(*dir)); err == nil && bazel.Label == "" {
			searched = append(searched, *dir)
		}
		if err := prepare(sources, searched...); err != nil {
			return err
		}
		units, err := in.compile(target)
		if err != nil {
			return err
		}
		var outputs []artifact.Output
		for _, unit := range units {
			outputs = append(outputs, unit.Outputs(*dir)...)
		}
		if err := os.MkdirAll(in.session.Path(*dir), 0o777); err != nil {
			return err
		}
		return in.write(slices.Concat(sources, target.Imports), outputs...)
	}
}

func defineLink(in *invocation) func([]string) error {
	var program driver.Program
	in.sessionFlags()
	in.linkerFlags(&program)
	output := in.flags.String("o", "", "write the executable to `EXE`")
	in.list(&program.Libraries, "lib", "link this .cvo `FILE` if a linked module mentions it")
	in.list(&program.AlwaysLink, "alwayslink", "link this library's .cvo `FILE` even if nothing mentions it")
	return func(files []string) error {
		if err := checkOutput(*output); err != nil {
			return err
		}
		program.Files = files
		inputs := slices.Concat(files, program.Libraries, program.AlwaysLink)
		if len(inputs) == 0 {
			return usagef("no .cvo files were given")
		}
		for _, path := range inputs {
			if filepath.Ext(path) != artifact.ObjectExt {
				return usagef("%s is not a .cvo file", path)
			}
		}
		if err := in.openStdlib(); err != nil {
			return err
		}
		executable, err := in.session.Link(&program)
		if err != nil {
			return err
		}
		inputs = append(inputs, program.Runtime, in.session.Stdlib.Path, in.Executable)
		return in.write(inputs, artifact.Output{Path: *output, Data: executable, Executable: true})
	}
}

func defineStdlib(in *invocation) func([]string) error {
	var options driver.Options
	in.compilerFlags(&options)
	in.stopAfterFlag(&options.StopAfter)
	output := in.flags.String("o", "", "write the archive to `FILE`")
	return func(sources []string) error {
		if err := errors.Join(checkSources(sources), checkOutput(*output)); err != nil {
			return err
		}
		archive, err := in.session.CompileStdlib(in.ctx, sources, options)
		if err != nil {
			return fmt.Errorf("compiling the standard library: %w", err)
		}
		return in.write(sources, artifact.Output{Path: *output, Data: archive})
	}
}
