package machine

import (
	"os"
	"syscall"

	"caravan/runtime/value"
)

// Exception is a predefined exception, in the order of abi.PredefinedExceptions.
type Exception int

// The predefined exceptions.
const (
	OutOfMemory Exception = iota
	SysError
	Failure
	InvalidArgument
	EndOfFile
	DivisionByZero
	NotFound
	MatchFailure
	StackOverflow
	SysBlockedIO
	AssertFailure
	UndefinedRecursiveModule
)

// Constructor returns the exception's constructor.
func (e Exception) Constructor() Value { return Value(program.Exceptions[e]) }

// Raise makes the running primitive raise exception when it returns, whatever it returns. If several are raised, the
// first counts. The result is only for writing `return d.Raise(e)`.
func (d *Domain) Raise(exception Value) Value {
	if !d.Raising() {
		d.exception = exception
		if d.Backtrace {
			d.trace, d.traced = d.trace[:0], exception
			d.traceFrames()
		}
	}
	return value.Unit
}

// Raising reports whether the running primitive is going to raise.
func (d *Domain) Raising() bool { return d.exception != 0 }

// Catch withdraws the exception that the running primitive was going to raise and returns it, or 0 if there is none.
func (d *Domain) Catch() Value {
	exception := d.exception
	d.exception = 0
	return exception
}

// RaiseConstant raises a predefined exception that has no argument.
func (d *Domain) RaiseConstant(e Exception) Value { return d.Raise(e.Constructor()) }

func (d *Domain) raiseWithText(e Exception, text string) Value {
	return d.Raise(d.Block(0, e.Constructor(), d.NewString(text)))
}

// Failwith raises Failure.
func (d *Domain) Failwith(text string) Value { return d.raiseWithText(Failure, text) }

// InvalidArgument raises Invalid_argument.
func (d *Domain) InvalidArgument(text string) Value { return d.raiseWithText(InvalidArgument, text) }

// SysError raises Sys_error.
func (d *Domain) SysError(text string) Value { return d.raiseWithText(SysError, text) }

// IndexOutOfBounds raises what a failed bounds check does.
func (d *Domain) IndexOutOfBounds() Value { return d.InvalidArgument("index out of bounds") }

// Fatal ends the program with one line on standard error.
func Fatal(text string) {
	_, _ = os.Stderr.WriteString("Fatal error: " + text + "\n") // there is nowhere left to complain
	syscall.Exit(2)
}

// Exit ends the program at once, with every domain.
func Exit(status int) {
	if settings.verbosity&verboseAtExit != 0 {
		reportStatistics()
	}
	syscall.Exit(status)
}
