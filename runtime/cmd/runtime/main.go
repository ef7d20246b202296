// Go would otherwise follow changes in the processor count by stopping every goroutine, which generated code cannot do.
//go:debug updatemaxprocs=0

// Runtime is the executable that the linker copies and adds a program to.
package main

import (
	"caravan/runtime/abi"
	"caravan/runtime/machine"
	"caravan/runtime/prims/arrays"
	"caravan/runtime/prims/automata"
	"caravan/runtime/prims/bigarray"
	"caravan/runtime/prims/channel"
	"caravan/runtime/prims/digest"
	"caravan/runtime/prims/direct"
	"caravan/runtime/prims/marshal"
	"caravan/runtime/prims/maths"
	"caravan/runtime/prims/numerals"
	"caravan/runtime/prims/objects"
	"caravan/runtime/prims/structural"
	"caravan/runtime/prims/system"
)

var descriptor = abi.Descriptor{
	Magic:      abi.DescriptorMagic,
	Version:    abi.DescriptorVersion,
	Routines:   &machine.Routines,
	SavedStack: [3]uint64{machine.DomainInGate, machine.FiberInDomain, machine.SPInFiber},
	Primitives: []*[]abi.Primitive{
		&machine.Primitives,
		&arrays.Primitives,
		&automata.Primitives,
		&bigarray.Primitives,
		&channel.Primitives,
		&digest.Primitives,
		&marshal.Primitives,
		&maths.Functions,
		&maths.Primitives,
		&numerals.Primitives,
		&objects.Primitives,
		&structural.Primitives,
		&system.Primitives,
	},
	Direct: []*abi.DirectPrimitive{&machine.Direct[0], &direct.Primitives[0], &maths.Direct[0]},
}

func main() { machine.Run(&descriptor.Program) }
