package streams

import (
	"slices"

	"caravan/compiler/ir"
)

// maxParts bounds the variables that hold one value.
const maxParts = 48

// tree is a value in variables. A leaf is the value itself. Any other has a discriminant, which is negative for a
// family and else the constant constructor, and the slots of each family that the value can be of.
type tree struct {
	value ir.Var
	slots map[family][]*tree
	order []family
	// whole is the block or closure itself, if that is at hand.
	whole ir.Var
}

// flattener gives the state trees beside its closures and blocks, and reads the trees wherever it can.
// What then has no use is dead code, and what has one is still right.
type flattener struct {
	*state
	ir.Builder
	graph     *ir.Graph
	trees     map[ir.Var]*tree
	numbers   []family
	replaced  map[ir.Var]ir.Var
	homes     []int32
	reachable map[int32]map[*origin]bool
	// stuck says that a value was needed whole where only its tree was at hand.
	stuck bool
}

// flatten rewrites the function if every closure that it tests is of a known family. If it reports failure, the function
// is of no more use.
func (s *state) flatten() bool {
	f := s.body
	fl := &flattener{state: s, Builder: ir.Builder{Func: f}, graph: ir.NewGraph(f), trees: map[ir.Var]*tree{},
		replaced: map[ir.Var]ir.Var{}, homes: f.Homes(), reachable: map[int32]map[*origin]bool{}}
	for _, b := range f.Blocks {
		for _, param := range b.Params {
			if b.ID != 0 && s.isFlattened(param) {
				if fl.trees[param] = fl.layOut(s.flows[param], new(0)); fl.trees[param] == nil {
					return false
				}
			}
		}
		for i := range b.Instrs {
			if !fl.isDecidable(&b.Instrs[i]) {
				return false
			}
		}
	}
	fl.rewrite()
	return !fl.stuck
}

// isDecidable reports whether a tree would answer in, if in needs one.
func (fl *flattener) isDecidable(in *ir.Instr) bool {
	if in.Op == ir.OpRuns {
		return !fl.flows[in.Args[0]].hasOpaque()
	}
	if in.Op != ir.OpField && in.Op != ir.OpCapture || !fl.isFlattened(in.Dst) || !fl.isFlattened(in.Args[0]) {
		return true
	}
	return fl.onlyFamily(in.Args[0]) != family{} && fl.reads(in, fl.onlyFamily(in.Args[0]))
}

func (fl *flattener) onlyFamily(v ir.Var) family {
	if families := fl.flows[v].families(); len(families) == 1 && !fl.flows[v].hasOpaque() {
		return families[0]
	}
	return family{}
}

// layOut returns a tree of new variables that can hold any value of the origins, or nil.
func (fl *flattener) layOut(set origins, parts *int) *tree {
	if *parts++; *parts > maxParts {
		return nil
	}
	t := &tree{value: fl.NewVar(ir.Value)}
	if set.isTransparent() {
		t.order, t.slots = set.families(), map[family][]*tree{}
	}
	for _, family := range t.order {
		for i := range family.size {
			var held origins
			for _, o := range set {
				if o.family == family && fl.open[place{family, i}] {
					held = append(held, fl.slot(o, i)...)
				}
			}
			slot := fl.layOut(held, parts)
			if slot == nil {
				return nil
			}
			t.slots[family] = append(t.slots[family], slot)
		}
	}
	return t
}

// appendAs appends the values that give the variables of like the contents of t, which is nil where nothing is read.
func (fl *flattener) appendAs(values []ir.Var, t, like *tree) []ir.Var {
	if t == nil {
		t = &tree{value: fl.Filler(ir.Value)}
	}
	if like.slots == nil && t.slots != nil {
		fl.stuck = fl.stuck || t.whole == ir.NoVar
		return append(values, t.whole)
	}
	values = append(values, t.value)
	for _, family := range like.order {
		for i, slot := range like.slots[family] {
			var held *tree
			if slots := t.slots[family]; slots != nil {
				held = slots[i]
			}
			values = fl.appendAs(values, held, slot)
		}
	}
	return values
}

func (fl *flattener) discriminant(of family) ir.Var {
	if !slices.Contains(fl.numbers, of) {
		fl.numbers = append(fl.numbers, of)
	}
	return fl.Int(int64(-1 - slices.Index(fl.numbers, of)))
}

func (fl *flattener) treeOf(v ir.Var) *tree {
	if t := fl.trees[v]; t != nil {
		return &tree{value: t.value, slots: t.slots, whole: v}
	}
	if !fl.isFlattened(v) {
		return &tree{value: v}
	}
	return fl.takeApart(v, fl.own[v])
}

// takeApart returns the tree of v, whose one origin is o.
func (fl *flattener) takeApart(v ir.Var, o *origin) *tree {
	if !o.isStructured() {
		return &tree{value: v}
	}
	slots := make([]*tree, o.family.size)
	for i := range slots {
		switch isOpen := fl.open[place{o.family, i}]; {
		case o.made != nil && isOpen:
			slots[i] = fl.treeOf(o.made.Args[i])
		case o.made != nil:
			slots[i] = &tree{value: o.made.Args[i]}
		case isOpen:
			slots[i] = fl.takeApart(fl.read(v, o, i), fl.slot(o, i)[0])
		default:
			slots[i] = &tree{value: fl.read(v, o, i)}
		}
	}
	return &tree{value: fl.discriminant(o.family), slots: map[family][]*tree{o.family: slots}, whole: v}
}

func (fl *flattener) read(v ir.Var, o *origin, index int) ir.Var {
	in := ir.Instr{Op: ir.OpField, Imm: int64(index), Args: fl.Operands(v)}
	if fn := fl.unit.AppliedFunction(o.fact); fn != nil {
		in.Op, in.Sym = ir.OpCapture, fn.Name
	}
	return fl.Emit(in, ir.Value)
}

func (fl *flattener) rewrite() {
	for _, b := range fl.Blocks {
		instrs := b.Instrs
		fl.Block, b.Instrs = b, nil
		for i := 0; i < len(instrs) && fl.Block != nil; i++ {
			fl.rewriteInstr(instrs[i])
		}
		switch {
		case fl.Block == nil:
		case b.Exit == ir.Jump:
			for i, arg := range b.Args {
				if like := fl.trees[b.Succs[0].Params[i]]; like != nil {
					b.Args = fl.appendAs(b.Args, fl.treeOf(arg), like)
				}
			}
		case b.Exit == ir.Branch || b.Exit == ir.Switch:
			if t := fl.trees[b.Args[0]]; t != nil {
				b.Args[0] = t.value
			}
		}
	}
	for _, b := range fl.Blocks {
		for _, param := range b.Params {
			if t := fl.trees[param]; t != nil {
				b.Params = fl.appendAs(b.Params, t, t)
			}
		}
		for _, v := range b.Operands() {
			for fl.replaced[*v] != ir.NoVar {
				*v = fl.replaced[*v]
			}
		}
	}
}

func (fl *flattener) rewriteInstr(in ir.Instr) {
	var answer ir.Var
	switch {
	case in.Op == ir.OpAs || in.Op == ir.OpExcept:
		if len(fl.flows[in.Dst]) == 0 {
			fl.Unreachable()
			return
		}
		fl.trees[in.Dst], answer = fl.treeOf(in.Args[0]), in.Args[0]
	case in.Op == ir.OpRuns:
		tested := fl.closureFamily(fl.unit.Function(in.Sym))
		answer = fl.Compare(ir.Eq, fl.treeOf(in.Args[0]).value, fl.discriminant(tested))
	case in.Flags&ir.FlagExpanded != 0:
		if in.Flags &^= ir.FlagExpanded; in.Op == ir.OpApply {
			in.Sym = ""
		}
	case (in.Op.Inspects() || in.Op == ir.OpCompare) && fl.isFlattened(in.Args[0]):
		answer = fl.inspect(&in)
	}
	if answer == ir.NoVar {
		fl.Append(in)
	} else {
		fl.replaced[in.Dst] = answer
	}
}

// inspect returns the result of in without its operand's block or closure, or NoVar.
func (fl *flattener) inspect(in *ir.Instr) ir.Var {
	operand, only := in.Args[0], fl.onlyFamily(in.Args[0])
	switch in.Op {
	case ir.OpIsInt:
		return fl.Compare(ir.Ge, fl.treeOf(operand).value, fl.Int(0))
	case ir.OpCompare:
		if other := fl.Vars[in.Args[1]]; ir.Cond(in.Imm) <= ir.Ne && other.Form == ir.Number && other.Bits >= 0 {
			return fl.Compare(ir.Cond(in.Imm), fl.treeOf(operand).value, in.Args[1])
		}
	case ir.OpBlockTag:
		if only.size > 0 && only.code == "" {
			return fl.Int(only.tag)
		}
	}
	if !fl.reads(in, only) {
		return ir.NoVar
	}
	slot := fl.treeOf(operand).slots[only][in.Imm]
	if slot.slots != nil && fl.isFlattened(in.Dst) {
		fl.trees[in.Dst] = slot
	}
	if invariant := fl.onlyValue(in.Dst); invariant != ir.NoVar || slot.slots != nil {
		return invariant
	}
	return slot.value
}

// onlyValue returns a variable in scope that v always equals, or NoVar. It spares the loop a parameter, and keeps the
// stages' functions known.
func (fl *flattener) onlyValue(v ir.Var) ir.Var {
	if len(fl.flows[v]) != 1 {
		return ir.NoVar
	}
	o := fl.flows[v][0]
	if o.fact.Form != ir.Variable {
		return fl.Const(o.fact.VarInfo)
	}
	home := fl.homes[o.v]
	if o.v == ir.NoVar || o.v == v || !fl.graph.Dominates(home, fl.Block.ID) {
		return ir.NoVar
	}
	for loop := fl.graph.Loop[home]; loop != ir.NoLoop; loop = fl.graph.Outer[loop] {
		// The value could be that of an earlier time round.
		if fl.carriedBy(loop)[o] {
			return ir.NoVar
		}
	}
	return o.v
}

// carriedBy returns the origins that a loop's parameters lead to.
func (fl *flattener) carriedBy(header int32) map[*origin]bool {
	if fl.reachable[header] != nil {
		return fl.reachable[header]
	}
	seen := map[*origin]bool{}
	var visit func(origins)
	visit = func(set origins) {
		for _, o := range set {
			if seen[o] {
				continue
			}
			if seen[o] = true; o.made != nil {
				for _, arg := range o.made.Args {
					visit(fl.flows[arg])
				}
			}
		}
	}
	for _, param := range fl.Blocks[header].Params {
		visit(fl.flows[param])
	}
	fl.reachable[header] = seen
	return seen
}
