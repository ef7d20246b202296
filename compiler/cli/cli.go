// Package cli is Caravan's command line: its commands, flags and exit codes.
package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strings"

	"caravan/compiler/artifact"
	"caravan/compiler/diag"
	"caravan/compiler/driver"
	"caravan/compiler/library"
	"caravan/compiler/worker"
)

// The exit codes.
const (
	ExitSuccess = 0
	ExitInput   = 1
	ExitUsage   = 2
	ExitFault   = worker.FaultCode
)

// Process is the surroundings of one command: those of a real process, of a worker's request or of a test.
type Process struct {
	// Dir is where relative paths start; empty for the current directory.
	Dir string
	// Executable is the compiler's own path, beside which its library is found.
	Executable     string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Terminal says that Stderr is a terminal, and Color that it should get colours.
	Terminal, Color bool
	// Cache may be shared between processes.
	Cache *artifact.Cache
}

type command struct {
	name, arguments, summary string
	// define declares the command's flags and returns what runs it.
	define func(*invocation) func(operands []string) error
}

func commands() []command {
	return []command{
		{"build", "[FLAG]... -o EXE FILE...", "compile .ml and .mli files and link them", defineBuild},
		{"run", "[FLAG]... FILE... [-- ARG...]", "build a program and run it", defineRun},
		{"check", "[FLAG]... FILE...", "parse and type-check; write nothing", defineCheck},
		{"compile", "[FLAG]... FILE...", "compile modules to .cvi, .cvx and .cvo files", defineCompile},
		{"link", "[FLAG]... -o EXE FILE.cvo...", "link compiled modules", defineLink},
		{"inspect", "FILE...", "print a .cvi, .cvx or .cvo file", defineInspect},
		{"explain", "[FLAG]... FILE...", "report which calls were inlined and why, and what still allocates", defineExplain},
		{"stdlib", "[FLAG]... -o FILE.cva FILE...", "compile the standard library, as the toolchain does", defineStdlib},
	}
}

// usageError is a wrong call.
type usageError string

func (e usageError) Error() string { return string(e) }

func usagef(format string, args ...any) error { return usageError(fmt.Sprintf(format, args...)) }

// exitStatus ends the command quietly with a code.
type exitStatus int

func (e exitStatus) Error() string { return fmt.Sprint("exit status ", int(e)) }

// Main runs the command line args, which lack the program's name, and returns the exit code.
func (p *Process) Main(ctx context.Context, args []string) int {
	if slices.Equal(args, []string{"--persistent_worker"}) {
		return p.report(worker.Serve(p.Stdin, p.Stdout, p.serveRequest), diag.Renderer{})
	}
	args, argumentFiles, err := p.expandArgumentFile(args)
	if err != nil {
		return p.report(err, diag.Renderer{})
	}
	if len(args) == 0 {
		printOverview(p.Stderr)
		return ExitUsage
	}
	if slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]) {
		if len(args) == 1 {
			printOverview(p.Stdout)
			return ExitSuccess
		}
		args = []string{args[1], "-help"}
	}
	var names []string
	for _, c := range commands() {
		if c.name == args[0] {
			in := newInvocation(ctx, p, c)
			in.argumentFiles = argumentFiles
			err := in.run(args[1:])
			return p.report(err, in.session.Renderer)
		}
		names = append(names, c.name)
	}
	hint := diag.DidYouMean(args[0], names)
	if library.IsSource(args[0]) {
		hint = "Did you mean caravan run " + args[0] + "?"
	}
	return p.report(usageError(strings.TrimSpace(fmt.Sprintf("unknown command %q. %s", args[0], hint))), diag.Renderer{})
}

// largeLink is about how many modules make a link take more memory than all else that a worker holds.
const largeLink = 1000

func (p *Process) serveRequest(ctx context.Context, dir string, args []string, output io.Writer) int {
	request := Process{Dir: dir, Executable: p.Executable, Stdout: output, Stderr: output, Cache: p.Cache}
	code := request.Main(ctx, args)
	if len(args) > largeLink && args[0] == "link" {
		// Go paces its collector by the last peak, so later compilations would pile garbage up to a multiple of the link's.
		go debug.FreeOSMemory()
	}
	return code
}

// expandArgumentFile replaces a lone @FILE by the lines of the file. Elsewhere "@" is ordinary, as in -w @a.
func (p *Process) expandArgumentFile(args []string) (expanded, files []string, err error) {
	if len(args) != 1 || !strings.HasPrefix(args[0], "@") {
		return args, nil, nil
	}
	path := args[0][1:]
	text, err := (&driver.Session{Dir: p.Dir}).ReadFile(path)
	for line := range strings.Lines(string(text)) {
		expanded = append(expanded, strings.TrimRight(line, "\r\n"))
	}
	return expanded, []string{path}, err
}

func printOverview(w io.Writer) {
	fmt.Fprint(w, "Caravan compiles OCaml 5.3 to native code.\n\nUsage: caravan COMMAND [FLAG]... FILE...\n\n")
	for _, c := range commands() {
		fmt.Fprintf(w, "  %-9s %s\n", c.name, c.summary)
	}
	fmt.Fprint(w, "\n`caravan help COMMAND` lists a command's flags.\n")
}

// report prints err and returns its exit code.
func (p *Process) report(err error, renderer diag.Renderer) int {
	if fault, ok := errors.AsType[*driver.Fault](err); ok {
		fmt.Fprintf(p.Stderr, "caravan: %v\n\n%s\nThis is a fault of the compiler, not of your program. To narrow it down, run again with -verify,\n"+
			"then switch transformations off with -disable, or all of them with -O0.\n", fault, fault.Stack)
		return ExitFault
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if usage, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintf(p.Stderr, "caravan: %v\nRun `caravan help` for the commands, and `caravan help COMMAND` for their flags.\n", usage)
		return ExitUsage
	}
	switch {
	case err == nil, errors.Is(err, flag.ErrHelp):
		return ExitSuccess
	case !errors.Is(err, driver.ErrReported):
		_ = renderer.Render(p.Stderr, []*diag.Diagnostic{{Text: err.Error()}})
	}
	return ExitInput
}
