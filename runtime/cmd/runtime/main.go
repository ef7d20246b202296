// Go would otherwise follow changes in the processor count by stopping every goroutine, which generated code cannot do.
//go:debug updatemaxprocs=0

// Runtime is the executable that the linker copies and adds a program to.
package main

import (
	"caravan/runtime/abi"
	"caravan/runtime/machine"
)

var descriptor = abi.Descriptor{
	Magic:      abi.DescriptorMagic,
	Version:    abi.DescriptorVersion,
	Routines:   &machine.Routines,
	Primitives: []*[]abi.Primitive{&machine.Primitives},
	Direct:     []*abi.DirectPrimitive{&machine.Direct[0]},
}

func main() { machine.Run(&descriptor.Program) }
