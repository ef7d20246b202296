package opt

import (
	"fmt"
	"slices"

	"caravan/compiler/ir"
)

// OCaml's numbers for the warnings that the optimiser gives.
const (
	attributeNotObeyed    = 55
	assignmentToImmutable = 59
)

// warnings reports the attributes that could not be obeyed, and stores into what is immutable.
func (o *optimiser) warnings(unit *ir.Unit) (warnings []Warning) {
	warn := func(number int, site *ir.Site, text string) {
		note, ok := locate(unit, site, "")
		if warning := (Warning{number, note.Place, text}); ok && !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
	}
	for _, f := range unit.Funcs {
		if !f.NoPoll {
			continue
		}
		for _, in := range f.Instrs() {
			if in.Op == ir.OpCall || in.Op == ir.OpApply || in.Op == ir.OpPoll || in.Op.Allocates() {
				warn(attributeNotObeyed, f.Site, "this function is marked [@poll error], but has a call, a loop or an allocation.")
			}
		}
	}
	if o.Unit == nil {
		return warnings
	}
	for _, site := range o.ImmutableStores {
		warn(assignmentToImmutable, site, "this may change a value that is immutable, which optimised code will not notice.")
	}
	for _, note := range o.callNotes(unit) {
		switch d := note.Decision; {
		case d.Site.Caller != nil || d.Reason.Inlines():
		case d.Flags&(ir.FlagInlined|ir.FlagUnrolled) != 0:
			warn(attributeNotObeyed, d.Site, fmt.Sprintf("this call is marked [@inlined], but is not inlined: %s.", d.Reason))
		case d.Flags&ir.FlagSpecialised != 0 && !d.Specialised:
			warn(attributeNotObeyed, d.Site, "this call is marked [@specialised], but the function's body, or every function given to it, is not known here.")
		}
	}
	return warnings
}
