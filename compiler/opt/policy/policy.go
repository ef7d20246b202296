// Package policy says what each optimisation level does, and how much.
package policy

import "slices"

// Level is an optimisation level.
type Level uint8

// The levels.
const (
	O0 Level = iota
	Classic
	O2
	O3
)

// Transformation is something the optimiser does that can be switched off.
type Transformation uint8

// The transformations.
const (
	DirectCalls Transformation = iota
	PartialApplication
	StaticData
	Fold
	Project
	Share
	Branches
	Results
	Imports
	// Formats and Searches are done by lowering.
	Formats
	Searches
	DeadCode
	DeadCaptures
	Inline
	Refs
	Loops
	LocalRaise
	Comparisons
	Unbox
	Lift
	Speculate
	Functors
	SpecialiseClosures
	SpecialiseCalls
	Thread
	Unpack
	Streams
	Sink
	DeadArguments
	UnboxCalls
	UnpackCalls
	LiftCaptures
	FastPaths
	OnlyUse
	Bounds
	Peel
	Hoist
	Barriers
	Selects
	Polls
	Unroll
	count
)

var table = [count]struct {
	name string
	from Level
}{
	DirectCalls:        {"direct-calls", Classic},
	PartialApplication: {"partial-application", Classic},
	StaticData:         {"static-data", Classic},
	Fold:               {"fold", Classic},
	Project:            {"project", Classic},
	Share:              {"share", Classic},
	Branches:           {"branches", Classic},
	Results:            {"results", Classic},
	Imports:            {"imports", Classic},
	Formats:            {"formats", Classic},
	Searches:           {"searches", O2},
	DeadCode:           {"dead-code", Classic},
	DeadCaptures:       {"dead-captures", Classic},
	Inline:             {"inline", Classic},
	Refs:               {"refs", Classic},
	Loops:              {"loops", Classic},
	LocalRaise:         {"local-raise", Classic},
	Comparisons:        {"comparisons", Classic},
	Unbox:              {"unbox", Classic},
	Lift:               {"lift", Classic},
	Speculate:          {"speculate", O2},
	Functors:           {"functors", O2},
	SpecialiseClosures: {"specialise-closures", O2},
	SpecialiseCalls:    {"specialise-calls", O2},
	Thread:             {"thread", O2},
	Unpack:             {"unpack", O2},
	Streams:            {"streams", O2},
	Sink:               {"sink", O2},
	DeadArguments:      {"dead-arguments", O2},
	UnboxCalls:         {"unbox-calls", O2},
	UnpackCalls:        {"unpack-calls", O2},
	LiftCaptures:       {"lift-captures", O2},
	FastPaths:          {"fast-paths", O2},
	OnlyUse:            {"only-use", O2},
	Bounds:             {"bounds", O2},
	Polls:              {"polls", O2},
	Peel:               {"peel", O2},
	Hoist:              {"hoist", O2},
	Barriers:           {"barriers", O2},
	Selects:            {"selects", O2},
	Unroll:             {"unroll", O2},
}

func (t Transformation) String() string { return table[t].name }

// Names lists the transformations.
func Names() []string {
	names := make([]string, count)
	for t := range count {
		names[t] = t.String()
	}
	return names
}

// Policy is a level's choices. Sizes are in the units of summary.Function.Size, about a machine instruction each.
type Policy struct {
	enabled uint64
	// Rounds is the most times that one function is simplified.
	Rounds int
	// Threshold is the growth that inlining one call may cause for no other benefit than removing the call.
	Threshold int
	// MaxDepth limits how deep inlined calls nest.
	MaxDepth int
	// MaxInlined is the size of the largest function that is inlined unasked, and MaxSpecialised of the largest that is
	// specialised. A summary holds no larger body, but for functors and the functions that they make.
	MaxInlined, MaxSpecialised int
	// MaxUnrolled is the size of the largest recursive function that takes in one level of its own calls unasked.
	MaxUnrolled int
	// Growth is the work that a function may cost for each unit of its own size.
	Growth int
}

// New returns the policy of a level, less the transformations named in disabled.
func New(level Level, disabled []string) Policy {
	p := [...]Policy{
		Classic: {Rounds: 2, Threshold: 6, MaxDepth: 8, MaxInlined: 14, Growth: 4},
		O2:      {Rounds: 8, Threshold: 10, MaxDepth: 24, MaxInlined: 160, MaxSpecialised: 500, MaxUnrolled: 30, Growth: 10},
		O3:      {Rounds: 12, Threshold: 24, MaxDepth: 40, MaxInlined: 300, MaxSpecialised: 1200, MaxUnrolled: 80, Growth: 20},
	}[level]
	for t := range count {
		if level >= table[t].from && !slices.Contains(disabled, t.String()) {
			p.enabled |= 1 << t
		}
	}
	return p
}

// Does reports whether t is switched on.
func (p *Policy) Does(t Transformation) bool { return p.enabled&(1<<t) != 0 }

// MakesWorkers reports whether any transformation that changes a signature is switched on.
func (p *Policy) MakesWorkers() bool {
	return p.Does(DeadArguments) || p.Does(UnboxCalls) || p.Does(UnpackCalls) || p.Does(LiftCaptures)
}
