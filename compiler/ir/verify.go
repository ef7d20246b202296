package ir

import (
	"fmt"
	"slices"
	"strings"

	"caravan/runtime/abi"
)

// Verify tidies the functions of u and checks that:
//   - no symbol is defined twice, and a direct call of one of the unit's functions fits its signature;
//   - each variable is defined once, and the definition dominates its uses;
//   - operands, block arguments and results have the representations that their uses need;
//   - only a Jump leads to a block with parameters, loops have one entry, and landing pads are well formed;
//   - a closure holds whatever its functions read from it.
func Verify(u *Unit) error {
	funcs := make(map[Symbol]*Func, len(u.Funcs))
	names := make([]Symbol, 0, len(u.Funcs)+len(u.Data)+len(u.Globals))
	for _, f := range u.Funcs {
		funcs[f.Name] = f
		names = append(names, f.Name)
	}
	for _, d := range u.Data {
		names = append(names, d.Name)
	}
	for _, g := range u.Globals {
		names = append(names, g.Name)
	}
	slices.Sort(names)
	for i := 1; i < len(names); i++ {
		if names[i] == names[i-1] {
			return fmt.Errorf("%s is defined twice", names[i])
		}
	}
	for _, f := range u.Funcs {
		if err := VerifyFunc(f, func(name Symbol) *Func { return funcs[name] }); err != nil {
			return err
		}
	}
	return nil
}

// VerifyFunc tidies and checks one function. callee returns a function that it names, or nil if that is not known.
func VerifyFunc(f *Func, callee func(Symbol) *Func) error {
	f.Tidy()
	for _, b := range f.Blocks {
		for _, succ := range b.Succs {
			if int(succ.ID) >= len(f.Blocks) || f.Blocks[succ.ID] != succ || succ.ID == 0 {
				return fmt.Errorf("%s: b%d leads to the entry or out of the function", f.Name, b.ID)
			}
		}
	}
	v := &verifier{Func: f, callee: callee, graph: NewGraph(f), home: make([]*Block, len(f.Vars))}
	v.header()
	for _, b := range f.Blocks {
		if v.err == nil {
			v.checkBlock(b)
		}
	}
	return v.err
}

type verifier struct {
	*Func
	callee func(Symbol) *Func
	graph  *Graph
	home   []*Block // where each variable becomes usable
	block  *Block
	instr  *Instr
	err    error
}

func (v *verifier) require(ok bool, problem string) {
	if ok || v.err != nil {
		return
	}
	switch {
	case v.instr != nil:
		v.err = fmt.Errorf("%s: b%d: %s: %s", v.Name, v.block.ID, v.InstrString(v.instr), problem)
	case v.block != nil:
		v.err = fmt.Errorf("%s: b%d: %s: %s", v.Name, v.block.ID, v.exitString(v.block), problem)
	default:
		v.err = fmt.Errorf("%s: %s", v.Name, problem)
	}
}

func (v *verifier) header() {
	params := v.Params()
	v.require(len(params) <= MaxParams && len(v.Results) <= MaxResults, "too many parameters or results")
	v.require(v.Env == NoVar || len(params) > 0 && params[len(params)-1] == v.Env, "the closure is not the last parameter")
	if len(v.Group) > 0 {
		v.require(slices.Contains(v.Group, v.Name), "not in its own group")
		v.require(1 <= v.Arity() && v.Arity() <= MaxArity, "a closure's function has a bad arity")
		v.require(v.fits("*", params) && len(v.Results) == 1 && v.Results[0].IsValue(), "a closure's function needs values")
	}
}

func (v *verifier) define(x Var, b *Block) {
	v.require(x > NoVar && int(x) < len(v.Vars) && !v.IsConst(x) && v.home[x] == nil, "defines a variable twice, or a constant")
	if v.err == nil {
		v.home[x] = b
	}
}

func (v *verifier) use(vars []Var) {
	for _, x := range vars {
		v.require(x > NoVar && int(x) < len(v.Vars), "no such variable")
		if v.err == nil && !v.IsConst(x) && (v.home[x] == nil || !v.graph.Dominates(v.home[x].ID, v.block.ID)) {
			v.require(false, fmt.Sprintf("v%d is not in scope", x))
		}
	}
}

// fits checks vars against a pattern of a signature; a * stands for values.
func (v *verifier) fits(pattern string, vars []Var) bool {
	fixed, open := strings.CutSuffix(pattern, "*")
	if len(vars) < len(fixed) || len(vars) > len(fixed) && !open {
		return false
	}
	for i, x := range vars {
		want := byte('v')
		if i < len(fixed) {
			want = fixed[i]
		}
		if want != '?' && want != v.Kind(x).Erased().String()[0] {
			return false
		}
	}
	return true
}

func (v *verifier) passes(args []Var, kinds []Kind) bool {
	return slices.EqualFunc(args, kinds, func(x Var, kind Kind) bool { return v.Kind(x).Erased() == kind.Erased() })
}

// Kinds returns the kinds of vars.
func (f *Func) Kinds(vars []Var) []Kind {
	kinds := make([]Kind, len(vars))
	for i, x := range vars {
		kinds[i] = f.Kind(x)
	}
	return kinds
}

func (v *verifier) checkBlock(b *Block) {
	v.block = b
	for _, x := range b.Params {
		v.define(x, b)
	}
	for i := range b.Instrs {
		in := &b.Instrs[i]
		v.instr = in
		v.use(in.Args)
		home := b
		if b.Exit == Catch && in == b.Last() && len(b.Succs) > 0 && len(v.graph.Preds(b.Succs[0].ID)) == 1 {
			home = b.Succs[0]
		}
		results := make([]Var, in.Results)
		for j := range results {
			results[j] = in.Dst + Var(j)
			v.define(results[j], home)
		}
		if v.err != nil {
			return
		}
		v.checkInstr(in, results)
		if in.Op == OpCaught {
			preds := v.graph.Preds(b.ID)
			v.require(i == 0 && len(preds) == 1 && v.Blocks[preds[0]].Exit == Catch && v.Blocks[preds[0]].Succs[1] == b,
				"not at the start of a landing pad")
		}
	}
	v.instr = nil
	if v.use(b.Args); v.err == nil {
		v.checkExit(b)
	}
}

func (v *verifier) checkInstr(in *Instr, results []Var) {
	switch in.Op {
	case OpCall:
		if callee := v.callee(in.Sym); callee != nil {
			v.require(v.passes(in.Args, callee.Kinds(callee.Params())), "the arguments do not fit the callee")
			v.require(v.passes(results, callee.Results), "the results do not fit the callee")
		}
		return
	case OpExternal:
		v.require(len(results) == 1, "a primitive has one result")
		return
	case OpAlloc:
		field := Value
		if in.Imm == abi.DoubleArrayTag {
			field = Float
		}
		v.require(len(in.Args) > 0 && v.passes(in.Args, slices.Repeat([]Kind{field}, len(in.Args))) && v.fits("v", results),
			"bad fields")
		return
	}
	sig := signatures[in.Op]
	v.require(in.IsWellFormed() && v.fits(sig.args, in.Args) && v.fits(sig.results, results), "wrong operands or results")
	if v.err != nil {
		return
	}
	switch in.Op {
	case OpCompare:
		v.require(v.passes(in.Args[:1], v.Kinds(in.Args[1:])) && v.Kind(in.Args[0]) != Float, "mixed operands")
	case OpSelect:
		v.require(v.passes(in.Args[1:], v.Kinds([]Var{in.Dst, in.Dst})), "mixed operands")
	case OpBox:
		v.require(Kind(in.Imm).IsBoxed() && v.Kind(in.Args[0]) == Kind(in.Imm).Unboxed(), "the wrong sort of number")
	case OpUnbox:
		v.require(Kind(in.Imm).IsBoxed() && v.Kind(in.Dst) == Kind(in.Imm).Unboxed(), "the wrong sort of number")
	case OpApply:
		v.require(len(in.Args) <= MaxArity+1, "too many arguments")
	case OpClosure:
		v.checkClosure(in)
	}
}

func (v *verifier) checkClosure(in *Instr) {
	first := v.callee(in.Sym)
	if first == nil {
		return
	}
	v.require(len(first.Group) == int(in.Results), "needs one result for each member of the group")
	for place, name := range first.Group {
		member := v.callee(name)
		if member == nil {
			continue
		}
		for _, b := range member.Blocks {
			for _, read := range b.Instrs {
				if read.Op == OpCapture && read.Args[0] == member.Env {
					v.require(int(read.Imm) < len(in.Args) && int(read.Aux) == len(first.Group)-1-place,
						"a member reads a captured value that is not there")
				}
			}
		}
	}
}

func (v *verifier) checkExit(b *Block) {
	succs := [...]int{Jump: 1, Branch: 2, Switch: len(b.Cases) + 1, Catch: 2}[b.Exit]
	if v.require(len(b.Succs) == succs, "the wrong number of successors"); v.err != nil {
		return
	}
	for _, succ := range b.Succs {
		v.require(b.Exit == Jump || len(succ.Params) == 0, "a successor has parameters")
		v.require(succ.ID > b.ID || v.graph.Dominates(succ.ID, b.ID), "a loop has two entries")
	}
	switch b.Exit {
	case Jump:
		v.require(v.passes(b.Args, v.Kinds(b.Succs[0].Params)), "the arguments do not fit the parameters")
	case Return:
		v.require(v.passes(b.Args, v.Results), "the results do not fit the function")
	case Branch, Switch, Raise:
		v.require(v.fits("v", b.Args), "needs one value")
		for i := 1; i < len(b.Cases); i++ {
			v.require(b.Cases[i-1] < b.Cases[i], "the cases are out of order")
		}
	case Catch:
		pad := b.Succs[1].Instrs
		v.require(b.Last() != nil && b.Last().MayRaise(), "the last instruction cannot raise")
		v.require(len(pad) > 0 && pad[0].Op == OpCaught, "no landing pad")
	}
}
