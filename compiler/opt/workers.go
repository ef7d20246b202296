package opt

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/passes"
	"caravan/compiler/opt/policy"
	"caravan/compiler/opt/simplify"
)

// splitter splits functions into workers and wrappers, callees first, and sends direct calls through the wrappers.
type splitter struct {
	*optimiser
	// called has the functions that this unit or another may call directly.
	called  map[ir.Symbol]bool
	visited map[*simplify.Function]bool
	// expanded has those whose primitives have had their fast paths put in.
	expanded map[*simplify.Function]bool
	done     []*simplify.Function
}

func (o *optimiser) splitFunctions(functions []*simplify.Function, exported map[ir.Symbol]bool) {
	s := &splitter{optimiser: o, called: map[ir.Symbol]bool{}, visited: map[*simplify.Function]bool{},
		expanded: map[*simplify.Function]bool{}}
	for _, fn := range functions {
		s.called[fn.Name] = s.called[fn.Name] || exported[fn.Name] && (fn.Size > o.Threshold || fn.Inline == ir.Never)
		for _, in := range fn.Body.Instrs() {
			if in.Op == ir.OpCall {
				s.called[in.Sym] = true
			}
		}
	}
	s.studyRecursions(functions)
	if o.Does(policy.LiftCaptures) {
		s.liftCaptures(functions)
	}
	for _, fn := range functions {
		s.finish(fn)
	}
	// In a cycle of calls, some callers were done before their callees had wrappers.
	for _, fn := range s.done {
		s.inlineWrappers(fn)
	}
}

// studyRecursions looks at the arguments that recursive groups hand round.
func (s *splitter) studyRecursions(functions []*simplify.Function) {
	s.context.Relayed = map[passes.Position]bool{}
	for _, fn := range functions {
		group := []*ir.Func{fn.Body}
		if len(fn.Group) > 1 && fn.Group[0] == fn.Name {
			for _, name := range fn.Group[1:] {
				group = append(group, s.Function(name).Body)
			}
		} else if !fn.Recursive || len(fn.Group) > 1 {
			continue
		}
		if s.Does(policy.DeadArguments) {
			passes.DropDeadArguments(group, s.context)
		}
		if s.Does(policy.UnboxCalls) && len(group) > 1 {
			passes.FindRelayed(group, s.context.Relayed)
		}
	}
}

func layoutOf(fn *simplify.Function) *passes.Layout {
	layout := &passes.Layout{Group: fn.Group, Member: slices.Index(fn.Group, fn.Name)}
	for _, fact := range fn.Captured {
		layout.Captured = append(layout.Captured, fact.Kind)
	}
	return layout
}

// liftCaptures passes captured values as arguments to the groups whose closures are only made to be called.
func (s *splitter) liftCaptures(functions []*simplify.Function) {
	uses := s.findClosureUses(functions)
	for _, leader := range functions {
		if !uses.made[leader.Name] || uses.escapes[leader.Name] {
			continue
		}
		var plans []*passes.Plan
		for _, name := range leader.Group {
			member := s.Function(name)
			plans = append(plans, passes.PlanCaptures(member.Body, layoutOf(member)))
		}
		if slices.Contains(plans, nil) {
			continue
		}
		for i, name := range leader.Group {
			s.called[s.split(s.Function(name), plans[i], "$lifted").Name] = true
		}
	}
}

// split makes fn's code a wrapper, and returns the worker, which has yet to be simplified.
func (s *splitter) split(fn *simplify.Function, plan *passes.Plan, suffix ir.Symbol) *simplify.Function {
	code := fn.Body
	s.step("split", fn, func() bool {
		fn.Wrapper = passes.Split(code, plan, fn.Name+suffix, s.context)
		fn.Wrapper.Tidy()
		fn.Body, fn.Params = fn.Wrapper.Clone(), nil
		return true
	})
	return s.Add(code)
}

// finish gives fn its final signature, after doing so for what it calls.
func (s *splitter) finish(fn *simplify.Function) {
	if s.visited[fn] {
		return
	}
	s.visited[fn] = true
	s.finishCallees(fn.Body)
	if fn.Wrapper != nil {
		s.done = append(s.done, fn)
		return
	}
	if !s.inlineWrappers(fn) && fn.Round == 0 {
		s.improve(fn)
	}
	if s.called[fn.Name] && !fn.Item && !fn.Stub && !fn.NeverReturns && !fn.Body.NoPoll && s.MakesWorkers() {
		if plan := passes.PlanWorker(fn.Body, s.closureParams(fn), s.context); plan != nil {
			s.makeWorker(fn, plan)
		}
	}
	s.done = append(s.done, fn)
}

func (s *splitter) makeWorker(fn *simplify.Function, plan *passes.Plan) {
	// A wrapper that rebuilds the result would cost those who call it a second call, so a small function stays whole for them.
	// The linker drops whichever copy nothing uses.
	var whole *ir.Func
	if plan.ChangesResult() && fn.Size <= s.MaxInlined/2 {
		whole = fn.Body.Clone()
	}
	worker := s.split(fn, plan, "$worker")
	fn.ReturnsBlock = plan.ReturnsBlock()
	s.visited[worker], s.done = true, append(s.done, worker)
	if s.improve(worker); whole != nil {
		fn.Body = whole
	}
}

func (s *splitter) finishCallees(f *ir.Func) {
	for _, in := range f.Instrs() {
		if in.Op != ir.OpCall {
			continue
		}
		if callee := s.Local(in.Sym); callee != nil {
			s.finish(callee.Function)
		}
	}
}

// closureParams returns the layouts of the closures that a specialisation knows its parameters to be.
func (s *splitter) closureParams(fn *simplify.Function) []*passes.Layout {
	layouts := make([]*passes.Layout, len(fn.Params))
	for i, fact := range fn.Params {
		if closure := s.Function(fact.Closure); closure != nil && closure.IsRealised() {
			layouts[i] = layoutOf(closure)
		}
	}
	return layouts
}

func (s *splitter) hasWrapper(name ir.Symbol) bool {
	fn := s.Function(name)
	return fn != nil && fn.Wrapper != nil
}

// inlineWrappers simplifies fn again if it calls a function that has a wrapper or a primitive that has a fast path,
// and reports whether it did.
func (s *splitter) inlineWrappers(fn *simplify.Function) bool {
	for _, in := range fn.Body.Instrs() {
		if in.Op == ir.OpCall && s.hasWrapper(in.Sym) || !s.expanded[fn] && s.HasFastPath(in) {
			s.expanded[fn] = true
			s.improve(fn)
			return true
		}
	}
	return false
}
