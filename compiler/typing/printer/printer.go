// Package printer writes types, signatures and type errors in OCaml's syntax.
package printer

import (
	"slices"
	"strconv"
	"strings"

	"caravan/compiler/ast"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/unify"
)

// maxTypeLength cuts short a type whose sharing makes its text exponential.
const maxTypeLength = 20_000

// Printer gives each variable one name in all that it prints.
type Printer struct {
	env *env.Env
	// schemes shows which variables are not generalised.
	schemes bool

	names    map[*types.Type]string
	taken    map[string]bool
	reserved map[string]bool
	next     int
	// homonyms lists the different paths that have been printed under each text.
	homonyms map[string][]*types.Path

	out strings.Builder
	// aliased holds the nodes that need "as", and whether that has been printed.
	aliased map[*types.Type]bool
}

// New returns a printer that shortens paths as e allows. The environment may be nil.
func New(e *env.Env) *Printer {
	p := &Printer{env: e, homonyms: map[string][]*types.Path{}}
	p.forgetNames()
	return p
}

func (p *Printer) forgetNames() {
	p.names, p.taken, p.reserved, p.next = map[*types.Type]string{}, map[string]bool{}, map[string]bool{}, 0
}

// Type returns the text of one type.
func Type(e *env.Env, t *types.Type) string { return New(e).Type(t) }

// Scheme is Type, but marks the variables that are not generalised.
func Scheme(e *env.Env, t *types.Type) string {
	p := New(e)
	p.schemes = true
	return p.Type(t)
}

// Type returns the text of t.
func (p *Printer) Type(t *types.Type) string {
	p.prepare(t)
	return p.text(t, aliasLevel)
}

// Expanded returns the text of t, followed by what it abbreviates, if anything.
func (p *Printer) Expanded(t *types.Type) string {
	text := p.Type(t)
	if p.env != nil {
		if expansion := p.Type(unify.Expand(p.env, t)); expansion != text {
			return text + " = " + expansion
		}
	}
	return text
}

// Path returns the text of a path, without the Stdlib prefix where that is not needed.
func (p *Printer) Path(path *types.Path) string {
	if p.env == nil {
		return path.String()
	}
	text := env.SourceName(path)
	if short, ok := strings.CutPrefix(text, "Stdlib."); ok && path.Head().Kind == types.GlobalIdent {
		first, _, _ := strings.Cut(short, ".")
		rival, _ := p.env.TypeNamed(first)
		if rival == nil {
			rival = p.env.ModuleNamed(first)
		}
		if rival == nil || env.SourceName(rival) == "Stdlib."+first {
			return strings.ReplaceAll(short, "(Stdlib.", "(")
		}
	}
	return text
}

// typePath tells apart different types that have the same name.
func (p *Printer) typePath(path *types.Path) string {
	text := p.Path(path)
	if p.env == nil || p.schemes {
		return text
	}
	if p.homonyms[text] == nil && path.Kind == types.IdentPath {
		if current, _ := p.env.TypeNamed(text); current != nil && current.Kind == types.IdentPath {
			p.homonyms[text] = []*types.Path{current}
		}
	}
	index := slices.IndexFunc(p.homonyms[text], path.Same)
	if index < 0 {
		index = len(p.homonyms[text])
		p.homonyms[text] = append(p.homonyms[text], path)
	}
	if index == 0 {
		return text
	}
	return text + "/" + strconv.Itoa(index+1)
}

// prepare reserves the names that the variables of roots have, and finds the nodes that need an alias.
func (p *Printer) prepare(roots ...*types.Type) {
	p.aliased = map[*types.Type]bool{}
	var open types.Map[bool]
	var repeated types.Set
	var visit func(*types.Type)
	visit = func(t *types.Type) {
		t = t.Repr()
		proxy := t.Proxy()
		if proxy.Kind == types.Var || proxy.Kind == types.Univar {
			p.reserved[proxy.Name] = true
		}
		if t.Kind == types.Var || t.Kind == types.Univar {
			return
		}
		// A Poly cannot take an alias, so a cycle through one is caught further on.
		if isOpen, visited := open.Get(proxy); visited && t.Kind != types.Poly {
			if isOpen || proxy != t {
				p.aliased[proxy] = false
				return
			}
			// The node is printed again, so the open rows in it occur twice.
			if !repeated.Add(t) {
				return
			}
		}
		open.Put(proxy, true)
		switch name := abbreviation(t); {
		case name != nil:
			for _, arg := range name.Args {
				visit(arg)
			}
		case t.Kind == types.Variant:
			t.Row().EachType(visit)
		case t.Kind == types.Object:
			methods, _ := t.Methods()
			for _, method := range methods {
				visit(method.Type)
			}
		default:
			t.EachChild(visit)
		}
		if t.Kind == types.Poly {
			for _, univar := range t.Univars() {
				if _, endsRow := open.Get(univar.Repr()); endsRow {
					p.aliased[univar.Repr()] = false
				}
			}
		}
		open.Put(proxy, false)
	}
	for _, root := range roots {
		visit(root)
	}
}

// abbreviation returns the name under which an object or variant is printed, or nil.
func abbreviation(t *types.Type) *types.Abbreviation {
	switch t.Kind {
	case types.Object:
		if name := t.Abbreviation(); name != nil && name.Args[0].Repr().Kind != types.Field {
			return &types.Abbreviation{Path: name.Path, Args: name.Args[1:]}
		}
	case types.Variant:
		row := t.Row()
		conjunctive := func(c types.Case) bool { return len(unify.DistinctConjuncts(c.Field.Repr())) > 1 }
		if row.Name != nil && !slices.ContainsFunc(row.Cases, conjunctive) {
			return row.Name
		}
	}
	return nil
}

func (p *Printer) nameOf(t *types.Type) string {
	if name, ok := p.names[t]; ok {
		return name
	}
	name := ""
	if (t.Kind == types.Var || t.Kind == types.Univar) && t.Name != "_" {
		name = t.Name
	}
	for n, base := 0, name; name != "" && p.taken[name]; n++ {
		name = base + strconv.Itoa(n)
	}
	for name == "" {
		if name = string(rune('a' + p.next%26)); p.next >= 26 {
			name += strconv.Itoa(p.next / 26)
		}
		if p.next++; p.taken[name] || p.reserved[name] {
			name = ""
		}
	}
	p.taken[name] = true
	if p.schemes && t.Kind == types.Var && !t.IsGeneric() {
		name = "_" + name
	}
	p.names[t] = "'" + name
	return p.names[t]
}

// precedence says which forms of type need parentheses.
type precedence uint8

const (
	aliasLevel precedence = iota
	arrowLevel
	tupleLevel
	atomLevel
)

// text prints a type that prepare has seen.
func (p *Printer) text(t *types.Type, at precedence) string {
	p.out.Reset()
	p.write(t, at)
	return p.out.String()
}

func (p *Printer) put(texts ...string) {
	for _, text := range texts {
		p.out.WriteString(text)
	}
}

func (p *Printer) parenthesize(needed bool, body func()) {
	if needed {
		p.put("(")
		defer p.put(")")
	}
	body()
}

func (p *Printer) list(list []*types.Type, separator string, at precedence) {
	for i, t := range list {
		if i > 0 {
			p.put(separator)
		}
		p.write(t, at)
	}
}

func (p *Printer) write(t *types.Type, at precedence) {
	t = t.Repr()
	proxy := t.Proxy()
	printed, aliased := p.aliased[proxy]
	switch {
	case p.out.Len() > maxTypeLength:
		p.put("...")
	case t.Kind == types.Var || t.Kind == types.Univar || printed:
		p.put(p.nameOf(proxy))
	case aliased:
		p.aliased[proxy] = true
		p.parenthesize(at > aliasLevel, func() {
			p.form(t, arrowLevel)
			p.put(" as ", p.nameOf(proxy))
		})
	default:
		p.form(t, at)
	}
}

func (p *Printer) form(t *types.Type, at precedence) {
	switch t.Kind {
	case types.Arrow:
		p.parenthesize(at > arrowLevel, func() {
			p.parameter(t.Label(), t.Param())
			p.write(t.Result(), arrowLevel)
		})
	case types.Tuple:
		p.parenthesize(at > tupleLevel, func() { p.list(t.Args, " * ", atomLevel) })
	case types.Constr:
		p.application(t.Args, p.typePath(t.Path))
	case types.Variant:
		p.variant(t)
	case types.Poly:
		p.parenthesize(at > aliasLevel && len(t.Univars()) > 0, func() {
			for _, univar := range t.Univars() {
				// A row that this quantifier binds is spelt out under each of its occurrences.
				if p.aliased[univar.Repr()] {
					p.aliased[univar.Repr()] = false
				}
			}
			if len(t.Univars()) > 0 {
				p.list(t.Univars(), " ", atomLevel)
				p.put(". ")
			}
			p.write(t.Body(), at)
		})
	case types.Package:
		p.put("(module ", p.Path(t.Path))
		for i, name := range t.ConstraintNames() {
			p.put([]string{" with", " and"}[min(i, 1)], " type ", name, " = ")
			p.write(t.Args[i], arrowLevel)
		}
		p.put(")")
	default:
		p.object(t)
	}
}

func (p *Printer) parameter(label types.Label, t *types.Type) {
	if label.Kind != ast.NoLabel {
		p.put(strings.TrimPrefix(label.String(), "~"), ":")
	}
	if label.Kind == ast.Optional && t.Is(types.OptionPath) {
		t = t.Repr().Args[0]
	}
	p.write(t, tupleLevel)
	p.put(" -> ")
}

func (p *Printer) application(args []*types.Type, name string) {
	if len(args) == 1 {
		p.write(args[0], atomLevel)
		p.put(" ")
	} else if len(args) > 1 {
		p.put("(")
		p.list(args, ", ", aliasLevel)
		p.put(") ")
	}
	p.put(name)
}

func (p *Printer) object(t *types.Type) {
	if name := abbreviation(t); name != nil {
		if t.IsOpenObject() {
			p.application(name.Args, "#"+p.Path(name.Path))
		} else {
			p.application(name.Args, p.typePath(name.Path))
		}
		return
	}
	methods, rest := t.Methods()
	p.put("<")
	separator := " "
	for _, method := range methods {
		if method.Presence.Visibility == types.Public {
			p.put(separator, method.Name, " : ")
			p.write(method.Type, aliasLevel)
			separator = "; "
		}
	}
	if rest.Kind != types.Nil {
		p.put(separator, "..")
	}
	p.put(" >")
}

func (p *Printer) variant(t *types.Type) {
	row, name := t.Row(), abbreviation(t)
	if name != nil && row.IsStatic() {
		p.application(name.Args, p.typePath(name.Path))
		return
	}
	switch {
	case !row.Closed:
		p.put("[>")
	case row.IsStatic():
		p.put("[")
	default:
		p.put("[<")
	}
	var present []string
	separator := " "
	for _, c := range row.Cases {
		field := c.Field.Repr()
		if field.Kind == types.Present {
			present = append(present, "`"+c.Tag)
		}
		if field.Kind == types.Absent || name != nil {
			continue
		}
		p.put(separator, "`", c.Tag)
		separator = " | "
		args := unify.DistinctConjuncts(field)
		if field.Arg != nil {
			args = []*types.Type{field.Arg}
		}
		if len(args) > 0 {
			if p.put(" of "); field.Constant {
				p.put("& ")
			}
			p.list(args, " & ", aliasLevel)
		}
	}
	if name != nil {
		p.put(" ")
		p.application(name.Args, p.typePath(name.Path))
	}
	if row.Closed && !row.IsStatic() && len(present) > 0 {
		p.put(" > ", strings.Join(present, " "))
	}
	p.put(" ]")
}
