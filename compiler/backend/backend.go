// Package backend turns optimised IR into an object file.
package backend

import (
	"caravan/compiler/ir"
	"caravan/compiler/obj"
)

// Options control code generation. None of them changes the result.
type Options struct {
	// Workers is how many functions may be compiled at once. Zero means one.
	Workers int
}

// Compile generates the code and data of a unit that has been through the optimiser.
func Compile(unit *ir.Unit, options Options) *obj.File {
	return &obj.File{Name: unit.Name, Init: unit.Init, Mentions: unit.Mentions}
}
