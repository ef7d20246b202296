package opt

import (
	"cmp"
	"fmt"
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/simplify"
)

// Note is one line of the report on a unit: a decision about a call, or an allocation that is left.
type Note struct {
	// Place is in this unit. For code inlined from another, it is the call that brought the code in.
	Place ir.Place
	// Function is the source function that holds Place, and Host the compiled function that the note is about.
	Function, Host ir.Symbol
	// Via names the inlined functions between Place and what the note is about, outermost first.
	Via []ir.Symbol
	// Decision is set for a call, and Allocation for an allocation.
	Decision   *simplify.Decision
	Allocation *Allocation
}

// Allocation is a heap block that compiled code makes.
type Allocation struct {
	What  string
	Words int // with its header
}

// locate returns the note for the innermost part of a site that is in unit.
func locate(unit *ir.Unit, site *ir.Site, host ir.Symbol) (note Note, ok bool) {
	for note.Host = host; site != nil; site = site.Caller {
		if places := unit.Places[site.Scope]; int(site.Ordinal) < len(places) {
			note.Place, note.Function = places[site.Ordinal], site.Scope
			slices.Reverse(note.Via)
			return note, true
		}
		note.Via = append(note.Via, site.Scope)
	}
	return note, false
}

// callNotes returns the last decision about each call.
func (o *optimiser) callNotes(unit *ir.Unit) (notes []Note) {
	seen := map[string]int{}
	for i := range o.Decisions {
		d := &o.Decisions[i]
		note, ok := locate(unit, d.Site, d.Caller)
		if !ok {
			continue
		}
		note.Decision = d
		key := string(d.Caller)
		for site := d.Site; site != nil; site = site.Caller {
			key += fmt.Sprint(" ", site.Scope, " ", site.Ordinal)
		}
		// Calls that a stub or an over-application adds have the site of the call that led to them.
		if at, again := seen[key]; again && !notes[at].Decision.Reason.Inlines() {
			d.Specialised = d.Specialised || notes[at].Decision.Specialised
			notes[at] = note
		} else {
			seen[key], notes = len(notes), append(notes, note)
		}
	}
	return notes
}

func (o *optimiser) notes(unit *ir.Unit) (notes []Note) {
	if o.Unit != nil {
		notes = o.callNotes(unit)
	}
	for _, f := range unit.Funcs {
		for _, in := range f.Instrs() {
			if note, ok := locate(unit, cmp.Or(in.Site, f.Site), f.Name); ok && in.Op.Allocates() {
				note.Allocation = describeAllocation(in)
				notes = append(notes, note)
			}
		}
	}
	slices.SortStableFunc(notes, func(a, b Note) int {
		return cmp.Or(cmp.Compare(a.Place.Line, b.Place.Line), cmp.Compare(a.Place.Column, b.Place.Column))
	})
	return notes
}

func describeAllocation(in *ir.Instr) *Allocation {
	switch {
	case in.Op == ir.OpClosure:
		return &Allocation{"closure", 2*int(in.Results) + len(in.Args)}
	case in.Op == ir.OpBox && ir.Kind(in.Imm) == ir.BoxedFloat:
		return &Allocation{"boxed float", 2}
	case in.Op == ir.OpBox:
		return &Allocation{"boxed integer", 3}
	case in.Flags&ir.FlagMutable != 0:
		return &Allocation{"mutable block", 1 + len(in.Args)}
	}
	return &Allocation{"block", 1 + len(in.Args)}
}
