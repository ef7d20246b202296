package machine

import (
	"unsafe"

	"caravan/runtime/abi"
	"caravan/runtime/memory"
	"caravan/runtime/stack"
)

// Routines and Direct are filled in by assembly, for the runtime's descriptor.
var (
	Routines abi.Routines
	Direct   [16]abi.DirectPrimitive
)

// The offsets of abi.Descriptor.SavedStack.
const (
	DomainInGate  = 200
	FiberInDomain = uint64(unsafe.Offsetof(Domain{}.fiber))
	SPInFiber     = uint64(fiberSP)
)

// Addresses of assembly code.
var watermarkStub, signalHandlerCode, signalReturnCode uint64

// The Go functions that assembly calls through the gate.
var (
	goCollect             = (*Domain).onCollect
	goInterrupt           = (*Domain).onInterrupt
	goLight               = (*Domain).onLight
	goGrow                = (*Domain).onGrow
	goSpillRemembered     = (*Domain).spillRemembered
	goFullLog             = (*Domain).onFullLog
	goExchanged           = (*Domain).onExchanged
	goTrace               = (*Domain).onTrace
	goTracedRaise         = (*Domain).onTracedRaise
	goRaiseHere           = (*Domain).onRaiseHere
	goAllocStack          = allocStack
	goUseContinuation     = useContinuation
	goUseWithHandler      = useWithHandler
	goMakeRoomToPerform   = makeRoomToPerform
	goRaiseUnhandled      = raiseUnhandled
	goResumeUnhandled     = resumeUnhandled
	goRaiseAlreadyResumed = raiseAlreadyResumed
)

// Assembly sees only its own package's constants and layouts.
const (
	allocLimit  = abi.AllocLimitOffset
	stackLimit  = abi.StackLimitOffset
	youngStart  = abi.YoungStartOffset
	youngHalved = abi.YoungHalvedOffset
	localState  = abi.LocalStateOffset
	isRecording = abi.BacktraceOffset
	isMarking   = abi.MarkingOffset

	fiberSP          = unsafe.Offsetof(stack.Fiber{}.SP)
	fiberLimit       = unsafe.Offsetof(stack.Fiber{}.Limit)
	fiberHigh        = unsafe.Offsetof(stack.Fiber{}.High)
	fiberParent      = unsafe.Offsetof(stack.Fiber{}.Parent)
	fiberOnValue     = unsafe.Offsetof(stack.Fiber{}.OnValue)
	fiberOnException = unsafe.Offsetof(stack.Fiber{}.OnException)
	fiberOnEffect    = unsafe.Offsetof(stack.Fiber{}.OnEffect)
	fiberWatermarks  = unsafe.Offsetof(stack.Fiber{}.Watermarks)
	fiberNextFree    = unsafe.Offsetof(stack.Fiber{}.NextFree)
	fiberNextDirty   = unsafe.Offsetof(stack.Fiber{}.NextDirty)
	fiberCycle       = unsafe.Offsetof(stack.Fiber{}.Cycle)
	fiberDirty       = unsafe.Offsetof(stack.Fiber{}.Dirty)
	fiberFree        = unsafe.Offsetof(stack.Fiber{}.Free)

	descriptorOpcode = abi.DescriptorOpcode
	inlineWordsField = abi.InlineWordsMask << abi.InlineWordsShift
	longWords        = abi.LongWords
	clearCarryOpcode = abi.ClearCarryOpcode

	genericEntrySize = abi.GenericEntrySize
	arityOffset      = abi.ArityOffset

	lazyTag    = abi.LazyTag
	forcingTag = abi.ForcingTag
	forwardTag = abi.ForwardTag

	continuationHeader = 2<<abi.SizeShift | abi.ContTag
	majorShift         = 44
	goBase             = memory.GoBase
	majorPrefix        = memory.MajorBase >> majorShift
)
