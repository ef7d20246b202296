package passes

import (
	"slices"

	"caravan/compiler/ir"
)

// Plan says how a worker's signature differs from its function's.
type Plan struct {
	params        []paramPlan
	result        resultPlan
	changesParams bool
}

// paramPlan passes a parameter whole, as some of its parts, or not at all.
type paramPlan struct {
	whole bool
	shape shape
	// kinds has the kind of each part that is passed.
	kinds []partKind
}

type partKind struct {
	part int
	kind ir.Kind
}

// ChangesResult reports whether the wrapper has work to do after its call.
func (plan *Plan) ChangesResult() bool { return plan.result.alternatives != nil }

// ReturnsBlock reports whether all that the wrapper does is to build a block.
func (plan *Plan) ReturnsBlock() bool {
	return !plan.changesParams && slices.ContainsFunc(plan.result.alternatives, func(o *outline) bool { return o.shape.op == ir.OpAlloc })
}

// Split turns f into a worker with the given name, and returns the wrapper that takes f's place. The worker starts by
// rebuilding its parameters and calls the wrapper where f called itself, so it must be simplified next.
func Split(f *ir.Func, plan *Plan, worker ir.Symbol, context *Context) (wrapper *ir.Func) {
	wrapper = plan.wrapper(f, worker)
	if plan.ChangesResult() {
		plan.result.takeApart(f, context)
	}
	body := f.NewEntry()
	b := ir.NewBuilder(f)
	values := make([]ir.Var, len(plan.params))
	for i, param := range plan.params {
		values[i] = param.receive(b, f.Kind(body.Params[i]))
	}
	b.Jump(body, values...)
	f.Name, f.Group, f.Env, f.Stub = worker, nil, ir.NoVar, false
	f.Tidy()
	return wrapper
}

func (p paramPlan) receive(b *ir.Builder, kind ir.Kind) ir.Var {
	if p.whole {
		return b.Param(kind)
	}
	if p.shape.op == ir.OpInvalid {
		return b.Filler(kind)
	}
	parts := slices.Repeat([]ir.Var{b.Filler(p.shape.partKind())}, p.shape.parts)
	for _, passed := range p.kinds {
		parts[passed.part] = b.Param(passed.kind)
	}
	return p.shape.rebuild(b, parts)
}

func (plan *Plan) wrapper(f *ir.Func, worker ir.Symbol) *ir.Func {
	b := ir.NewBuilder(ir.NewFunc(f.Name))
	b.Results, b.Group, b.Stub = f.Results, f.Group, true
	var args []ir.Var
	for i, old := range f.Params() {
		v, param := b.Param(f.Kind(old)), plan.params[i]
		if old == f.Env {
			b.Env = v
		}
		if param.whole {
			args = append(args, v)
		}
		for _, passed := range param.kinds {
			args = append(args, param.shape.read(b, v, passed.part, passed.kind))
		}
	}
	kinds := plan.result.kinds
	if plan.result.alternatives == nil {
		kinds = f.Results
	}
	first := b.Emit(ir.Instr{Op: ir.OpCall, Sym: worker, Args: args}, kinds...)
	results := make([]ir.Var, len(kinds))
	for i := range results {
		results[i] = first + ir.Var(i)
	}
	plan.result.rebuild(b, results)
	return b.Func
}
