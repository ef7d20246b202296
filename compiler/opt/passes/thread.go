package passes

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/fold"
)

// A path is copied only if it is this short.
const (
	maxThreadedInstrs = 8
	maxThreadedBlocks = 8
)

// Thread sends a jump whose arguments decide the tests after it straight to their outcome, copying the few
// instructions on the way. It also copies a join's call of its parameter to the edges that know the function, and its
// test to those that pass the outcome of another.
func Thread(f *ir.Func, context *Context) bool {
	if !hasJoinParams(f) {
		return false
	}
	split := splitAfterAppliedParams(f)
	t := &threader{definitions: define(f, context), headers: make([]bool, len(f.Blocks))}
	for _, b := range f.Blocks {
		for _, succ := range b.Succs {
			t.headers[succ.ID] = t.headers[succ.ID] || succ.ID <= b.ID
		}
	}
	// Paths lead forwards, so none runs through a block that has already been extended.
	for _, b := range f.Blocks {
		if b.Exit == ir.Jump && len(b.Args) > 0 {
			if path, target := t.trace(b); len(path) > 0 {
				t.extend(b, path, target)
			}
		}
	}
	if len(t.copies) > 0 {
		repairCopies(f, t.copies)
	}
	if len(t.copies) > 0 || split {
		Prune(f, context)
	}
	return len(t.copies) > 0
}

// splitAfterAppliedParams ends a join at an early call of its parameter, so that the call can be copied alone.
func splitAfterAppliedParams(f *ir.Func) bool {
	count := len(f.Blocks)
	for _, b := range f.Blocks[1:] {
		early := b.Instrs[:min(len(b.Instrs), maxThreadedInstrs)]
		at := slices.IndexFunc(early, func(in ir.Instr) bool {
			return in.Op == ir.OpApply && slices.Contains(b.Params, in.Args[len(in.Args)-1])
		})
		if at < 0 || at == len(b.Instrs)-1 && (b.Exit == ir.Return || b.Exit == ir.Jump || b.Exit == ir.Catch) {
			continue
		}
		rest := f.NewBlock()
		rest.Instrs, rest.Exit, rest.Args, rest.Succs, rest.Cases, rest.Cold = b.Instrs[at+1:], b.Exit, b.Args, b.Succs, b.Cases, b.Cold
		b.Instrs, b.Exit, b.Args, b.Succs, b.Cases = b.Instrs[:at+1:at+1], ir.Jump, nil, []*ir.Block{rest}, nil
	}
	if len(f.Blocks) > count {
		f.Tidy()
	}
	return len(f.Blocks) > count
}

type threader struct {
	*definitions
	headers []bool
	known   []binding
	path    []*ir.Block
	copies  []copied
}

type binding struct {
	v     ir.Var
	value fold.Value
}

func (t *threader) value(v ir.Var) fold.Value {
	for i := range t.known {
		if t.known[i].v == v {
			return t.known[i].value
		}
	}
	return t.Describe(v)
}

// trace follows the jump from start for as long as that pays. It returns the blocks to copy and where to go after
// them, which is nil if the last keeps its exit.
func (t *threader) trace(start *ir.Block) (path []*ir.Block, target *ir.Block) {
	t.known, t.path = t.known[:0], t.path[:0]
	cost := 0
	for b, args := start.Succs[0], start.Args; len(t.path) < maxThreadedBlocks && !t.headers[b.ID]; {
		if b.Exit == ir.Catch || len(b.Instrs) > 3*maxThreadedInstrs || len(args) > 8*maxThreadedInstrs {
			break
		}
		for i, p := range b.Params {
			t.known = append(t.known, binding{p, t.value(args[i])})
		}
		t.path = append(t.path, b)
		for i := range b.Instrs {
			in := &b.Instrs[i]
			if in.Op == ir.OpApply && in == b.Last() && b.Exit != ir.Branch && b.Exit != ir.Switch {
				if callee := in.Args[len(in.Args)-1]; t.value(callee).IsKnown() && !t.Describe(callee).IsKnown() {
					return t.path, nil
				}
			}
			if !t.evaluate(in) {
				cost++
			}
			if cost > maxThreadedInstrs || in.Op.IsCall() || in.Op == ir.OpSetGlobal || in.Flags&ir.FlagStatic != 0 {
				return path, target
			}
		}
		switch {
		case b.Exit == ir.Jump:
			b, args = b.Succs[0], b.Args
		case (b.Exit == ir.Branch || b.Exit == ir.Switch) && t.value(b.Args[0]).Form == ir.Number:
			b, args = fold.Target(b, t.value(b.Args[0]).Bits), nil
			path, target = t.path, b
		case b.Exit == ir.Branch && cost <= 1 && t.testsOutcome(b):
			return t.path, nil
		default:
			return path, target
		}
	}
	return path, target
}

// testsOutcome reports whether b tests what, on this path, is itself the outcome of comparisons. Once the two are
// together they become one test.
func (t *threader) testsOutcome(b *ir.Block) bool {
	v := b.Args[0]
	if test := t.Describe(v); test.DefinedBy(ir.OpCompare) && t.f.IsConst(test.Def.Args[1]) {
		v = test.Def.Args[0]
	}
	value := t.value(v)
	if value.Var == v {
		return false
	}
	// An order is a sum of tests.
	for terms := 0; terms < 2 && (value.DefinedBy(ir.OpAdd) || value.DefinedBy(ir.OpSub)); terms++ {
		value = t.Describe(value.Def.Args[0])
	}
	return value.Def != nil && isTest(value.Def.Op)
}

func (t *threader) evaluate(in *ir.Instr) bool {
	if in.Results != 1 || len(in.Args) == 0 || len(in.Args) > 2 {
		return false
	}
	value, ok := fold.Evaluate(t, in, t.f.Kind(in.Dst), t.value(in.Args[0]), t.value(in.Args[len(in.Args)-1]))
	if ok {
		t.known = append(t.known, binding{in.Dst, value})
	}
	return ok
}

// extend appends copies of the blocks of path to start.
func (t *threader) extend(start *ir.Block, path []*ir.Block, target *ir.Block) {
	twins := renaming{}
	start.Instrs = slices.Clip(start.Instrs)
	for _, b := range path {
		for i, p := range b.Params {
			twins[p] = start.Args[i]
			t.copies = append(t.copies, copied{p, twins[p], b, start})
		}
		for _, in := range b.Instrs {
			for v := in.Dst; v < in.Dst+ir.Var(in.Results); v++ {
				twins[v] = t.f.NewVar(t.f.Kind(v))
				t.copies = append(t.copies, copied{v, twins[v], b, start})
			}
			in.Dst, in.Args = twins[in.Dst], twins.of(in.Args)
			start.Instrs = append(start.Instrs, in)
		}
		start.Exit, start.Args, start.Succs = b.Exit, twins.of(b.Args), slices.Clone(b.Succs)
	}
	if target != nil {
		start.Exit, start.Args, start.Succs = ir.Jump, nil, []*ir.Block{target}
	}
}
