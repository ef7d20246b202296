package exprs

import (
	"strings"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/unify"
)

func (p *patternChecker) record(x *ast.RecordPattern, want *types.Type) typed.Pattern {
	ch := p.choice(want)
	if !ch.expectDecl(types.RecordType) {
		ch.failKind(x.Span, "record")
	}
	record := p.ctx.NewVar()
	if ch.owner != nil {
		record = p.ctx.GenericInstance(want)
	}
	names := make([]*ast.LongIdent, len(x.Fields))
	for i, field := range x.Fields {
		names[i] = field.Label
	}
	chosen := ch.fields(names, false)
	fields := make([]typed.FieldPattern, len(chosen))
	for i, at := range declarationOrder(chosen) {
		field := chosen[at]
		inner := p.value(x.Fields[at].Pattern, p.fieldType(names[at].Span, field, record, false))
		if i > 0 && fields[i-1].Field.Index == field.Index {
			failRepeatedField(x.Span, field)
		}
		fields[i] = typed.FieldPattern{Field: field, Pattern: inner}
	}
	if !x.Open && len(fields) < len(chosen[0].All) && p.reporter.Enabled(diag.MissingRecordFieldPattern) {
		p.reporter.Warnf(diag.MissingRecordFieldPattern, x.Span,
			"this record pattern leaves out %s.\nEnd it with '; _' if that is meant.",
			strings.Join(missingFields(chosen), ", "))
	}
	result := &typed.RecordPattern{Node: p.node(x.Span, record), Fields: fields}
	requirePattern(p.Env, x.Span, result.Type, p.ctx.Instance(want))
	return result
}

// fieldType requires field to belong to record, and returns its type with generic structure.
func (p *patternChecker) fieldType(span source.Span, field *types.RecordField, record *types.Type, withEquations bool) *types.Type {
	p.ctx.Enter()
	_, t, owner := p.ctx.InstanceField(field, false)
	if withEquations {
		p.refine(span, owner, p.ctx.Instance(record), true)
	} else if err := unify.Unify(p.Env, owner, p.ctx.Instance(record)); err != nil {
		diag.Fail(fieldMismatch(p.Env, span, field.Name, err))
	}
	p.leaveStructure(owner, t)
	return t
}

func failRepeatedField(span source.Span, field *types.RecordField) {
	diag.Failf(span, "The field %s appears twice in this record", field.Name)
}

// missingFields names the fields of a record that are not among given.
func missingFields(given []*types.RecordField) []string {
	all := given[0].All
	present := make([]bool, len(all))
	for _, field := range given {
		present[field.Index] = true
	}
	var names []string
	for i, field := range all {
		if !present[i] {
			names = append(names, field.Name)
		}
	}
	return names
}
