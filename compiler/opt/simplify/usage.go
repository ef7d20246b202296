package simplify

import (
	"slices"

	"caravan/compiler/ir"
)

// use says how a variable is used.
type use uint16

const (
	used use = 1 << iota
	usedAgain
	inspected // taken apart or tested
	applied
	stored        // put in a global
	testedForZero // compared for equality with 0
	isClosure     // made here by OpClosure
	returned      // given as the function's result
	passed        // given to a known function
)

type blockTraits uint8

const (
	loopHeader blockTraits = 1 << iota
	insideLoop
	rarelyRun
	landingPad
)

// usage is what the simplifier must know of a body before it walks it.
type usage struct {
	body   *ir.Func
	vars   []use
	blocks []blockTraits
	// usesSelf says that the body does more with its closure than read what it captured.
	usesSelf bool
}

// usageOf returns the usage of fn's body or wrapper, which must not change again.
func (fn *Function) usageOf(code *ir.Func) *usage {
	if fn.usage == nil || fn.usage.body != code {
		fn.usage = findUsage(code)
	}
	return fn.usage
}

func findUsage(f *ir.Func) *usage {
	u := &usage{body: f, vars: make([]use, len(f.Vars)), blocks: make([]blockTraits, len(f.Blocks))}
	note := func(v ir.Var, how use) { u.vars[v] |= how | used | u.vars[v]&used<<1 }
	loops := false
	for _, b := range slices.Backward(f.Blocks) {
		for i, v := range b.Args {
			switch b.Exit {
			case ir.Jump:
				note(v, u.vars[b.Succs[0].Params[i]]&^(usedAgain|testedForZero))
			case ir.Return:
				note(v, returned)
			default:
				note(v, inspected)
			}
		}
		for i := range b.Instrs {
			in := &b.Instrs[i]
			if in.Op == ir.OpClosure {
				u.vars[in.Dst] |= isClosure
			}
			for position, v := range in.Args {
				note(v, operandUse(f, in, position))
				u.usesSelf = u.usesSelf || v == f.Env && in.Op != ir.OpCapture
			}
		}
		u.usesSelf = u.usesSelf || slices.Contains(b.Args, f.Env)
		rare := b.Exit != ir.Return
		for _, succ := range b.Succs {
			if succ.ID <= b.ID {
				u.blocks[succ.ID] |= loopHeader
				loops = true
			}
			rare = rare && u.blocks[succ.ID]&rarelyRun != 0
		}
		if rare || b.Cold {
			u.blocks[b.ID] |= rarelyRun
		}
		if b.Exit == ir.Catch {
			u.blocks[b.Succs[1].ID] |= landingPad
		}
	}
	if loops {
		for id, loop := range ir.NewGraph(f).Loop {
			if loop != ir.NoLoop {
				u.blocks[id] |= insideLoop
			}
		}
	}
	return u
}

func operandUse(f *ir.Func, in *ir.Instr, position int) use {
	if in.Op.Inspects() {
		return inspected
	}
	switch in.Op {
	case ir.OpApply:
		if position == len(in.Args)-1 {
			return applied
		}
	case ir.OpCompare:
		if ir.Cond(in.Imm) <= ir.Ne && f.Vars[in.Args[1]] == ir.IntConst(0) {
			return inspected | testedForZero
		}
		return inspected
	case ir.OpCall:
		return passed
	case ir.OpSetGlobal:
		return stored
	}
	return 0
}
