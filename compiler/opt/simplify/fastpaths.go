package simplify

import (
	"caravan/compiler/ir"
	"caravan/compiler/opt/policy"
	"caravan/runtime/abi"
)

// Most comparisons of strings are decided by their first words, so that test is made in line. This happens once bodies
// are settled, since it would make them look larger than they are to their callers.

// maxInlineString is the length of the longest constant that is compared wholly in line.
const maxInlineString = 23

// HasFastPath reports whether simplifying a settled body would expand the call in.
func (u *Unit) HasFastPath(in *ir.Instr) bool {
	return in.Op == ir.OpExternal && in.Flags&ir.FlagUnspecialised == 0 && (in.Sym == ir.StringEqual || in.Sym == ir.StringCompare) &&
		u.Does(policy.FastPaths)
}

// maxInlineOrders bounds the orderings that a function expands outside its loops. A sort has many, each seldom run.
const maxInlineOrders = 2

func (s *simplifier) deservesFastPath(in *ir.Instr) bool {
	if s.traits&rarelyRun != 0 || s.runsOnce() {
		return false
	}
	if in.Sym == ir.StringEqual || s.traits&insideLoop != 0 {
		return true
	}
	s.owner.inlineOrders++
	return s.owner.inlineOrders <= maxInlineOrders
}

// outcome collects the ways in which an expanded primitive gives its integer result.
type outcome struct {
	*simplifier
	done label
}

func (o *outcome) give(v ir.Var) {
	if o.Block != nil {
		o.leave(&o.done, o.Operands(v))
	}
}

// giveUnless gives v where a comparison fails, and goes on where it holds.
func (o *outcome) giveUnless(cond ir.Cond, x, y ir.Var, v func() ir.Var) {
	if o.Block == nil {
		return
	}
	var holds label
	if o.require(o.op(ir.OpCompare, int64(cond), ir.Int, x, y), false, &holds); o.Block != nil {
		o.give(v())
	}
	o.arrive(&holds, nil, false)
}

// orCall ends the expansion with the call itself, if that can still be reached, and returns the result.
func (o *outcome) orCall(site *callSite) ir.Var {
	if o.Block != nil {
		site.instr.Flags |= ir.FlagUnspecialised
		o.give(o.emitCall(site, nil)[0])
	}
	return o.arrive(&o.done, func(int) ir.Kind { return ir.Int }, false)[0]
}

func (s *simplifier) number(n int64) func() ir.Var { return func() ir.Var { return s.Int(n) } }

func (s *simplifier) stringWord(text ir.Var, index int64) ir.Var {
	load := ir.Instr{Op: ir.OpLoad, Imm: int64(ir.Int64), Args: s.Operands(text, s.Int(8*index))}
	if !s.IsConst(text) {
		load.Flags = ir.FlagMutable // it may be bytes
	}
	return s.compute(load, ir.Word)
}

func (s *simplifier) constantString(v ir.Var) (text string, ok bool) {
	if info := s.Vars[v]; info.Form == ir.Address {
		if data := s.Data(info.Sym); data != nil && data.Form == ir.StringData && !data.Mutable {
			return data.Bytes, true
		}
	}
	return "", false
}

func (s *simplifier) stringFastPath(site *callSite) ir.Var {
	x, y := site.instr.Args[0], site.instr.Args[1]
	o := &outcome{simplifier: s}
	words := func(v ir.Var) ir.Var { return s.op(ir.OpLength, 0, ir.Int, v) }
	// bothWords is 1 if each string fits in one word.
	bothWords := func() ir.Var {
		if s.Block == nil {
			return ir.NoVar
		}
		return s.op(ir.OpOr, 0, ir.Int, words(x), words(y))
	}
	if site.instr.Sym == ir.StringEqual {
		if s.IsConst(x) {
			x, y = y, x
		}
		// The padding holds the length, so strings with the same words are equal.
		o.giveUnless(ir.Eq, s.stringWord(x, 0), s.stringWord(y, 0), s.number(0))
		if text, ok := s.constantString(y); ok && len(text) <= maxInlineString && s.Block != nil {
			o.giveUnless(ir.Eq, words(x), words(y), s.number(0))
			for i := int64(1); i <= int64(len(text)/8) && s.Block != nil; i++ {
				o.giveUnless(ir.Eq, s.stringWord(x, i), s.stringWord(y, i), s.number(0))
			}
			o.give(s.Int(1))
		}
		o.giveUnless(ir.Ne, bothWords(), s.Int(1), s.number(1))
		o.giveUnless(ir.Ne, x, y, s.number(1))
		return o.orCall(site)
	}
	// The first seven bytes are text or zero padding, and in big-endian order they compare as numbers.
	start := func(v ir.Var) ir.Var {
		return s.op(ir.OpWordShr, 0, ir.Word, s.op(ir.OpByteSwap, 64, ir.Word, s.stringWord(v, 0)), s.Word(8))
	}
	a, b := start(x), start(y)
	o.giveUnless(ir.Ge, a, b, s.number(-1))
	o.giveUnless(ir.Le, a, b, s.number(1))
	o.giveUnless(ir.Ne, x, y, s.number(0))
	o.giveUnless(ir.Ne, bothWords(), s.Int(1), func() ir.Var {
		// What is left of the words is the padding's length, which is less for the longer string.
		return ir.Order(folding{s}, ir.Word, s.stringWord(y, 0), s.stringWord(x, 0))
	})
	return o.orCall(site)
}

// maxConstantFields bounds the constant blocks whose equality is tested in line.
const maxConstantFields = 4

// equalToConstant expands = or <> against a constant block of immediates, or returns NoVar.
func (s *simplifier) equalToConstant(site *callSite, cond ir.Cond) ir.Var {
	x, y := site.instr.Args[0], site.instr.Args[1]
	if s.IsConst(x) {
		x, y = y, x
	}
	if s.Vars[y].Form != ir.Address || s.IsConst(x) {
		return ir.NoVar
	}
	data := s.Data(s.Vars[y].Sym)
	if data == nil || data.Form != ir.BlockData || data.Mutable || data.Tag >= abi.ForcingTag || len(data.Fields) > maxConstantFields {
		return ir.NoVar
	}
	for _, field := range data.Fields {
		if field.Form != ir.Number {
			return ir.NoVar
		}
	}
	differ, o := s.number(int64(cond)), &outcome{simplifier: s}
	var unusual label
	o.giveUnless(ir.Eq, s.op(ir.OpIsInt, 0, ir.Int, x), s.Int(0), differ)
	if s.Block != nil {
		// A forced lazy value is equal to what it forwards to.
		tag := s.compute(ir.Instr{Op: ir.OpBlockTag, Flags: ir.FlagMutable, Args: s.Operands(x)}, ir.Int)
		s.require(s.op(ir.OpCompare, int64(ir.Lt), ir.Int, tag, s.Int(abi.ForcingTag)), true, &unusual)
		o.giveUnless(ir.Eq, tag, s.Int(int64(data.Tag)), differ)
	}
	if s.Block != nil {
		o.giveUnless(ir.Eq, s.op(ir.OpLength, 0, ir.Int, x), s.Int(int64(len(data.Fields))), differ)
	}
	for i := 0; i < len(data.Fields) && s.Block != nil; i++ {
		field := s.compute(ir.Instr{Op: ir.OpField, Imm: int64(i), Flags: ir.FlagMutable, Args: s.Operands(x)}, ir.Value)
		o.giveUnless(ir.Eq, field, s.Const(data.Fields[i]), differ)
	}
	o.give(s.Int(1 - int64(cond)))
	s.arriveRarely(&unusual)
	return o.orCall(site)
}

func (s *simplifier) arriveRarely(at *label) {
	if s.arrive(at, nil, false); s.Block != nil && len(s.Block.Instrs) == 0 && s.Block.ID != 0 {
		s.Block.Cold = true
	}
}
