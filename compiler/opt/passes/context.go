// Package passes holds the optimiser's small rewrites of one function. Each takes a tidy function, changes it in
// place, leaves it tidy, and reports whether simplifying it again could gain anything.
package passes

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/fold"
	"caravan/compiler/opt/policy"
)

// Context is what a pass may know beyond its function.
type Context struct {
	*policy.Policy
	// Data returns static data, or nil if its contents are not known.
	Data func(ir.Symbol) *ir.Data
	// Define makes data part of the unit and returns its value.
	Define func(*ir.Data) ir.VarInfo
	// Captured returns the function whose closure is in a slot of every closure of holder, if there is one.
	Captured func(holder ir.Symbol, slot int64) ir.Symbol
	// Relayed has what FindRelayed has found.
	Relayed map[Position]bool
}

// definitions is the fold.World of a function that is not being changed.
type definitions struct {
	f       *ir.Func
	context *Context
	instrs  []*ir.Instr
}

func define(f *ir.Func, context *Context) *definitions {
	d := &definitions{f: f, context: context, instrs: make([]*ir.Instr, len(f.Vars))}
	for _, in := range f.Instrs() {
		for i := range ir.Var(in.Results) {
			d.instrs[in.Dst+i] = in
		}
	}
	return d
}

func (d *definitions) Describe(v ir.Var) fold.Value {
	value := fold.Value{VarInfo: d.f.Vars[v], Var: v}
	if int(v) < len(d.instrs) {
		value.Def = d.instrs[v]
	}
	return value
}

func (d *definitions) Data(name ir.Symbol) *ir.Data { return d.context.Data(name) }

// substitution maps variables to their replacements, which may have replacements of their own.
type substitution []ir.Var

func (s substitution) resolve(v ir.Var) ir.Var {
	root := v
	for int(root) < len(s) && s[root] != ir.NoVar {
		root = s[root]
	}
	for v != root {
		s[v], v = root, s[v]
	}
	return root
}

// apply rewrites every operand, and drops the instructions that have been made invalid.
func (s substitution) apply(f *ir.Func) {
	for _, b := range f.Blocks {
		b.Instrs = slices.DeleteFunc(b.Instrs, func(in ir.Instr) bool { return in.Op == ir.OpInvalid })
		for _, v := range b.Operands() {
			*v = s.resolve(*v)
		}
	}
}

// countPreds returns the number of edges into each block.
func countPreds(f *ir.Func) []int32 {
	preds := make([]int32, len(f.Blocks))
	for _, b := range f.Blocks {
		for _, succ := range b.Succs {
			preds[succ.ID]++
		}
	}
	return preds
}

func hasJoinParams(f *ir.Func) bool {
	return slices.ContainsFunc(f.Blocks[1:], func(b *ir.Block) bool { return len(b.Params) > 0 })
}

// isMovable reports whether in gives the same result wherever it runs.
func isMovable(in *ir.Instr) bool {
	return !in.ReadsMutable() && in.Op != ir.OpGetGlobal && !in.HasEffect() && !in.Op.IsCall()
}

// mayCollect reports whether the collector can run during op.
func mayCollect(op ir.Op) bool { return op.Allocates() || op.IsCall() || op == ir.OpPoll }
