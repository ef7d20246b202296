package system

import (
	"math/rand/v2"
	"os"
	"strings"
	"sync/atomic"
	"syscall"

	"caravan/runtime/machine"
	"caravan/runtime/value"
)

func exit(_ *machine.Domain, status value.Value) value.Value {
	machine.Exit(status.Int())
	return value.Unit
}

// argumentsRoot names the one array that Sys.argv stands for, which programs may change.
const argumentsRoot = "Sys.argv"

func arguments(d *machine.Domain, _ value.Value) value.Value {
	if array := machine.Named(argumentsRoot); array != 0 {
		return array
	}
	replaceArguments(d, newStrings(d, os.Args))
	return machine.Named(argumentsRoot)
}

func replaceArguments(d *machine.Domain, array value.Value) value.Value {
	return d.Register(d.NewString(argumentsRoot), array)
}

func executableName(d *machine.Domain, _ value.Value) value.Value {
	path, err := os.Executable()
	if err != nil && len(os.Args) > 0 {
		path = os.Args[0]
	}
	return d.NewString(path)
}

func nameAndArguments(d *machine.Domain, unit value.Value) value.Value {
	return d.Block(0, executableName(d, unit), arguments(d, unit))
}

func configuration(d *machine.Domain, _ value.Value) value.Value {
	return d.Block(0, d.NewString("Unix"), value.Int(64), value.False)
}

func runtimeVariant(d *machine.Domain, _ value.Value) value.Value { return d.NewString("") }

func getenv(d *machine.Domain, name value.Value) value.Value {
	text, found := syscall.Getenv(name.View())
	if !found {
		return d.RaiseConstant(machine.NotFound)
	}
	return d.NewString(text)
}

func command(d *machine.Domain, line value.Value) value.Value {
	text := line.Text()
	if strings.IndexByte(text, 0) >= 0 {
		return failOn(d, text, syscall.EINVAL)
	}
	var status syscall.WaitStatus
	var err error
	d.Blocking(func() { status, err = runShell(text) })
	switch {
	case err == syscall.ENOENT || err == syscall.EACCES || err == syscall.E2BIG:
		return value.Int(127) // as if a shell had failed to start the command
	case err != nil:
		return failOn(d, text, err)
	case status.Exited():
		return value.Int(status.ExitStatus())
	}
	return value.Int(255)
}

func runShell(line string) (status syscall.WaitStatus, err error) {
	const closed = ^uintptr(0)
	files := []uintptr{0, 1, 2}
	for i, descriptor := range files {
		if _, _, errno := syscall.RawSyscall(syscall.SYS_FCNTL, descriptor, syscall.F_GETFD, 0); errno != 0 {
			files[i] = closed
		}
	}
	child, err := syscall.ForkExec("/bin/sh", []string{"sh", "-c", line}, &syscall.ProcAttr{Env: syscall.Environ(), Files: files})
	if err != nil {
		return 0, err
	}
	for {
		if _, err = syscall.Wait4(child, &status, 0, nil); err != syscall.EINTR {
			return status, err
		}
	}
}

func secondsUsed(who int) float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(who, &usage) // fails only on a wrong argument
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}

func processorTime(*machine.Domain, value.Value) float64 { return secondsUsed(syscall.RUSAGE_SELF) }

func boxedProcessorTime(d *machine.Domain, unit value.Value) value.Value {
	return d.NewFloat(processorTime(d, unit))
}

func familyTime(d *machine.Domain, withChildren value.Value) value.Value {
	seconds := secondsUsed(syscall.RUSAGE_SELF)
	if withChildren.Bool() {
		seconds += secondsUsed(syscall.RUSAGE_CHILDREN)
	}
	return d.NewFloat(seconds)
}

func randomSeed(d *machine.Domain, _ value.Value) value.Value {
	const seedBytes = 12
	seed := d.Alloc(seedBytes, 0)
	for i := range seedBytes {
		seed.Init(i, value.Int(rand.IntN(256)))
	}
	return seed
}

var warnings atomic.Bool

// Warn prints a line on standard error if the program has asked for the runtime's warnings.
func Warn(text string) {
	if warnings.Load() {
		_, _ = os.Stderr.WriteString("[ocaml] " + text + "\n") // there is nowhere left to complain
	}
}

func enableWarnings(_ *machine.Domain, enabled value.Value) value.Value {
	warnings.Store(enabled.Bool())
	return value.Unit
}

func warningsEnabled(*machine.Domain, value.Value) value.Value { return value.Bool(warnings.Load()) }

func no(*machine.Domain, value.Value) value.Value { return value.False }
