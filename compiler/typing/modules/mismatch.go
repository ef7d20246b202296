package modules

import (
	"fmt"
	"slices"
	"strings"

	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/types"
	"caravan/compiler/typing/printer"
)

// maxMissingItems is the most missing items that one message lists.
const maxMissingItems = 10

// maxMismatches is the most differences that are looked for in one signature.
const maxMismatches = 10

const requiredNote = "This is what is required"

// mismatch describes the innermost part in which two module types differ.
type mismatch struct {
	// context lists what encloses that part, innermost first.
	context []string
	text    string
	hint    string
	// got and want locate the two declarations, if they are in this file.
	got, want source.Span
	// wanted leads to the required declaration through the modules around it, innermost first.
	wanted []component
	// next is another difference, which does not follow from this one.
	next *mismatch
}

// inside records what encloses m, which may be nil.
func (m *mismatch) inside(what string) *mismatch {
	for each := range m.all {
		each.context = append(each.context, what)
	}
	return m
}

// in records the required item that m, which may be nil, is about or within.
func (m *mismatch) in(want types.Item) *mismatch {
	for each := range m.all {
		each.wanted = append(each.wanted, componentOf(want))
	}
	return m
}

func (m *mismatch) all(yield func(*mismatch) bool) {
	for ; m != nil && yield(m); m = m.next {
	}
}

// and returns m followed by later. Either may be nil.
func (m *mismatch) and(later *mismatch) *mismatch {
	if m == nil {
		return later
	}
	m.next = m.next.and(later)
	return m
}

// placeIn finds the required declaration in a signature that has positions, or else the nearest module around it.
func (m *mismatch) placeIn(required types.ModuleType) (span source.Span) {
	for _, name := range slices.Backward(m.wanted) {
		for functor, ok := required.(*types.Functor); ok; functor, ok = required.(*types.Functor) {
			required = functor.Result
		}
		signature, ok := required.(*types.Signature)
		if !ok {
			break
		}
		at := slices.IndexFunc(signature.Items(), name.names)
		if at < 0 {
			break
		}
		decl := signature.Items()[at].Decl
		span, required = firstSpan(decl.Common().Span, span), innerType(decl)
	}
	return span
}

// diagnostic returns the error for m, under the given first line.
func (m *mismatch) diagnostic(span source.Span, headline string) *diag.Diagnostic {
	text := headline + "\n"
	if len(m.context) > 0 {
		outermostFirst := slices.Clone(m.context)
		slices.Reverse(outermostFirst)
		text += "In " + strings.Join(outermostFirst, ", in ") + ":\n"
	}
	failure := diag.Errorf(span, "%s", text+m.text).WithHint(m.hint)
	if !m.want.IsZero() && m.want != span {
		failure = failure.WithNote(m.want, requiredNote)
	}
	if !m.got.IsZero() && m.got != span {
		failure = failure.WithNote(m.got, "This is what is provided")
	}
	return failure
}

func (in inclusion) failf(format string, args ...any) *mismatch {
	return &mismatch{text: fmt.Sprintf(format, args...)}
}

func (in inclusion) path(path *types.Path) string { return printer.New(in.env).Path(path) }

func (in inclusion) differentShapes(got, want types.ModuleType) *mismatch {
	describe := func(m types.ModuleType) string {
		switch m := m.(type) {
		case *types.NamedModuleType:
			return "a module of the abstract type " + in.path(m.Path)
		case *types.Alias:
			return "an alias for " + in.path(m.Path)
		case *types.Functor:
			return "a functor"
		}
		return "a structure"
	}
	return in.failf("This is %s, where %s was expected.", describe(got), describe(want))
}

func (in inclusion) differentItems(got, want types.Item, reason string) *mismatch {
	got.Rec, want.Rec = min(got.Rec, types.RecFirst), min(want.Rec, types.RecFirst)
	want.Ident = got.Ident
	p := printer.New(in.env)
	failure := in.failf("The %s is provided as\n%s\nbut is required as\n%s\n%s", componentOf(got), indent(p.Item(got)), indent(p.Item(want)), reason)
	failure.got, failure.want = got.Decl.Common().Span, want.Decl.Common().Span
	return failure
}

func (in inclusion) missingItems(missing, got []types.Item) *mismatch {
	var lines []string
	for _, item := range missing[:min(len(missing), maxMissingItems)] {
		lines = append(lines, fmt.Sprintf("The %s is missing.", componentOf(item)))
	}
	if len(missing) > maxMissingItems {
		lines = append(lines, fmt.Sprintf("So are %d more items.", len(missing)-maxMissingItems))
	}
	first := componentOf(missing[0])
	failure := &mismatch{text: strings.Join(lines, "\n"), want: missing[0].Decl.Common().Span}
	if near := diag.Nearest(first.name, namesOf(got, first.kind)); near != "" {
		failure.hint = "Should " + near + " be named " + first.name + "?"
	}
	return failure.in(missing[0])
}

func namesOf(items []types.Item, k types.Namespace) (names []string) {
	for _, item := range items {
		if item.Namespace() == k && !item.Hidden {
			names = append(names, item.Ident.Name)
		}
	}
	return names
}

func indent(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n  ") }
