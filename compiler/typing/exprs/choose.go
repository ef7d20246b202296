package exprs

import (
	"fmt"
	"slices"
	"strings"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

// A member is a constructor or a field: a name that several types may declare.
type member interface {
	*types.Constructor | *types.RecordField
	TypePath() *types.Path
}

// A namespace says how to find one sort of member.
type namespace[M member] struct {
	noun, owner string
	name        func(M) string
	inScope     func(*env.Env, *ast.LongIdent) []env.Candidate[M]
	ofType      func(*env.Env, *types.Path) []M
	use         func(*env.Env, source.Span, M, types.Use)
	unbound     func(*env.Env, *ast.LongIdent) *diag.Diagnostic
}

var constructorSpace = namespace[*types.Constructor]{
	noun: "constructor", owner: "variant",
	name:    func(c *types.Constructor) string { return c.Name },
	inScope: (*env.Env).LookupConstructors, ofType: (*env.Env).ConstructorsOf,
	use: (*env.Env).UseConstructor, unbound: (*env.Env).UnboundConstructor,
}

var fieldSpace = namespace[*types.RecordField]{
	noun: "field", owner: "record",
	name:    func(f *types.RecordField) string { return f.Name },
	inScope: (*env.Env).LookupFields, ofType: (*env.Env).FieldsOf,
	use: (*env.Env).UseField, unbound: (*env.Env).UnboundField,
}

// A choice is the context in which a member's name is resolved.
type choice struct {
	// scope resolves names, and e holds the equations that apply to the expected type.
	scope, e *env.Env
	// construct is "expression" or "pattern".
	construct string
	use       types.Use
	want      expectation
	// owner is the variant or record type that want expands to, or nil if that is not known yet.
	owner *types.Path
	// outOfScope says that the choice has been warned about for being out of scope.
	outOfScope bool
}

// expectDecl sets owner from the expected type, and reports whether that can be of one of the given kinds.
func (ch *choice) expectDecl(kinds ...types.DeclKind) bool {
	_, path, decl, unknown := unify.ConcreteDecl(ch.e, forPeeking(ch.e, ch.want.typ))
	if decl != nil && slices.Contains(kinds, decl.Kind) {
		ch.owner = path
		return true
	}
	return decl == nil && unknown
}

func (ch *choice) failKind(span source.Span, kind string) {
	diag.Fail(ch.want.why.explain(diag.Errorf(span, "This %s should not be a %s, the expected type is %s",
		ch.construct, kind, printer.Type(ch.e, ch.want.typ))))
}

// choose resolves name: by the expected type if that is known, and otherwise to the newest of the
// members that prefer ranks highest. prefer may be nil.
func (space *namespace[M]) choose(ch *choice, name *ast.LongIdent, prefer func(M) int) M {
	candidates := space.inScope(ch.scope, name)
	if ch.owner != nil {
		return space.chooseByType(ch, name, candidates)
	}
	if len(candidates) == 0 {
		diag.Fail(space.unbound(ch.scope, name))
	}
	if len(candidates) > 1 && prefer != nil {
		best := 0
		for _, candidate := range candidates {
			best = max(best, prefer(candidate.Item))
		}
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(c env.Candidate[M]) bool { return prefer(c.Item) < best })
	}
	candidates[0].Use(ch.use)
	if len(candidates) > 1 && ch.e.Reporter.Enabled(diag.AmbiguousName) {
		if owners := ownerNames(ch.e, candidates); len(owners) > 1 {
			ch.e.Reporter.Warnf(diag.AmbiguousName, name.Span,
				"%s belongs to several types: %s\nThe first one was selected. Please disambiguate if this is wrong.",
				name.Name, strings.Join(owners, " "))
		}
	}
	return candidates[0].Item
}

func (space *namespace[M]) chooseByType(ch *choice, name *ast.LongIdent, candidates []env.Candidate[M]) M {
	for i, candidate := range candidates {
		if sameDeclaration(ch.e, ch.owner, candidate.Item.TypePath()) {
			candidate.Use(ch.use)
			if i > 0 {
				warnDisambiguated(ch.e, name)
			}
			return candidate.Item
		}
	}
	if !name.IsSimple() {
		if len(candidates) == 0 {
			diag.Fail(space.unbound(ch.scope, name))
		}
		diag.Failf(name.Span, "The %s %s belongs to the %s type %s\nbut a %s was expected belonging to the %s type %s",
			space.noun, name, space.owner, strings.Join(ownerNames(ch.e, candidates), ", "),
			space.noun, space.owner, printer.New(ch.e).Path(ch.owner))
	}
	members := space.ofType(ch.e, ch.owner)
	index := slices.IndexFunc(members, func(m M) bool { return space.name(m) == name.Name })
	if index < 0 {
		diag.Fail(space.notAMember(ch, name, members))
	}
	space.use(ch.e, name.Span, members[index], ch.use)
	if !ch.owner.IsInlineRecord() && !ch.outOfScope {
		ch.outOfScope = true
		warnDisambiguated(ch.e, name)
		if ch.e.Reporter.Enabled(diag.NameOutOfScope) {
			ch.e.Reporter.Warnf(diag.NameOutOfScope, name.Span,
				"%s was selected from type %s.\nIt is not visible in the current scope, and will not\nbe selected if the type becomes unknown.",
				name.Name, printer.New(ch.e).Path(ch.owner))
		}
	}
	return members[index]
}

func (space *namespace[M]) notAMember(ch *choice, name *ast.LongIdent, members []M) *diag.Diagnostic {
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = space.name(m)
	}
	if ch.owner.IsInlineRecord() {
		return diag.Errorf(name.Span, "The field %s is not part of the record argument for the %s constructor", name, ch.owner.Name).
			WithHint(diag.DidYouMean(name.Name, names))
	}
	p := printer.New(ch.e)
	d := ch.want.why.explain(diag.Errorf(name.Span, "This %s %s is expected to have type %s", space.owner, ch.construct, p.Type(ch.want.typ)))
	d.Text += fmt.Sprintf("\nThere is no %s %s within type %s", space.noun, name, p.Path(ch.owner))
	if len(members) == 0 {
		// An extensible type does not list its constructors.
		d.Hints = space.unbound(ch.scope, name).Hints
	}
	return d.WithHint(diag.DidYouMean(name.Name, names))
}

func warnDisambiguated(e *env.Env, name *ast.LongIdent) {
	if e.Reporter.Enabled(diag.DisambiguatedName) {
		e.Reporter.Warnf(diag.DisambiguatedName, name.Span, "this use of %s relies on type-directed disambiguation.", name.Name)
	}
}

// ownerNames lists the different types that declare candidates.
func ownerNames[M member](e *env.Env, candidates []env.Candidate[M]) []string {
	var owners []*types.Path
	var names []string
	p := printer.New(e)
	for _, candidate := range candidates {
		owner := candidate.Item.TypePath()
		if !slices.ContainsFunc(owners, func(seen *types.Path) bool { return sameDeclaration(e, seen, owner) }) {
			owners, names = append(owners, owner), append(names, p.Path(owner))
		}
	}
	return names
}

// sameDeclaration reports whether two variant or record types are one, perhaps re-exported.
func sameDeclaration(e *env.Env, a, b *types.Path) bool {
	return a.Same(b) || originalDeclaration(e, a).Same(originalDeclaration(e, b))
}

func originalDeclaration(e *env.Env, path *types.Path) *types.Path {
	for {
		if decl := e.FindType(path); decl != nil && decl.Manifest != nil && decl.Manifest.Repr().Kind == types.Constr {
			path = decl.Manifest.Repr().Path
		} else if normal := e.NormalizeTypePath(path); !normal.Same(path) {
			path = normal
		} else {
			return path
		}
	}
}

// constructor resolves the constructor of the expression or pattern at span.
func (ch *choice) constructor(span source.Span, name *ast.LongIdent) *types.Constructor {
	if !ch.expectDecl(types.VariantType, types.OpenType) {
		switch name.Name {
		case "true", "false":
			ch.failKind(span, "boolean literal")
		case "[]", "::":
			ch.failKind(span, "list literal")
		case "()":
			ch.failKind(span, "unit literal")
		}
		ch.failKind(span, "constructor")
	}
	return constructorSpace.choose(ch, name, nil)
}

// fields resolves the labels of one record expression or pattern, which names every field if complete.
// A module that qualifies one label qualifies them all.
func (ch *choice) fields(names []*ast.LongIdent, complete bool) []*types.RecordField {
	var qualifier *ast.LongIdent
	if i := slices.IndexFunc(names, func(name *ast.LongIdent) bool { return !name.IsSimple() }); i >= 0 {
		qualifier = names[i].Prefix
	}
	prefer := recordRanking(names, complete)
	fields := make([]*types.RecordField, len(names))
	for i, name := range names {
		if name.IsSimple() && qualifier != nil {
			name = &ast.LongIdent{Prefix: qualifier, Name: name.Name, Span: name.Span}
		}
		fields[i] = fieldSpace.choose(ch, name, prefer)
	}
	return fields
}

// recordRanking prefers the records that have all of names, and then those that lack nothing.
func recordRanking(names []*ast.LongIdent, complete bool) func(*types.RecordField) int {
	var written map[string]bool
	var ranks map[*types.RecordField]int
	return func(field *types.RecordField) int {
		if written == nil {
			written, ranks = make(map[string]bool, len(names)), map[*types.RecordField]int{}
			for _, name := range names {
				written[name.Name] = true
			}
		}
		rank, known := ranks[field.All[0]]
		if known {
			return rank
		}
		found := 0
		for _, sibling := range field.All {
			if written[sibling.Name] {
				found++
			}
		}
		if found == len(written) {
			if rank = 1; !complete || len(names) == len(field.All) {
				rank = 2
			}
		}
		ranks[field.All[0]] = rank
		return rank
	}
}

// declarationOrder returns the positions of fields, sorted as their record declares them.
func declarationOrder(fields []*types.RecordField) []int {
	order := make([]int, len(fields))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return fields[a].Index - fields[b].Index })
	return order
}
