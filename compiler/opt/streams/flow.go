package streams

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/simplify"
	"caravan/compiler/opt/summary"
	"caravan/runtime/abi"
)

// family is a layout of closures or of blocks. The zero family is that of values whose contents are not known.
type family struct {
	// code can run any closure of the family. It is empty for blocks, which have a tag instead.
	code ir.Symbol
	tag  int64
	size int
}

// origin stands for the values that one definition gives.
type origin struct {
	// v is NoVar for what is in a slot of a value that was not made here.
	v ir.Var
	// made is the allocation, if the function holds it. Otherwise fact says what there is to know.
	made   *ir.Instr
	fact   summary.Fact
	family family
	slots  []*origin
}

func (o *origin) isStructured() bool { return o.family != family{} }

// isConstructor reports whether o is a constant constructor.
func (o *origin) isConstructor() bool {
	return o.fact.Kind == ir.Int && o.fact.Form == ir.Number && o.fact.Bits >= 0
}

func (o *origin) isOpaque() bool { return !o.isStructured() && !o.isConstructor() }

// origins is a set, in the order of discovery.
type origins []*origin

func (set origins) hasOpaque() bool { return slices.ContainsFunc(set, (*origin).isOpaque) }

// isTransparent reports whether the set has blocks or closures, and the contents of all of them are known.
func (set origins) isTransparent() bool {
	return slices.ContainsFunc(set, (*origin).isStructured) && !set.hasOpaque()
}

func (set origins) families() (families []family) {
	for _, o := range set {
		if o.isStructured() && !slices.Contains(families, o.family) {
			families = append(families, o.family)
		}
	}
	return families
}

// maxOrigins is where a set stops growing, and only says that it could hold anything.
const maxOrigins = 32

// analysis says where each variable's values can come from, through jumps and immutable blocks and closures.
// It assumes that nothing reaches a place until it has seen something do so.
type analysis struct {
	unit  *simplify.Unit
	owner *simplify.Function
	body  *ir.Func
	flows []origins
	// own has each variable as an origin.
	own      []*origin
	anything *origin
	changed  bool
}

func analyse(unit *simplify.Unit, fn *simplify.Function) *analysis {
	f := fn.Body
	a := &analysis{unit: unit, owner: fn, body: f, flows: make([]origins, len(f.Vars)), own: make([]*origin, len(f.Vars)),
		anything: &origin{}}
	for v := range ir.Var(len(f.Vars)) {
		if f.IsConst(v) {
			a.originate(v, summary.Fact{VarInfo: f.Vars[v]})
		}
	}
	for i, param := range f.Params() {
		switch {
		case i < len(fn.Params):
			a.originate(param, fn.Params[i])
		case param == f.Env && fn.Group != nil:
			a.originate(param, summary.Fact{Closure: fn.Name})
		default:
			a.originate(param, summary.Fact{})
		}
	}
	for a.changed = true; a.changed; {
		a.changed = false
		for _, b := range f.Blocks {
			for i := range b.Instrs {
				a.visit(&b.Instrs[i])
			}
			if b.Exit == ir.Jump {
				for i, arg := range b.Args {
					a.add(b.Succs[0].Params[i], a.flows[arg]...)
				}
			}
		}
	}
	return a
}

func (a *analysis) add(v ir.Var, more ...*origin) {
	for _, o := range more {
		if len(a.flows[v]) >= maxOrigins {
			o = a.anything
		}
		if !slices.Contains(a.flows[v], o) {
			a.flows[v], a.changed = append(a.flows[v], o), true
		}
	}
}

// originate makes v an origin of its own, of which fact holds.
func (a *analysis) originate(v ir.Var, fact summary.Fact) {
	if a.own[v] == nil {
		a.own[v] = a.existing(fact)
		a.own[v].v = v
	}
	a.add(v, a.own[v])
}

func (a *analysis) existing(fact summary.Fact) *origin {
	o := &origin{fact: fact, family: a.closureFamily(a.unit.AppliedFunction(fact))}
	if data := a.data(o); data != nil && data.Form == ir.BlockData && !data.Mutable {
		o.family = blockFamily(int64(data.Tag), len(data.Fields))
	}
	return o
}

func (a *analysis) data(o *origin) *ir.Data {
	if o.fact.Form != ir.Address {
		return nil
	}
	return a.unit.Data(o.fact.Sym)
}

func (a *analysis) closureFamily(fn *simplify.Function) family {
	if fn == nil || len(fn.Group) != 1 && len(fn.Captured) > 0 {
		return family{}
	}
	return family{code: a.unit.General(fn).Name, size: len(fn.Captured)}
}

func blockFamily(tag int64, size int) family {
	if tag >= abi.ForcingTag {
		return family{}
	}
	return family{tag: tag, size: size}
}

// slot returns the origins of what the structured o holds in a slot.
func (a *analysis) slot(o *origin, index int) origins {
	if o.made != nil {
		return a.flows[o.made.Args[index]]
	}
	if o.slots == nil {
		o.slots = make([]*origin, o.family.size)
	}
	if o.slots[index] == nil {
		var fact summary.Fact
		if data := a.data(o); data != nil && data.Fields[index].Form != ir.Variable {
			fact.VarInfo = data.Fields[index]
		} else if fn := a.unit.AppliedFunction(o.fact); fn != nil {
			fact = fn.Captured[index]
		}
		o.slots[index] = a.existing(fact)
	}
	return o.slots[index : index+1]
}

// reads reports whether in reads a slot that values of the family have.
func (a *analysis) reads(in *ir.Instr, from family) bool {
	isRead := in.Op == ir.OpCapture && from.code != "" || in.Op == ir.OpField && from.code == "" && in.Flags&ir.FlagMutable == 0
	return isRead && uint64(in.Imm) < uint64(from.size) && a.body.Kind(in.Dst).IsValue()
}

func (a *analysis) visit(in *ir.Instr) {
	switch in.Op {
	case ir.OpField, ir.OpCapture:
		for _, o := range a.flows[in.Args[0]] {
			if a.reads(in, o.family) {
				a.add(in.Dst, a.slot(o, int(in.Imm))...)
			} else if !o.isConstructor() {
				a.originate(in.Dst, a.resultFact(in))
			}
		}
	case ir.OpAs, ir.OpExcept:
		for _, o := range a.flows[in.Args[0]] {
			if (o.family.code == in.Sym) == (in.Op == ir.OpAs) {
				a.add(in.Dst, o)
			}
		}
	case ir.OpApply:
		if len(a.flows[callee(in)]) > 0 {
			a.originate(in.Dst, summary.Fact{})
		}
	default:
		for i := range ir.Var(in.Results) {
			if v := in.Dst + i; a.own[v] == nil {
				a.originate(v, a.resultFact(in))
				a.noteAllocation(a.own[v], in)
			}
		}
	}
}

func (a *analysis) noteAllocation(o *origin, in *ir.Instr) {
	switch {
	case in.Op == ir.OpAlloc && in.Flags&ir.FlagMutable == 0:
		o.made, o.family = in, blockFamily(in.Imm, len(in.Args))
	case in.Op == ir.OpClosure && in.Results == 1:
		if family := a.closureFamily(a.unit.Function(in.Sym)); family.size == len(in.Args) {
			o.made, o.family = in, family
		}
	}
}

// resultFact returns what the unit knows of an instruction's result, wherever it runs.
func (a *analysis) resultFact(in *ir.Instr) summary.Fact {
	switch in.Op {
	case ir.OpGetGlobal:
		if global := a.unit.Lookup(in.Sym).Global; global != nil {
			return global.Fact
		}
	case ir.OpCapture:
		if fn := a.unit.Function(in.Sym); fn != nil && in.Imm < int64(len(fn.Captured)) {
			return fn.Captured[in.Imm]
		}
	case ir.OpCall:
		if fn := a.unit.Function(in.Sym); fn != nil && fn.IsRealised() && in.Results == 1 {
			return fn.Result
		}
	}
	return summary.Fact{}
}
