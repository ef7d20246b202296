package opt

import (
	"fmt"
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/passes"
	"caravan/compiler/opt/policy"
	"caravan/compiler/opt/simplify"
	"caravan/compiler/opt/streams"
)

// pass is a rewrite of one function. It reports whether another round of simplification could gain anything.
type pass struct {
	switchedBy policy.Transformation
	run        func(*ir.Func, *passes.Context) bool
}

// roundPasses follow the simplifier in every round.
var roundPasses = []pass{
	{policy.Loops, passes.Loops},
	{policy.Refs, passes.Refs},
	// Threading leaves joins with one constructor each, which are the cheapest to unbox.
	{policy.Thread, passes.Thread},
	{policy.Unbox, passes.Unbox},
}

// finalPasses run once, on code that no summary holds, since they hide from the simplifier what it looks for.
var finalPasses = []pass{
	{policy.Bounds, passes.Bounds},
	{policy.Sink, passes.Sink},
	{policy.Polls, passes.Polls},
	{policy.Share, passes.ShareAddresses},
	{policy.Peel, passes.Peel},
	{policy.Hoist, passes.Hoist},
	{policy.Selects, passes.Selects},
	// Nothing may move an allocation after this.
	{policy.Barriers, passes.Barriers},
}

// maxStreamNesting is how deep streams may be run by the stages of others and still be fused.
const maxStreamNesting = 3

// improve brings fn to its best form.
func (o *optimiser) improve(fn *simplify.Function) {
	o.runRounds(fn)
	for depth := 0; depth < maxStreamNesting && o.fuseStreams(fn); depth++ {
		o.runRounds(fn)
	}
}

func (o *optimiser) fuseStreams(fn *simplify.Function) bool {
	return o.Does(policy.Streams) && !o.Settled && o.step(policy.Streams.String(), fn, func() bool {
		return streams.Fuse(o.Unit, fn, o.context)
	})
}

// runRounds simplifies fn until nothing more is gained or its rounds are used up.
func (o *optimiser) runRounds(fn *simplify.Function) {
	for round, again := 0, true; again && round < o.Rounds; round++ {
		again = o.step("simplify", fn, func() bool {
			promising := o.Simplify(fn)
			return passes.Prune(fn.Body, o.context) || promising
		})
		for _, p := range roundPasses {
			again = o.runPass(p, fn) || again
		}
		if fn.Item && !o.Settled && round < o.Rounds-1 {
			again = o.runPass(pass{policy.Lift, passes.Lift}, fn) || again
		}
	}
}

func (o *optimiser) runPass(p pass, fn *simplify.Function) bool {
	return o.Does(p.switchedBy) && o.step(p.switchedBy.String(), fn, func() bool { return p.run(fn.Body, o.context) })
}

// activity is what the optimiser is doing, for the report of a fault.
type activity struct {
	pass     string
	function ir.Symbol
}

// step runs one pass on fn, and then dumps and verifies the result if asked to.
func (o *optimiser) step(name string, fn *simplify.Function, run func() bool) bool {
	outer := o.doing
	o.doing = activity{name, fn.Name}
	again := run()
	if o.dumps(name) {
		_, _ = fmt.Fprintf(o.options.DumpTo, "; after %s\n%s\n", name, fn.Body)
	}
	if o.options.Verify {
		if err := ir.VerifyFunc(fn.Body, func(ir.Symbol) *ir.Func { return nil }); err != nil {
			panic(err)
		}
	}
	o.doing = outer
	return again
}

func (o *optimiser) dumps(name string) bool {
	return slices.Contains(o.options.Dump, name) || slices.Contains(o.options.Dump, "all")
}

// checkpoint dumps and verifies the whole unit if asked to.
func (o *optimiser) checkpoint(name string, unit *ir.Unit) {
	o.doing = activity{name, unit.Name}
	if o.dumps(name) {
		_, _ = fmt.Fprintf(o.options.DumpTo, "; after %s\n%s\n", name, unit)
	}
	if o.options.Verify {
		if err := ir.Verify(unit); err != nil {
			panic(err)
		}
	}
}
