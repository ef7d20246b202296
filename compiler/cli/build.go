package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"caravan/compiler/artifact"
	"caravan/compiler/driver"
	"caravan/compiler/library"
)

// defaultBuildDir is made beside the executable.
const defaultBuildDir = "_caravan"

// builder makes an executable from sources.
type builder struct {
	*invocation
	target  driver.Target
	program driver.Program
}

func newBuilder(in *invocation) *builder {
	b := &builder{invocation: in}
	in.compilerFlags(&b.target.Options)
	in.linkerFlags(&b.program)
	return b
}

// build keeps what it compiles in buildDir, unless that is empty.
func (b *builder) build(output, buildDir string) error {
	if err := b.openStdlib(); err != nil {
		return err
	}
	inputs := append([]string{b.program.Runtime, b.session.Stdlib.Path, b.Executable}, b.target.Sources...)
	if err := b.refuseOverwrite(output, inputs); err != nil {
		return err
	}
	if buildDir != "" {
		b.target.Incremental = &driver.BuildDir{Path: b.session.Path(buildDir), Configuration: b.configuration()}
	}
	units, err := b.compile(&b.target)
	if err != nil {
		return err
	}
	for _, unit := range units {
		if unit.Object != nil {
			b.program.Objects = append(b.program.Objects, unit.Object)
		}
	}
	executable, err := b.session.Link(&b.program)
	if err != nil {
		return err
	}
	return b.write(nil, artifact.Output{Path: output, Data: executable, Executable: true})
}

// configuration changes whenever the compiler, the standard library or the flags do.
func (b *builder) configuration() string {
	text := fmt.Sprintf("%q %v", b.settings, b.session.Renderer)
	for _, path := range []string{b.Executable, b.session.Stdlib.Path} {
		// The release archive fixes modification times, but no tool can set the time of the last change.
		var stat syscall.Stat_t
		_ = syscall.Stat(path, &stat)
		text += fmt.Sprint(" ", stat.Ino, stat.Size, stat.Ctim)
	}
	return text
}

func defineBuild(in *invocation) func([]string) error {
	b := newBuilder(in)
	output := in.flags.String("o", "", "write the executable to `EXE`")
	buildDir := in.flags.String("build-dir", defaultBuildDir,
		"keep compiled modules for the next build in `DIR`, by default beside EXE; if it is empty, keep none")
	return func(sources []string) error {
		if err := errors.Join(checkSources(sources), checkOutput(*output)); err != nil {
			return err
		}
		if info, err := os.Stat(in.session.Path(*output)); err == nil && !info.Mode().IsRegular() {
			*buildDir = ""
		} else if *buildDir == defaultBuildDir {
			*buildDir = filepath.Join(filepath.Dir(*output), defaultBuildDir, filepath.Base(*output))
			if _, err := os.Stat(in.session.Path(filepath.Dir(*output))); err != nil {
				return fmt.Errorf("cannot write %s: %w", *output, errors.Unwrap(err))
			}
		}
		b.target.Sources = sources
		return b.build(*output, *buildDir)
	}
}

func defineRun(in *invocation) func([]string) error {
	b := newBuilder(in)
	buildDir := in.flags.String("build-dir", "", "keep compiled modules for the next run in `DIR`")
	return func(sources []string) error {
		if err := checkSources(sources); err != nil {
			return err
		}
		scratch, err := os.MkdirTemp("", "caravan-run-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(scratch)
		b.target.Sources = sources
		executable := filepath.Join(scratch, library.FileStem(library.ModuleName(sources[len(sources)-1])))
		if err := b.build(executable, *buildDir); err != nil {
			return err
		}
		return in.execute(executable)
	}
}

// execute runs a program and ends as a shell would report it. It outlives the program, so that the caller can clean up.
func (in *invocation) execute(executable string) error {
	program := exec.Command(executable, in.afterDashes...)
	program.Dir, program.Stdin, program.Stdout, program.Stderr = in.Dir, in.Stdin, in.Stdout, in.Stderr
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(signals)
	if err := program.Start(); err != nil {
		return err
	}
	ended := make(chan error)
	go func() { ended <- program.Wait() }()
	for {
		select {
		case received := <-signals:
			// A terminal sends its own signals to the program too.
			if !in.Terminal || received == syscall.SIGTERM || received == syscall.SIGHUP {
				_ = program.Process.Signal(received)
			}
		case err := <-ended:
			exit, ok := errors.AsType[*exec.ExitError](err)
			if !ok {
				return err
			}
			if status := exit.Sys().(syscall.WaitStatus); status.Signaled() {
				return exitStatus(128 + int(status.Signal()))
			}
			return exitStatus(exit.ExitCode())
		}
	}
}
