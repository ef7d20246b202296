package machine

import (
	"sync"

	"caravan/runtime/stack"
	"caravan/runtime/value"
)

// named holds what Callback.register has been given.
var named struct {
	sync.Mutex
	index  map[string]int
	values []Value
}

// Named returns the value registered under name, or 0.
func Named(name string) Value {
	named.Lock()
	defer named.Unlock()
	if i, found := named.index[name]; found {
		return named.values[i]
	}
	return 0
}

// Register keeps v under a name, which is an OCaml string, for Named.
func (*Domain) Register(name, v Value) Value {
	named.Lock()
	defer named.Unlock()
	if i, found := named.index[name.View()]; found {
		named.values[i] = v
		return value.Unit
	}
	if named.index == nil {
		named.index = map[string]int{}
	}
	named.index[name.Text()] = len(named.values)
	named.values = append(named.values, v)
	return value.Unit
}

// visitRoots visits what the stopped domains hold outside the heap, and their fibers. The rest of the roots change
// only through the write barrier, so a minor collection can do without them.
func visitRoots(visit func(*Value), visitFiber func(*stack.Fiber)) {
	visitSlice(named.values, visit)
	visitSlice(signalHandlers.closures, visit)
	for _, d := range allDomains() {
		visit(d.localState())
		visit(&d.traced)
		visitSlice(d.roots, visit)
		visitContext(d.fiber, d.limbo, &d.registers, visit, visitFiber)
		for i := range d.suspended {
			outer := &d.suspended[i]
			visitContext(outer.fiber, outer.limbo, &outer.registers, visit, visitFiber)
		}
	}
}

func visitContext(fiber, limbo *stack.Fiber, registers *stack.Registers, visit func(*Value), visitFiber func(*stack.Fiber)) {
	if fiber != nil {
		fiber.VisitRegisters(registers, visit)
	}
	for ; fiber != nil; fiber = fiber.Parent {
		visitFiber(fiber)
	}
	for ; limbo != nil; limbo = limbo.Parent {
		visitFiber(limbo)
	}
}

func visitSlice(slots []Value, visit func(*Value)) {
	for i := range slots {
		visit(&slots[i])
	}
}
