package system

import (
	"errors"
	"strconv"
	"strings"
	"syscall"

	"caravan/runtime/machine"
	"caravan/runtime/value"
)

// describe returns the C library's text for an error, which differs from Go's by its capital.
func describe(err error) string {
	text := err.Error()
	var errno syscall.Errno
	if errors.As(err, &errno) && strings.HasPrefix(text, "errno ") {
		return "Unknown error " + strconv.Itoa(int(errno))
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// Fail raises Sys_error for a failed system call.
func Fail(d *machine.Domain, err error) value.Value { return d.SysError(describe(err)) }

func failOn(d *machine.Domain, subject string, err error) value.Value {
	return d.SysError(subject + ": " + describe(err))
}

// retry makes a call that may block, and makes it again after running the handlers of any signal that interrupts it.
// If a handler raises, so does the primitive, whatever it makes of the error.
func retry(d *machine.Domain, call func() error) (err error) {
	for {
		d.Blocking(func() { err = call() })
		if err != syscall.EINTR || !d.Poll() {
			return err
		}
	}
}
