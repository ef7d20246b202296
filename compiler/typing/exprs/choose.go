package exprs

import (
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
	Common() *types.Info
}

// A namespace says how to find one sort of member.
type namespace[M member] struct {
	noun    string
	name    func(M) string
	each    func(*env.Env, *ast.LongIdent, func(env.Candidate[M]) bool)
	inScope func(*env.Env, *ast.LongIdent, *types.Path) (env.Candidate[M], bool)
	ofType  func(*env.Env, *types.Path) []M
	use     func(*env.Env, source.Span, M, types.Use)
	unbound func(*env.Env, *ast.LongIdent) *diag.Diagnostic
}

var constructorSpace = namespace[*types.Constructor]{
	noun: "constructor",
	name: func(c *types.Constructor) string { return c.Name },
	each: (*env.Env).EachConstructor, inScope: (*env.Env).ConstructorOfType, ofType: (*env.Env).ConstructorsOf,
	use: (*env.Env).UseConstructor, unbound: (*env.Env).UnboundConstructor,
}

var fieldSpace = namespace[*types.RecordField]{
	noun: "field",
	name: func(f *types.RecordField) string { return f.Name },
	each: (*env.Env).EachField, inScope: (*env.Env).FieldOfType, ofType: (*env.Env).FieldsOf,
	use: (*env.Env).UseField, unbound: (*env.Env).UnboundField,
}

// A choice is the context in which a member's name is resolved.
type choice struct {
	checker *Checker
	// scope resolves names, and e holds the equations that apply to the expected type.
	scope, e *env.Env
	// construct is "expression" or "pattern".
	construct string
	use       types.Use
	want      expectation
	// owner is the variant or record type that want expands to, or nil if that is not known yet.
	owner *types.Path
	// fitting is the newest record type that has exactly the labels being resolved, or nil if that is not known.
	fitting *types.Path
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
	diag.Fail(ch.want.why.explain(diag.Errorf(span, "This %s is a %s, but it should have type %s",
		ch.construct, kind, printer.Type(ch.e, ch.want.typ))))
}

// The ranks of a candidate that no type selects.
const (
	misfit = iota
	looseFit
	exactFit
)

// candidates returns what name may mean, newest first.
func (space *namespace[M]) candidates(ch *choice, name *ast.LongIdent) (found []env.Candidate[M]) {
	space.each(ch.scope, name, func(c env.Candidate[M]) bool {
		found = append(found, c)
		return true
	})
	if len(found) == 0 {
		diag.Fail(space.unbound(ch.scope, name))
	}
	return found
}

// choose resolves name: by the expected type if that is known, and otherwise to the newest of the
// members that rank highest. rank may be nil.
func (space *namespace[M]) choose(ch *choice, name *ast.LongIdent, rank func(M) int) M {
	if ch.owner != nil {
		return space.chooseByType(ch, name)
	}
	if ch.checker.doubt != noDoubt {
		rivals := 0
		space.each(ch.scope, name, func(env.Candidate[M]) bool { rivals++; return rivals < 2 })
		ch.checker.noteGuess(rivals != 1)
	}
	best, bestRank := space.best(ch, name, rank)
	if best.Item == nil {
		diag.Fail(space.unbound(ch.scope, name))
	}
	best.Use(ch.use)
	if ch.e.Reporter.Enabled(diag.AmbiguousName) {
		rivals := slices.DeleteFunc(space.candidates(ch, name), func(c env.Candidate[M]) bool { return rank != nil && rank(c.Item) < bestRank })
		if owners := ownerNames(ch.e, rivals); len(owners) > 1 {
			ch.e.Reporter.Warnf(diag.AmbiguousName, name.Span, "%s is declared by the types %s; the first was chosen.",
				name.Name, strings.Join(owners, ", "))
		}
	}
	return best.Item
}

func (space *namespace[M]) chooseByType(ch *choice, name *ast.LongIdent) M {
	found, isNewest := space.inScope(ch.scope, name, ch.owner)
	if found.Item == nil {
		return space.chooseOutOfScope(ch, name)
	}
	found.Use(ch.use)
	if !isNewest {
		warnDisambiguated(ch.e, name)
	}
	return found.Item
}

// best returns the newest of the meanings of name that rank highest, and that rank.
func (space *namespace[M]) best(ch *choice, name *ast.LongIdent, rank func(M) int) (best env.Candidate[M], bestRank int) {
	if ch.fitting != nil {
		if best, _ = space.inScope(ch.scope, name, ch.fitting); best.Item != nil {
			return best, exactFit
		}
	}
	bestRank = misfit - 1
	space.each(ch.scope, name, func(c env.Candidate[M]) bool {
		fit := exactFit
		if rank != nil {
			fit = rank(c.Item)
		}
		if fit > bestRank {
			best, bestRank = c, fit
		}
		return fit != exactFit
	})
	return best, bestRank
}

// chooseOutOfScope finds name among the members of the expected type itself.
func (space *namespace[M]) chooseOutOfScope(ch *choice, name *ast.LongIdent) M {
	if !name.IsSimple() {
		diag.Failf(name.Span, "The %s %s belongs to type %s,\nbut a %s of type %s is expected here", space.noun, name,
			strings.Join(ownerNames(ch.e, space.candidates(ch, name)), " or "), space.noun, printer.New(ch.e).Path(ch.owner))
	}
	members := space.ofType(ch.e, ch.owner)
	index := space.position(ch.checker, members, name.Name)
	if index < 0 {
		diag.Fail(space.notAMember(ch, name, members))
	}
	space.use(ch.e, name.Span, members[index], ch.use)
	if !ch.owner.IsInlineRecord() && !ch.outOfScope {
		ch.outOfScope = true
		warnDisambiguated(ch.e, name)
		if ch.e.Reporter.Enabled(diag.NameOutOfScope) {
			ch.e.Reporter.Warnf(diag.NameOutOfScope, name.Span, "%s is not in scope; it was found only because the type %s is known here.",
				name.Name, printer.New(ch.e).Path(ch.owner))
		}
	}
	return members[index]
}

// position returns the index of name among the members of one type, or -1.
func (space *namespace[M]) position(c *Checker, members []M, name string) int {
	const scanLimit = 32
	if len(members) <= scanLimit {
		return slices.IndexFunc(members, func(m M) bool { return space.name(m) == name })
	}
	positions := c.memberPositions[members[0].Common()]
	if positions == nil {
		positions = make(map[string]int, len(members))
		for i, m := range members {
			positions[space.name(m)] = i
		}
		c.memberPositions[members[0].Common()] = positions
	}
	if i, ok := positions[name]; ok {
		return i
	}
	return -1
}

func (space *namespace[M]) notAMember(ch *choice, name *ast.LongIdent, members []M) *diag.Diagnostic {
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = space.name(m)
	}
	if ch.owner.IsInlineRecord() {
		return diag.Errorf(name.Span, "There is no field %s in the record of the constructor %s", name, ch.owner.Name).
			WithHint(diag.DidYouMean(name.Name, names))
	}
	p := printer.New(ch.e)
	d := ch.want.why.explain(diag.Errorf(name.Span, "The type here is %s, which has no %s %s", p.Type(ch.want.typ), space.noun, name))
	if len(members) == 0 {
		// An extensible type does not list its constructors.
		d.Hints = space.unbound(ch.scope, name).Hints
	}
	return d.WithHint(diag.DidYouMean(name.Name, names))
}

func warnDisambiguated(e *env.Env, name *ast.LongIdent) {
	if e.Reporter.Enabled(diag.DisambiguatedName) {
		e.Reporter.Warnf(diag.DisambiguatedName, name.Span, "%s was chosen by its type, not by scope.", name.Name)
	}
}

// ownerNames lists the different types that declare candidates.
func ownerNames[M member](e *env.Env, candidates []env.Candidate[M]) []string {
	var owners []*types.Path
	var names []string
	p := printer.New(e)
	for _, candidate := range candidates {
		owner := candidate.Item.TypePath()
		if !slices.ContainsFunc(owners, func(seen *types.Path) bool { return e.SameType(seen, owner) }) {
			owners, names = append(owners, owner), append(names, p.Path(owner))
		}
	}
	return names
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
	constructor := constructorSpace.choose(ch, name, nil)
	ch.checker.noteGuess(constructor.Generalized)
	return constructor
}

// fields resolves the labels of one record expression or pattern, which names every field if complete.
// A module that qualifies one label qualifies them all.
func (ch *choice) fields(names []*ast.LongIdent, complete bool) []*types.RecordField {
	var qualifier *ast.LongIdent
	if i := slices.IndexFunc(names, func(name *ast.LongIdent) bool { return !name.IsSimple() }); i >= 0 {
		qualifier = names[i].Prefix
	}
	rank := recordRanking(names, complete)
	if ch.owner == nil && qualifier == nil {
		ch.fitting = ch.nearbyFit(names, rank)
	}
	fields := make([]*types.RecordField, len(names))
	for i, name := range names {
		if name.IsSimple() && qualifier != nil {
			name = &ast.LongIdent{Prefix: qualifier, Name: name.Name, Span: name.Span}
		}
		fields[i] = fieldSpace.choose(ch, name, rank)
	}
	return fields
}

// nearbyFit looks for an exact fit among the first few meanings of each label. A rare label thus spares a long
// search through the records that share a common one.
func (ch *choice) nearbyFit(names []*ast.LongIdent, rank func(*types.RecordField) int) (fitting *types.Path) {
	const scanLimit = 8
	for i := 0; i < len(names) && fitting == nil; i++ {
		scanned := 0
		ch.scope.EachField(names[i], func(c env.Candidate[*types.RecordField]) bool {
			if scanned++; rank(c.Item) == exactFit {
				fitting = c.Item.TypePath()
			}
			return fitting == nil && scanned < scanLimit
		})
	}
	return fitting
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
			if rank = looseFit; !complete || len(names) == len(field.All) {
				rank = exactFit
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
