package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"

	"caravan/compiler/artifact"
	"caravan/compiler/diag"
	"caravan/compiler/driver"
)

// invocation is one command being run.
type invocation struct {
	*Process
	ctx     context.Context
	command command
	flags   *flag.FlagSet
	session driver.Session
	// afterDashes are the arguments that follow "--".
	afterDashes []string
	// argumentFiles are inputs too.
	argumentFiles []string
	// settings are the flags that were given and that can change a compiled file.
	settings   []string
	stdlibPath string
	// refusal is about a flag that is known, but not supported.
	refusal error
}

func newInvocation(ctx context.Context, p *Process, c command) *invocation {
	in := &invocation{Process: p, ctx: ctx, command: c, flags: flag.NewFlagSet(c.name, flag.ContinueOnError)}
	in.flags.SetOutput(io.Discard)
	in.session = driver.Session{Dir: p.Dir, Cache: p.Cache, Messages: p.Stderr, Renderer: diag.Renderer{Color: p.Color}}
	return in
}

func (in *invocation) run(args []string) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &driver.Fault{Stage: "running", Path: in.command.name, Cause: cause, Stack: debug.Stack()}
		}
	}()
	action := in.command.define(in)
	if dashes := slices.Index(args, "--"); dashes >= 0 {
		args, in.afterDashes = args[:dashes], args[dashes+1:]
	}
	// Flags may come among the operands, as they may for ocamlopt.
	var operands []string
	for len(args) > 0 {
		if err := in.flags.Parse(args); errors.Is(err, flag.ErrHelp) {
			fmt.Fprintf(in.Stdout, "Usage: caravan %s %s\n\n%s.\n\n", in.command.name, in.command.arguments, in.command.summary)
			in.flags.SetOutput(in.Stdout)
			in.flags.PrintDefaults()
			return err
		} else if err != nil {
			return usageError(err.Error())
		}
		if args = in.flags.Args(); len(args) > 0 {
			operands, args = append(operands, args[0]), args[1:]
		}
	}
	if in.refusal != nil {
		return in.refusal
	}
	if in.command.name != "run" {
		operands = append(operands, in.afterDashes...)
	}
	return action(operands)
}

// libraryFile returns the path of a file that is installed with the compiler.
func (p *Process) libraryFile(name string) string {
	return filepath.Join(filepath.Dir(p.Executable), "..", "lib", "caravan", name)
}

func (in *invocation) openStdlib() (err error) {
	path := in.session.Path(in.stdlibPath)
	if in.stdlibPath == "" {
		path = in.libraryFile("stdlib" + artifact.ArchiveExt)
	}
	if in.session.Stdlib, err = in.Cache.Archive(path); errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("the compiled standard library is not at %s. Keep bin/caravan beside its lib folder, or pass -stdlib", path)
	}
	return err
}

// write writes outputs, unless one of them is an input under any name.
func (in *invocation) write(inputs []string, outputs ...artifact.Output) error {
	for i := range outputs {
		if err := in.refuseOverwrite(outputs[i].Path, inputs); err != nil {
			return err
		}
		outputs[i].Path = in.session.Path(outputs[i].Path)
	}
	if err := in.ctx.Err(); err != nil {
		return err
	}
	return artifact.Write(outputs...)
}

func (in *invocation) refuseOverwrite(output string, inputs []string) error {
	existing, err := os.Stat(in.session.Path(output))
	if err != nil {
		return nil
	}
	for _, input := range slices.Concat(inputs, in.argumentFiles) {
		if info, err := os.Stat(in.session.Path(input)); err == nil && os.SameFile(existing, info) {
			return usagef("the output %s would overwrite the input %s", output, input)
		}
	}
	return nil
}
