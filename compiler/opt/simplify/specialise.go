package simplify

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/policy"
	"caravan/compiler/opt/summary"
)

// specialiseCall returns a copy of fn that knows the functions and kinds that this call gives it, or nil.
func (s *simplifier) specialiseCall(site *callSite, fn *Function) *Function {
	u, flags := s.unit, site.instr.Flags
	forced := flags&ir.FlagSpecialised != 0 || fn.Specialise == ir.Always
	source := fn
	if fn.Params != nil {
		source = fn.source
	}
	if !u.Does(policy.SpecialiseCalls) || source.state != finished || source.Body == nil || u.budget <= 0 ||
		flags&ir.FlagUnspecialised != 0 || fn.Specialise == ir.Never ||
		!forced && (source.Size > u.MaxSpecialised || s.traits&rarelyRun != 0 && !s.isSpecialisationOf(source)) {
		return nil
	}
	var params []summary.Fact
	generation := 0
	for i, use := range source.Uses {
		if use == 0 && !forced {
			continue
		}
		fact := s.fact(site.instr.Args[i])
		from, isCode := u.holdsCode(fact)
		isOwnClosure := i == source.Arity && u.AppliedFunction(fact) == source
		switch kind := s.kindOf(site.instr.Args[i]); {
		case isCode && from < maxGeneration && !isOwnClosure && use&summary.Called != 0 &&
			(forced || s.isSpecialisationOf(source) || s.isWorthCopying(source, fact)):
			fact, generation = u.generalised(fact), max(generation, from+1)
		case use&summary.Compared != 0 && u.Does(policy.Comparisons) && (kind == ir.Int || kind == ir.BoxedFloat || kind == ir.String):
			fact = summary.Fact{VarInfo: ir.VarInfo{Kind: kind}}
		default:
			continue
		}
		if params == nil {
			params = make([]summary.Fact, len(source.Uses))
			copy(params, fn.Params)
		}
		params[i] = fact
	}
	if params == nil || !s.runsOnce() && s.owner.Generation >= maxGeneration && !s.isSpecialisationOf(source) {
		return nil
	}
	name := u.derivedName(source.Name, factsKey(source.Name, params, "call"))
	if def := u.symbols[name]; def != nil {
		return def.Function
	}
	special := u.derive(source, name)
	special.Group, special.Params, special.Generation = nil, params, max(generation, s.owner.Generation+1)
	return special
}

func (s *simplifier) isSpecialisationOf(source *Function) bool {
	return s.owner.Params != nil && s.owner.source == source
}

// isLight reports whether fn is known, and does so little that a call of it is a large part of its cost.
func (u *Unit) isLight(fn *Function) bool {
	if fn == nil || fn.state == pending && fn.Size > u.MaxInlined {
		return false
	}
	u.Realise(fn)
	return fn.state == finished && fn.Light
}

// isWorthCopying reports whether source should get a copy that knows the function or module in fact.
func (s *simplifier) isWorthCopying(source *Function, fact summary.Fact) bool {
	u, limit := s.unit, s.unit.MaxInlined/5
	given := u.codeIn(fact, 0)
	if given != nil && source.Size > limit && source.isBusy() {
		return false
	}
	// The standard library's iterators have too many callers for each to get a copy.
	if given != nil && (s.traits&insideLoop != 0 || !source.Name.IsStandard()) {
		limit = 2 * u.MaxInlined / 3
	}
	return source.Size <= limit || u.isLight(given) ||
		// A recursion through an iterator, as over a tree's children, is a loop too.
		given != nil && (given.state == improving || given.reenters) && source.Size <= u.MaxInlined/3
}

// isBusy reports whether fn runs once for each call, and calls so much else that one more direct call would not show.
func (fn *Function) isBusy() bool {
	if fn.Body == nil || fn.Recursive {
		return false
	}
	const enough = 3
	traits, calls := fn.usageOf(fn.Body).blocks, 0
	for b, in := range fn.Body.Instrs() {
		if in.Op == ir.OpApply && traits[b.ID]&insideLoop != 0 {
			return false
		} else if in.Op == ir.OpCall && traits[b.ID]&rarelyRun == 0 {
			calls++
		}
	}
	return calls >= enough
}

// isPolymorphic reports whether a primitive gains from knowing its arguments' kinds.
func isPolymorphic(primitive ir.Symbol) bool {
	_, compares := comparisons[primitive]
	return compares || primitive == hashPrimitive
}

// findUses says which of fn's parameters it calls or compares, leaving out those that change as it recurses.
func (u *Unit) findUses(fn *Function) []summary.Use {
	f := fn.Body
	uses := make([]summary.Use, len(f.Vars))
	params := f.Params()
	varies := make([]bool, len(params))
	for _, b := range slices.Backward(f.Blocks) {
		if b.Exit == ir.Jump && u.Does(policy.Streams) {
			// A loop's first stream is worth knowing, even though the loop replaces it.
			for i, v := range b.Args {
				uses[v] |= uses[b.Succs[0].Params[i]] & summary.Called
			}
		}
		for i := len(b.Instrs) - 1; i >= 0; i-- {
			switch in := &b.Instrs[i]; in.Op {
			case ir.OpApply:
				uses[in.Args[len(in.Args)-1]] |= summary.Called
			case ir.OpField, ir.OpCapture, ir.OpSibling:
				if in.Flags&ir.FlagMutable == 0 {
					uses[in.Args[0]] |= uses[in.Dst] & summary.Called
				}
			case ir.OpExternal:
				if isPolymorphic(in.Sym) && in.Flags&ir.FlagUnspecialised == 0 {
					for _, v := range in.Args {
						uses[v] |= summary.Compared
					}
				}
			case ir.OpClosure:
				for _, v := range in.Args {
					uses[v] |= summary.Called
				}
			case ir.OpCall:
				callee := u.Function(in.Sym)
				for position, v := range in.Args {
					switch {
					case callee == fn:
						varies[position] = varies[position] || v != params[position]
					case callee == nil:
					case callee.state == improving:
						uses[v] |= summary.Called
					case position < len(callee.Uses):
						uses[v] |= callee.Uses[position]
					}
				}
			}
		}
	}
	found := make([]summary.Use, len(params))
	for i, p := range params {
		if !varies[i] && f.Kind(p) == ir.Value {
			found[i] = uses[p]
		}
	}
	return found
}
