package simplify

import (
	"slices"

	"caravan/compiler/ir"
)

// Reason says why a call was or was not inlined.
type Reason uint8

// The reasons. Those up to Unrolled are for inlining.
const (
	Profitable Reason = iota
	OnlyUse
	Requested
	IsStub
	IsFunctor
	IsStream
	Unrolled
	TooLarge
	Forbidden
	IsRecursive
	RarelyRun
	TooDeep
	OverBudget
	NoBody
	UnknownCallee
	PartiallyApplied
	SwitchedOff
)

var reasonTexts = [...]string{
	Profitable:       "the benefit outweighs the growth",
	OnlyUse:          "this is the function's only use",
	Requested:        "an attribute asks for it",
	IsStub:           "the function only adapts its arguments",
	IsFunctor:        "the functor is applied at the top level",
	IsStream:         "it is a stage of a stream that a loop runs",
	Unrolled:         "the recursion is unrolled",
	TooLarge:         "the growth outweighs the benefit",
	Forbidden:        "an attribute forbids it",
	IsRecursive:      "the function is recursive",
	RarelyRun:        "the call is on a path that is rarely run",
	TooDeep:          "inlined calls are nested too deeply here",
	OverBudget:       "the caller has used up its inlining budget",
	NoBody:           "the function's unit does not export its body",
	UnknownCallee:    "the function is not known here",
	PartiallyApplied: "the function is only partly applied",
	SwitchedOff:      "inlining is switched off",
}

func (r Reason) String() string { return reasonTexts[r] }

// Inlines reports whether r is a reason for inlining.
func (r Reason) Inlines() bool { return r <= Unrolled }

// Decision is what the simplifier did about one call.
type Decision struct {
	Site *ir.Site
	// Caller is the function being simplified. Callee is empty if it is not known.
	Caller, Callee ir.Symbol
	Reason         Reason
	// Specialised says that the call now goes to a copy made for its arguments.
	Specialised bool
	// Size is the callee's, and Growth what inlining it here adds once it is simplified for these arguments.
	// It is inlined if Growth is at most Threshold plus Benefit.
	Size, Growth, Benefit, Threshold int
	// Flags are the call's attributes.
	Flags ir.Flags
}

func (s *simplifier) decide(site *callSite, callee *Function, d Decision) {
	u, in := s.unit, &site.instr
	const demands = ir.FlagInlined | ir.FlagUnrolled | ir.FlagSpecialised
	if u.Settled || !u.RecordsAll && in.Flags&demands == 0 || s.owner.expanding && d.Reason != IsStream {
		return
	}
	d.Site, d.Caller, d.Callee, d.Flags = in.Site, s.owner.Name, in.Sym, in.Flags
	if callee != nil {
		d.Callee = callee.Name
	}
	u.Decisions = append(u.Decisions, d)
}

// Retract forgets the decisions about fn's calls that came after the first kept of the unit's.
func (u *Unit) Retract(fn *Function, kept int) {
	later := slices.DeleteFunc(u.Decisions[kept:], func(d Decision) bool { return d.Caller == fn.Name })
	u.Decisions = u.Decisions[:kept+len(later)]
}
