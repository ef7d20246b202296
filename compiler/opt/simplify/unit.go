// Package simplify is the simplifier. It copies a function in one forward walk, and on the way folds what is known,
// shares what is repeated, makes calls direct, and inlines or specialises their callees.
//
// Functions are simplified on demand, so a callee is at its best before its callers look at it, and a function that
// nothing reaches costs nothing.
package simplify

import (
	"slices"
	"strings"

	"caravan/compiler/ir"
	"caravan/compiler/opt/policy"
	"caravan/compiler/opt/summary"
)

// Unit is all that is known while one compilation unit is optimised.
type Unit struct {
	*policy.Policy
	Name ir.Symbol
	// Improve brings fn.Body to its best form, starting with a call of Simplify.
	Improve func(fn *Function)
	// Decisions are those about calls with attributes, or about all if RecordsAll is set. A later one for the same
	// site and caller overrules an earlier.
	Decisions  []Decision
	RecordsAll bool
	// ImmutableStores are the places that store into a block known to be immutable.
	ImmutableStores []*ir.Site
	// Settled says that inlining and specialisation are over. From then on calls are only sent through wrappers.
	Settled bool
	// Used lists the units whose summaries have been read.
	Used []ir.Symbol

	imports   func(ir.Symbol) *summary.Summary
	summaries map[ir.Symbol]*summary.Summary
	opened    []*summary.Summary
	symbols   map[ir.Symbol]*Definition
	lowered   map[ir.Symbol]*Function
	instances map[ir.Symbol]*instance
	// budget is the size of the specialisations that may still be made.
	budget int
	idle   []*simplifier
}

// Definition is what a symbol names. At most one of Function, Data and Global is set; none if it is not known.
type Definition struct {
	Function *Function
	Data     *ir.Data
	Global   *Global
	// Foreign says that another unit defines the symbol.
	Foreign bool
}

// Global is what is known of a global.
type Global struct {
	summary.Fact
	stores, loads int
}

// baseBudget lets even a tiny unit apply a few of the standard library's functors.
const baseBudget = 30000

// NewUnit takes over the functions, data and globals of a lowered unit.
func NewUnit(lowered *ir.Unit, p *policy.Policy, imports func(ir.Symbol) *summary.Summary) *Unit {
	u := &Unit{Policy: p, Name: lowered.Name, imports: imports, budget: baseBudget,
		summaries: map[ir.Symbol]*summary.Summary{}, instances: map[ir.Symbol]*instance{},
		lowered: make(map[ir.Symbol]*Function, len(lowered.Funcs)),
		symbols: make(map[ir.Symbol]*Definition, 2*len(lowered.Funcs)+len(lowered.Data)+len(lowered.Globals))}
	for _, data := range lowered.Data {
		u.symbols[data.Name] = &Definition{Data: data}
	}
	for _, global := range lowered.Globals {
		u.symbols[global.Name] = &Definition{Global: &Global{Fact: summary.Fact{VarInfo: global.Value}}}
	}
	for _, f := range lowered.Funcs {
		f.Tidy()
		fn := newLowered(f)
		u.lowered[f.Name] = fn
		u.budget += fn.Size * p.Growth / 4
		for _, in := range f.Instrs() {
			if in.Op == ir.OpSetGlobal {
				u.symbols[in.Sym].Global.stores++
			} else if def := u.symbols[in.Sym]; in.Op == ir.OpGetGlobal && def != nil {
				def.Global.loads++
			}
		}
	}
	return u
}

// Lookup returns what is known of a symbol.
func (u *Unit) Lookup(name ir.Symbol) *Definition {
	if def := u.symbols[name]; def != nil {
		return def
	}
	if source := u.lowered[name]; source != nil {
		u.derive(source, name)
		return u.symbols[name]
	}
	def := &Definition{Foreign: true}
	switch entry := u.find(name); {
	case entry == nil:
	case entry.Function != nil:
		def.Function = &Function{Function: *entry.Function, state: finished}
	case entry.Global != nil:
		def.Global = &Global{Fact: *entry.Global}
	default:
		def.Data = entry.Data
	}
	u.symbols[name] = def
	return def
}

// find asks the summary of the unit that a symbol is named after, and then those that may have embedded it.
func (u *Unit) find(name ir.Symbol) *summary.Entry {
	if !name.IsShared() {
		owner, _, _ := strings.Cut(string(name), ".")
		if s := u.open(ir.Symbol(owner)); s != nil {
			if entry := s.Lookup(name); entry != nil {
				return entry
			}
		}
	}
	for _, s := range slices.Backward(u.opened) {
		if entry := s.Lookup(name); entry != nil {
			return entry
		}
	}
	return nil
}

func (u *Unit) open(unit ir.Symbol) *summary.Summary {
	s, asked := u.summaries[unit]
	if !asked && u.imports != nil && u.Does(policy.Imports) && !strings.Contains(string(unit), ":") {
		if s = u.imports(unit); s != nil {
			u.opened, u.Used = append(u.opened, s), append(u.Used, unit)
		}
		u.summaries[unit] = s
	}
	return s
}

// Function returns the function of a name, or nil if nothing is known of it.
func (u *Unit) Function(name ir.Symbol) *Function {
	if name == "" {
		return nil
	}
	return u.Lookup(name).Function
}

// Captured returns the function whose closure is in a slot of every closure of holder, if there is one.
func (u *Unit) Captured(holder ir.Symbol, slot int64) ir.Symbol {
	if fn := u.Function(holder); fn != nil && slot < int64(len(fn.Captured)) {
		return fn.Captured[slot].Closure
	}
	return ""
}

// Data returns static data, or nil if its contents are not known.
func (u *Unit) Data(name ir.Symbol) *ir.Data {
	if data := u.Lookup(name).Data; data != nil && !data.Opaque {
		return data
	}
	return nil
}

// Define makes data part of this unit and returns its value.
func (u *Unit) Define(data *ir.Data) ir.VarInfo {
	if def := u.symbols[data.Name]; def == nil || def.Foreign {
		u.symbols[data.Name] = &Definition{Data: data}
	}
	return ir.AddressConst(data.Name)
}

// Add makes the simplified f a function of this unit.
func (u *Unit) Add(f *ir.Func) *Function {
	fn := newLowered(f)
	fn.state = finished
	u.symbols[f.Name] = &Definition{Function: fn}
	return fn
}

// derivedName names what is made from source for the circumstances in key.
func (u *Unit) derivedName(source, key ir.Symbol) ir.Symbol {
	base, _, _ := strings.Cut(strings.TrimPrefix(string(source), string(u.Name)+"."), "$$")
	return u.Name + "." + ir.Symbol(base) + "$" + key[:9]
}

// Local returns the definition of a symbol of this unit, or nil.
func (u *Unit) Local(name ir.Symbol) *Definition {
	if u.symbols[name] == nil && u.lowered[name] == nil {
		return nil
	}
	if def := u.Lookup(name); !def.Foreign {
		return def
	}
	return nil
}
