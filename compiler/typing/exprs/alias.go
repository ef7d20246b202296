package exprs

import (
	"caravan/compiler/ast"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/unify"
)

// writtenForm is what the source of a pattern says beyond its typed form.
type writtenForm struct {
	// annotations are innermost first.
	annotations []scopedAnnotation
	// row holds the tags of a #t pattern.
	row *types.Row
	// keepsType marks a constructor whose arguments are annotated together.
	keepsType bool
}

type scopedAnnotation struct {
	syntax ast.Type
	scope  *env.Env
}

// alias checks "q as x". The name gets the type of the values that q matches, which may be more
// general than the scrutinee's: None as x has type 'a option.
func (p *patternChecker) alias(x *ast.AliasPattern, want *types.Type) typed.Pattern {
	if p.written == nil {
		p.written = map[typed.Pattern]writtenForm{}
	}
	inner := p.value(x.Pattern, want)
	p.ctx.Enter()
	t := p.matchedType(inner)
	p.ctx.Leave()
	p.ctx.Generalize(t)
	ident := p.bind(x.Name.Text, Variable{Type: t, Span: x.Span, Attrs: x.Attrs, IsAlias: true})
	return &typed.AliasPattern{Node: node(p.Env, x.Span, inner.Base().Type), Pattern: inner, Ident: ident}
}

// matchedType returns the most general type of the values that pattern matches.
func (p *patternChecker) matchedType(pattern typed.Pattern) *types.Type {
	return p.annotatedMatchedType(pattern, p.written[pattern].annotations)
}

func (p *patternChecker) annotatedMatchedType(pattern typed.Pattern, annotations []scopedAnnotation) *types.Type {
	if len(annotations) == 0 {
		return p.rebuiltType(pattern)
	}
	outermost := annotations[len(annotations)-1]
	p.ctx.Enter()
	t, force := p.variables.Delayed(outermost.scope, outermost.syntax)
	p.leaveStructure(t)
	p.deferred = append(p.deferred, force)
	if len(unify.FreeVars(nil, t)) == 0 {
		return p.ctx.Instance(t)
	}
	inner := p.annotatedMatchedType(pattern, annotations[:len(annotations)-1])
	requirePattern(p.Env, pattern.Base().Span, p.ctx.Instance(inner), p.ctx.Instance(t))
	return t
}

// rebuiltType infers the type that pattern would have as an expression.
func (p *patternChecker) rebuiltType(pattern typed.Pattern) *types.Type {
	form := p.written[pattern]
	if form.row != nil {
		return p.ctx.NewVariant(&types.Row{Cases: form.row.Cases, More: p.ctx.NewVar(), Name: form.row.Name})
	}
	switch pattern := pattern.(type) {
	case *typed.AliasPattern:
		return p.matchedType(pattern.Pattern)
	case *typed.TuplePattern:
		elems := make([]*types.Type, len(pattern.Elems))
		for i, elem := range pattern.Elems {
			elems[i] = p.matchedType(elem)
		}
		return p.ctx.NewTuple(elems...)
	case *typed.ConstructPattern:
		if constructor := pattern.Constructor; !constructor.Private && len(constructor.Existentials) == 0 && !form.keepsType {
			args, result, _ := p.ctx.InstanceConstructor(constructor)
			for i, arg := range pattern.Args {
				p.requireMatched(arg, args[i])
			}
			return result
		}
	case *typed.VariantPattern:
		var arg *types.Type
		if pattern.Arg != nil {
			arg = p.matchedType(pattern.Arg)
		}
		return p.openVariant(pattern.Tag, arg)
	case *typed.RecordPattern:
		if !pattern.Fields[0].Field.Private {
			return p.rebuiltRecordType(pattern)
		}
	case *typed.OrPattern:
		t := p.matchedType(pattern.Left)
		p.requireMatched(pattern.Right, t)
		return t
	}
	return pattern.Base().Type
}

func (p *patternChecker) requireMatched(pattern typed.Pattern, t *types.Type) {
	requirePattern(p.Env, pattern.Base().Span, p.matchedType(pattern), t)
}

// rebuiltRecordType lets the immutable fields that pattern names change their types.
func (p *patternChecker) rebuiltRecordType(pattern *typed.RecordPattern) *types.Type {
	if len(pattern.Fields[0].Field.Record.Repr().Args) == 0 {
		return p.ctx.Instance(pattern.Fields[0].Field.Record)
	}
	record, named := p.ctx.NewVar(), pattern.Fields
	for _, field := range named[0].Field.All {
		_, t, owner := p.ctx.InstanceField(field, false)
		requirePattern(p.Env, pattern.Span, record, owner)
		var inner typed.Pattern
		if len(named) > 0 && named[0].Field.Index == field.Index {
			inner, named = named[0].Pattern, named[1:]
		}
		if inner != nil && !field.Mutable && !isPolymorphic(field) {
			p.requireMatched(inner, t)
			continue
		}
		_, kept, original := p.ctx.InstanceField(field, false)
		requirePattern(p.Env, pattern.Span, t, kept)
		requirePattern(p.Env, pattern.Span, pattern.Type, original)
	}
	return record
}
