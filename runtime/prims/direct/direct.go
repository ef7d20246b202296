// Package direct holds assembly for the common cases of the hottest primitives, which generated code calls without
// crossing into Go. Each routine leaves the other cases to the Go primitive that it hides.
package direct

import (
	"golang.org/x/sys/cpu"

	"caravan/runtime/abi"
	"caravan/runtime/prims/arrays"
	"caravan/runtime/prims/automata"
	"caravan/runtime/prims/bigarray"
	"caravan/runtime/prims/channel"
	"caravan/runtime/prims/murmur"
	"caravan/runtime/prims/numerals"
	"caravan/runtime/prims/objects"
	"caravan/runtime/prims/structural"
)

// tableLength counts the zero entry at the end.
const tableLength = 58

// Primitives is filled in by assembly.
var Primitives [tableLength]abi.DirectPrimitive

var hasAVX2 = cpu.X86.HasAVX2

// The Go primitives that assembly falls back on.
var (
	goCompare        = structural.Compare
	goEqual          = structural.Equal
	goNotEqual       = structural.NotEqual
	goLess           = structural.Less
	goLessOrEqual    = structural.LessOrEqual
	goGreater        = structural.Greater
	goGreaterOrEqual = structural.GreaterOrEqual
	goHash           = structural.Hash
	goCreateBytes    = arrays.CreateBytes
	goFill           = arrays.Fill
	goBlitBytes      = arrays.BlitBytes
	goMakeArray      = arrays.MakeArray
	goCreateFloats   = arrays.CreateFloats
	goMakeFloats     = arrays.MakeFloats
	goSub            = arrays.Sub
	goAppendArrays   = arrays.AppendArrays
	goConcat         = arrays.Concat
	goBlit           = arrays.Blit
	goOutputChar     = channel.OutputChar
	goOutputBytes    = channel.OutputBytes
	goInputChar      = channel.InputChar
	goInputBytes     = channel.InputBytes
	goFormatInt      = numerals.FormatInt
	goNewBlock       = objects.NewBlock
	goEmptyToken     = automata.EmptyToken
	goDuplicate      = objects.Duplicate
	goGet1           = bigarray.Get1
	goGet2           = bigarray.Get2
	goGet3           = bigarray.Get3
	goGetGeneric     = bigarray.GetGeneric
	goSet1           = bigarray.Set1
	goSet2           = bigarray.Set2
	goSet3           = bigarray.Set3
	goSetGeneric     = bigarray.SetGeneric
)

// Assembly sees only its own package's constants.
const (
	allocLimit = abi.AllocLimitOffset
	isMarking  = abi.MarkingOffset
	youngStart = abi.YoungStartOffset

	// The room for extra arguments is free during a call. It holds the arguments in case Go is needed after all, two
	// spilled registers, a flag, and then a stack or a queue.
	savedArguments = abi.ExtraArgsOffset
	spilled        = savedArguments + 4*8
	isTotal        = spilled + 2*8
	workStart      = isTotal + 8
	workEnd        = abi.ExtraArgsOffset + 8*(abi.MaxExtraArgs-3)

	sizeShift      = abi.SizeShift
	maxYoungWords  = abi.MaxYoungWords
	firstOddTag    = abi.ForcingTag // the tags below are those of plain tuples and variants
	objectTag      = abi.ObjectTag
	infixTag       = abi.InfixTag
	forwardTag     = abi.ForwardTag
	stringTag      = abi.StringTag
	doubleTag      = abi.DoubleTag
	doubleArrayTag = abi.DoubleArrayTag
	customTag      = abi.CustomTag
	customInt64    = abi.CustomInt64
	lastBoxedInt   = abi.CustomNativeint
	customInt32    = abi.CustomInt32

	bigarrayData  = 8 * abi.BigarrayData
	bigarrayRank  = 8 * abi.BigarrayRank
	bigarrayFlags = 8 * abi.BigarrayFlags
	bigarrayDims  = 8 * abi.BigarrayDims
	float32Kind   = bigarray.Float32
	float64Kind   = bigarray.Float64
	uint8Kind     = bigarray.Uint8
	int32Kind     = bigarray.Int32
	int64Kind     = bigarray.Int64
	intKind       = bigarray.Int
	charKind      = bigarray.Char

	// What Obj.tag says of things that have no header.
	intTag       = 1000
	unalignedTag = 1002

	// longBytes is where Go's wider vectors repay the way there.
	longBytes = 8 * abi.MaxYoungWords
	// wideBytes is the least that the loops on 32-byte vectors take.
	wideBytes = 64
	// undecided is the order of values that only Go can compare.
	undecided = 2

	maxHashed  = structural.MaxHashed
	scramble1  = murmur.Scramble1
	scramble2  = murmur.Scramble2
	increment  = murmur.Increment - 1<<32
	finish1    = murmur.Finish1
	finish2    = murmur.Finish2
	resultMask = murmur.ResultMask

	channelBuffer = channel.BufferOffset
	channelNext   = channel.NextOffset
	channelFilled = channel.FilledOffset
	channelRoom   = channel.RoomOffset
)
