package heap

import (
	"caravan/runtime/abi"
	"caravan/runtime/memory"
)

// Assembly sees only its own package's constants.
const (
	sizeShift   = abi.SizeShift
	contTag     = abi.ContTag
	infixTag    = abi.InfixTag
	majorBase   = memory.MajorBase
	majorMask   = ^(memory.MajorBytes - 2)
	youngHalved = memory.YoungBase >> 1
)
