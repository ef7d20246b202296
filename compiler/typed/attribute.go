package typed

import "caravan/compiler/diag"

// Request is what an attribute asks of an optimisation.
type Request uint8

// The requests.
const (
	Unspecified Request = iota
	Always
	Never
	// Hint is Always without a warning when it cannot be done.
	Hint
)

// FunctionAttributes are the attributes on a function or functor, or on its binding, that affect its code.
type FunctionAttributes struct {
	Inline      Request
	Specialise  Request
	Local       Request
	TailModCons bool
	// Warnings are those in force at the function, if TailModCons is set.
	Warnings diag.State
	// PollError is [@poll error].
	PollError bool
}

// CallAttributes are the attributes on the callee of an application that affect the call.
type CallAttributes struct {
	Inlined     Request
	Specialised Request
	// Tailcall is Always for [@tailcall] and Never for [@tailcall false].
	Tailcall Request
	// Warnings are those in force at the call, if Tailcall is specified.
	Warnings diag.State
	// Unrolled is the depth that [@unrolled] asks for, or 0.
	Unrolled int32
}
