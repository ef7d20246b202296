package opt

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/policy"
	"caravan/compiler/opt/simplify"
	"caravan/compiler/opt/summary"
)

const (
	// Constants are described this far down, and strings up to this length.
	maxDataDepth   = 6
	maxStringBytes = 512
	maxArrayFields = 1 << 12
	// embedBudget is the size of the other units' bodies that one summary may repeat.
	embedBudget = 4000
)

// interest says why a symbol is in a summary. A later one tells more than an earlier.
type interest uint8

const (
	called    interest = iota + 1 // an exported body calls it
	held                          // it is a value that other units can get at
	made                          // an exported body makes its closure
	ofFunctor                     // a functor makes its closure
)

// exporter chooses what the unit's summary says.
type exporter struct {
	*optimiser
	order     []ir.Symbol
	interests map[ir.Symbol]interest
	functions map[ir.Symbol]bool
	// bodies are copied when they are chosen, since the unit's own go on changing.
	bodies   map[ir.Symbol]*ir.Func
	embedded int
}

func (o *optimiser) chooseExports() *exporter {
	e := &exporter{optimiser: o, interests: map[ir.Symbol]interest{}, functions: map[ir.Symbol]bool{}, bodies: map[ir.Symbol]*ir.Func{}}
	if !o.options.Opaque {
		e.add(o.Name, held, 0)
	}
	return e
}

func (e *exporter) add(name ir.Symbol, why interest, depth int) {
	if name == "" || e.interests[name] >= why || depth > maxDataDepth {
		return
	}
	def := e.Lookup(name)
	if def.Foreign && name.IsStandard() || def.Function == nil && def.Global == nil && !isExportable(def.Data) {
		return
	}
	if e.interests[name] == 0 {
		e.order = append(e.order, name)
	}
	switch e.interests[name] = why; {
	case def.Global != nil:
		e.addFact(def.Global.Fact)
	case def.Function != nil:
		e.addFunction(def, why)
	case !def.Data.Mutable:
		for _, code := range def.Data.Code {
			e.add(code, held, 0)
		}
		for _, field := range def.Data.Fields {
			e.add(field.Sym, held, depth+1)
		}
	}
}

func isExportable(data *ir.Data) bool {
	return data != nil && !data.Opaque && len(data.Bytes) <= maxStringBytes && (!data.Mutable || len(data.Fields) <= maxArrayFields)
}

func (e *exporter) addFact(fact summary.Fact) {
	for _, name := range fact.Symbols() {
		e.add(name, held, 0)
	}
}

func (e *exporter) addFunction(def *simplify.Definition, why interest) {
	fn := def.Function
	e.functions[fn.Name] = true
	e.addFact(fn.Result)
	e.addFact(fn.Applies)
	for _, fact := range fn.Captured {
		e.addFact(fact)
	}
	if why >= made {
		for _, member := range fn.Group {
			e.add(member, why, 0)
		}
	}
	if fn.Body == nil || !e.exportsBody(fn, why) {
		return
	}
	if e.bodies[fn.Name] == nil {
		if def.Foreign && (e.embedded > embedBudget || why == called && !hasUses(fn) && !fn.Stub) {
			return
		} else if def.Foreign {
			e.embedded += fn.Size
		}
		e.bodies[fn.Name] = fn.Body.Clone()
	}
	closures := made
	if why == ofFunctor || fn.Functor {
		closures = ofFunctor
	}
	for _, in := range fn.Body.Instrs() {
		if in.Op == ir.OpClosure {
			e.add(in.Sym, closures, 0)
		}
	}
	for name := range fn.Body.Symbols() {
		e.add(name, called, 0)
	}
}

func hasUses(fn *simplify.Function) bool {
	return slices.ContainsFunc(fn.Uses, func(use summary.Use) bool { return use != 0 })
}

// exportsBody reports whether another unit could have a use for fn's body.
func (e *exporter) exportsBody(fn *simplify.Function, why interest) bool {
	specialisable := fn.Specialise != ir.Never && (hasUses(fn) || why >= made) && fn.Size <= e.MaxSpecialised
	inlinable := fn.Inline != ir.Never && (fn.Size <= e.MaxInlined || fn.Inline == ir.Always)
	return specialisable || inlinable || fn.Stub || fn.Specialise == ir.Always ||
		e.Does(policy.Functors) && fn.Inline != ir.Never && (fn.Functor || why == ofFunctor)
}

// entries returns the summary, once functions have their wrappers.
func (e *exporter) entries() []summary.Entry {
	slices.Sort(e.order)
	entries := make([]summary.Entry, len(e.order))
	for i, name := range e.order {
		entry := &entries[i]
		entry.Name = name
		switch def := e.Lookup(name); {
		case def.Global != nil:
			entry.Global = &def.Global.Fact
		case def.Function != nil:
			entry.Function = new(def.Function.Function)
			if entry.Function.Body = e.bodies[name]; entry.Function.Body == nil {
				entry.Function.Size, entry.Function.Uses, entry.Function.Recursive, entry.Function.Light = 0, nil, false, false
			}
		case def.Data.Mutable:
			// Only its size and tag last.
			entry.Data = &ir.Data{Name: name, Form: def.Data.Form, Tag: def.Data.Tag, Mutable: true, Bytes: def.Data.Bytes,
				Fields: make([]ir.VarInfo, len(def.Data.Fields))}
		default:
			entry.Data = def.Data
		}
	}
	return entries
}

// references returns the symbols that code made from entries could name, which the unit must therefore define.
func (e *exporter) references(entries []summary.Entry) (names []ir.Symbol) {
	for _, entry := range entries {
		names = append(names, entry.Name)
		if entry.Global != nil {
			names = append(names, entry.Global.Symbols()...)
		}
		fn := entry.Function
		if fn == nil {
			continue
		}
		names = append(names, fn.Group...)
		for _, fact := range append(slices.Clip(fn.Captured), fn.Result, fn.Applies) {
			names = append(names, fact.Symbols()...)
		}
		for _, code := range []*ir.Func{fn.Body, fn.Wrapper} {
			if code != nil {
				names = slices.AppendSeq(names, code.Symbols())
			}
		}
	}
	return names
}
