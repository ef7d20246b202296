package simplify

import (
	"caravan/compiler/ir"
	"caravan/compiler/opt/fold"
	"caravan/runtime/abi"
)

const hashPrimitive = "caml_hash"

// maxHashedInLine bounds the integers and blocks of a value whose hash is computed in line.
const maxHashedInLine = 10

// hashedWords returns what Hashtbl.hash mixes in for v, breadth first, if v is an integer or fresh blocks of a few.
func (s *simplifier) hashedWords(v ir.Var) (parts []fold.Value, ok bool) {
	parts = append(parts, s.Describe(v))
	for i := 0; i < len(parts); i++ {
		switch part := parts[i]; {
		case fold.KindOf(s, part) == ir.Int:
		case !part.DefinedBy(ir.OpAlloc) || part.Def.Flags&ir.FlagMutable != 0 || part.Def.Imm >= abi.ForcingTag ||
			len(parts)+len(part.Def.Args) > maxHashedInLine:
			return nil, false
		default:
			header := abi.Header(len(part.Def.Args), uint8(part.Def.Imm))
			parts[i] = fold.Value{VarInfo: s.Vars[s.Word(int64(header))]}
			for _, field := range part.Def.Args {
				parts = append(parts, s.Describe(field))
			}
		}
	}
	return parts, true
}

// hash computes Hashtbl.hash in line: a round of MurmurHash3 for each integer and header, and its finaliser, in 32 bits.
func (s *simplifier) hash(count, limit, seed, v ir.Var) ir.Var {
	parts, ok := s.hashedWords(v)
	covers := func(bound ir.Var) bool {
		return s.Vars[bound].Form == ir.Number && s.Vars[bound].Bits >= int64(len(parts))
	}
	if !ok || !covers(count) || len(parts) > 1 && !covers(limit) {
		return ir.NoVar
	}
	word := func(op ir.Op, x, y ir.Var) ir.Var { return s.op(op, 0, ir.Word, x, y) }
	with := func(op ir.Op, x ir.Var, n int64) ir.Var { return word(op, x, s.Word(n)) }
	low := func(x ir.Var) ir.Var { return with(ir.OpWordAnd, x, 1<<32-1) }
	// Multiplying by a factor that is sign-extended gives the same low bits, with a shorter instruction.
	times := func(x ir.Var, factor uint32) ir.Var { return with(ir.OpWordMul, x, int64(int32(factor))) }
	rotate := func(x ir.Var, n int64) ir.Var {
		return word(ir.OpWordOr, with(ir.OpWordShl, x, n), with(ir.OpWordShr, low(x), 32-n))
	}
	spread := func(x ir.Var, n int64) ir.Var { return word(ir.OpWordXor, x, with(ir.OpWordShr, low(x), n)) }

	h := s.op(ir.OpUntag, 0, ir.Word, seed)
	for _, part := range parts {
		n := s.variable(part)
		if part.Kind != ir.Word {
			tagged := with(ir.OpWordAdd, with(ir.OpWordShl, s.op(ir.OpUntag, 0, ir.Word, n), 1), 1)
			n = word(ir.OpWordXor, word(ir.OpWordXor, with(ir.OpWordSar, tagged, 32), with(ir.OpWordSar, tagged, 63)), tagged)
		}
		h = word(ir.OpWordXor, times(rotate(times(n, 0xcc9e2d51), 15), 0x1b873593), h)
		h = with(ir.OpWordAdd, times(rotate(h, 13), 5), 0xe6546b64-1<<32)
	}
	h = spread(times(spread(times(spread(h, 16), 0x85ebca6b), 13), 0xc2b2ae35), 16)
	return s.op(ir.OpTag, 0, ir.Int, with(ir.OpWordAnd, h, 1<<30-1))
}
