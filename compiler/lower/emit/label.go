package emit

import (
	"slices"

	"caravan/compiler/ir"
)

// Label is a place in the code that comes after all the jumps to it. The zero Label is ready for use.
type Label struct{ edges []edge }

// edge is one successor of a block that has ended, or the end of a block that is still open.
type edge struct {
	from *ir.Block
	slot int
}

const openEnd = -1

// Live reports whether control can reach the next instruction, as far as the builder has noticed.
func (f *Function) Live() bool { return f.Block != nil }

// Revive lets building go on after an exit. What follows is unreachable, and Finish drops it.
func (f *Function) Revive() {
	if f.Block == nil {
		f.Block = f.NewBlock()
	}
}

// Goto jumps to l.
func (f *Function) Goto(l *Label, args ...ir.Var) {
	b := f.Block
	f.Block = nil
	if last := len(f.Blocks) - 1; b == f.opened && b == f.Blocks[last] && len(b.Instrs)+len(args) == 0 && !b.Cold {
		// The block would hold only this jump, so what leads to it goes straight to l.
		f.Blocks, f.opened = f.Blocks[:last], nil
		if len(l.edges) == 0 {
			l.edges = f.openedBy
		} else {
			l.edges = append(l.edges, f.openedBy...)
		}
		return
	}
	b.Args = f.Operands(args...)
	l.edges = append(l.edges, edge{b, openEnd})
}

// If jumps to one of two labels, which take no arguments.
func (f *Function) If(cond ir.Var, yes, no *Label) {
	if info := f.Vars[cond]; info.Form == ir.Number {
		if info.Bits == 0 {
			yes = no
		}
		f.Goto(yes)
		return
	}
	b := f.Block
	f.Branch(cond, nil, nil)
	yes.edges, no.edges = append(yes.edges, edge{b, 0}), append(no.edges, edge{b, 1})
}

// Require goes on if cond is true, and otherwise jumps to no.
func (f *Function) Require(cond ir.Var, no *Label) {
	var yes Label
	f.If(cond, &yes, no)
	f.Place(&yes)
	f.Revive()
}

// Table jumps to the label for the integer v, given ascending cases. A nil otherwise says that they cover every value.
func (f *Function) Table(v ir.Var, cases []int64, targets []*Label, otherwise *Label) {
	b := f.Block
	f.Switch(v, cases, make([]*ir.Block, len(cases)+1))
	for i, target := range targets {
		target.edges = append(target.edges, edge{b, i})
	}
	if otherwise == nil {
		b.Succs[len(cases)] = f.NewBlock()
	} else {
		otherwise.edges = append(otherwise.edges, edge{b, len(cases)})
	}
}

// Place continues the code at l and returns the arguments of the jumps to it. If there was none, f is not Live.
func (f *Function) Place(l *Label) []ir.Var {
	edges := l.edges
	l.edges = nil
	if len(edges) == 0 {
		return nil
	}
	first := edges[0]
	if len(edges) == 1 && first.slot == openEnd {
		args := first.from.Args
		f.Block, first.from.Args = first.from, nil
		return args
	}
	b := f.NewBlock()
	var values []ir.Var
	if first.slot == openEnd && len(first.from.Args) > 0 {
		values = f.merge(b, edges)
	} else {
		f.opened, f.openedBy = b, edges
	}
	for _, e := range edges {
		if e.slot != openEnd {
			e.from.Succs[e.slot] = b
		} else {
			e.from.Exit, e.from.Succs = ir.Jump, []*ir.Block{b}
		}
	}
	f.Block = b
	return values
}

// merge gives b a parameter for each argument on which the edges differ.
func (f *Function) merge(b *ir.Block, edges []edge) []ir.Var {
	values := f.Operands(edges[0].from.Args...)
	for i, v := range values {
		if !slices.ContainsFunc(edges, func(e edge) bool { return e.from.Args[i] != v }) {
			continue
		}
		kind := f.Kind(v)
		for _, e := range edges {
			kind = kind.Join(f.Kind(e.from.Args[i]))
			e.from.Args[len(b.Params)] = e.from.Args[i]
		}
		values[i] = f.NewVar(kind)
		b.Params = append(b.Params, values[i])
	}
	for _, e := range edges {
		e.from.Args = e.from.Args[:len(b.Params):len(b.Params)]
	}
	return values
}

// Join continues at a label that takes one value, of which kind is known, and returns it.
// If nothing jumps there, f is not Live and the result is NoVar.
func (f *Function) Join(l *Label, kind ir.Kind) ir.Var {
	if values := f.JoinAll(l, kind); len(values) > 0 {
		return values[0]
	}
	return ir.NoVar
}

// JoinAll is Place for a label whose arguments have known kinds.
func (f *Function) JoinAll(l *Label, kinds ...ir.Kind) []ir.Var {
	fresh := ir.Var(len(f.Vars))
	values := f.Place(l)
	for i, v := range values {
		if v >= fresh && f.Kind(v) == ir.Value {
			f.Vars[v].Kind = kinds[i]
		}
	}
	return values
}

// Choose returns the value of yes or of no, as cond says. Either may end its block instead, by raising.
func (f *Function) Choose(cond ir.Var, kind ir.Kind, yes, no func() ir.Var) ir.Var {
	var labels [2]Label
	var done Label
	f.If(cond, &labels[0], &labels[1])
	for i, arm := range [...]func() ir.Var{yes, no} {
		if f.Place(&labels[i]); f.Live() {
			if v := arm(); f.Live() {
				f.Goto(&done, v)
			}
		}
	}
	return f.Join(&done, kind)
}

// ChooseCall is Choose between two calls that stand for one. If their result is returned at once, both are tail calls.
func (f *Function) ChooseCall(cond ir.Var, kind ir.Kind, yes, no func() ir.Var) ir.Var {
	var ends []*ir.Block
	noted := func(call func() ir.Var) func() ir.Var {
		return func() ir.Var {
			v := call()
			ends = append(ends, f.Block)
			return v
		}
	}
	v := f.Choose(cond, kind, noted(yes), noted(no))
	f.callEnds = ends
	return v
}

// Return ends the block by returning v.
func (f *Function) Return(v ir.Var) {
	if b := f.Block; len(b.Instrs) == 0 && len(b.Params) == 1 && b.Params[0] == v {
		for _, end := range f.callEnds {
			if end.Exit == ir.Jump && end.Succs[0] == b {
				end.Exit, end.Succs = ir.Return, nil
			}
		}
	}
	f.Builder.Return(v)
}
