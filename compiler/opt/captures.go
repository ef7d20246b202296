package opt

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/simplify"
)

// layout is a closure layout that some of the unit's functions share.
type layout struct {
	read []bool
	// fixed says that static data has this layout.
	fixed bool
	// places has, once it is known that some go, each slot's place among those that stay.
	places []int64
}

func (l *layout) plan() {
	if l.fixed || !slices.Contains(l.read, false) {
		return
	}
	kept := int64(0)
	for _, isRead := range l.read {
		if l.places = append(l.places, kept); isRead {
			kept++
		}
	}
}

type layoutKey struct {
	origin ir.Symbol
	slots  int
}

// trimCaptures removes from the unit's closures the slots that no code reads.
func (o *optimiser) trimCaptures(live reached) {
	functions := live.functions
	byKey, byName := map[layoutKey]*layout{}, map[ir.Symbol]*layout{}
	layoutOf := func(name ir.Symbol) *layout {
		if l := byName[name]; l != nil {
			return l
		}
		fn := o.Function(name)
		if fn == nil || fn.Origin() == "" {
			return nil
		}
		key := layoutKey{fn.Origin(), len(fn.Captured)}
		if byKey[key] == nil {
			byKey[key] = &layout{read: make([]bool, key.slots)}
		}
		byName[name] = byKey[key]
		return byKey[key]
	}
	for _, fn := range functions {
		layoutOf(fn.Name)
		for _, in := range fn.Body.Instrs() {
			if in.Op != ir.OpCapture && in.Op != ir.OpClosure {
				continue
			}
			if l := layoutOf(in.Sym); l != nil && in.Op == ir.OpCapture && in.Imm < int64(len(l.read)) {
				l.read[in.Imm] = true
			}
		}
	}
	for _, data := range live.data {
		if data.Form == ir.ClosureData && layoutOf(data.Code[0]) != nil {
			layoutOf(data.Code[0]).fixed = true
		}
	}
	for _, l := range byKey {
		l.plan()
	}
	trimmed := func(name ir.Symbol) *layout {
		if l := byName[name]; l != nil && l.places != nil {
			return l
		}
		return nil
	}
	var changed []*simplify.Function
	for _, fn := range functions {
		makesTrimmed := false
		for _, in := range fn.Body.Instrs() {
			switch l := trimmed(in.Sym); {
			case l == nil:
			case in.Op == ir.OpClosure:
				in.Args, makesTrimmed = keepRead(l, in.Args), true
			case in.Op == ir.OpCapture && in.Imm < int64(len(l.read)):
				in.Imm = l.places[in.Imm]
			}
		}
		if makesTrimmed {
			changed = append(changed, fn)
		}
	}
	for name, l := range byName {
		if trimmed(name) != nil {
			fn := o.Function(name)
			fn.Captured = keepRead(l, fn.Captured)
		}
	}
	for _, fn := range changed {
		o.improve(fn)
	}
}

func keepRead[T any](l *layout, slots []T) (kept []T) {
	for i, slot := range slots {
		if l.read[i] {
			kept = append(kept, slot)
		}
	}
	return kept
}
