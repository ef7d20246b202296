// Package link joins object files and the runtime into one static executable.
package link

import (
	"errors"

	"caravan/compiler/obj"
)

// Options control a link.
type Options struct {
	// Debug adds DWARF line tables and call-frame information for debuggers.
	Debug bool
}

// Link returns the executable made of runtime, the bytes of the runtime's own executable, and units, which are
// initialised in the order given. It changes none of its arguments.
func Link(runtime []byte, units []*obj.File, options Options) ([]byte, error) {
	return nil, errors.New("linking is not implemented")
}
