package exprs

import (
	"strings"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

func (c *Checker) recordExpr(e *env.Env, x *ast.RecordExpr, want expectation, inline inlineUse) typed.Expr {
	result := &typed.RecordExpr{}
	if x.With != nil {
		result.With = c.check(e, x.With, expectation{typ: c.ctx.NewVar(), inline: inline})
	}
	ch, record := c.recordChoice(e, x, result.With, want)
	names := make([]*ast.LongIdent, len(x.Fields))
	for i, field := range x.Fields {
		names[i] = field.Label
	}
	chosen := ch.fields(names, x.With == nil)
	order := declarationOrder(chosen)
	values := make([]typed.Expr, len(chosen))
	for _, i := range order {
		values[i] = c.fieldValue(e, names[i], chosen[i], record, x.Fields[i].Value)
		if chosen[i].Private {
			failPrivate(e, x.Span, record)
		}
	}
	c.require(e, x.Span, c.ctx.Instance(record), want.with(c.ctx.Instance(want.typ)))

	all := chosen[0].All
	result.Fields = make([]typed.FieldValue, len(all))
	for i, field := range chosen {
		if result.Fields[field.Index].Value != nil {
			failRepeatedField(x.Span, field)
		}
		result.Fields[field.Index] = typed.FieldValue{Field: field, Value: values[i]}
	}
	switch {
	case x.With != nil:
		c.keepFields(e, x, result, all, want)
		if len(chosen) == len(all) {
			c.reporter.Warnf(diag.UselessRecordWith, x.Span, "every field is given here, so nothing is copied from the record before 'with'.")
		}
	case len(chosen) < len(all):
		diag.Failf(x.Span, "This record gives no value for %s", strings.Join(missingFields(chosen), ", "))
	}
	result.Node = node(e, x.Span, c.ctx.Instance(want.typ))
	return result
}

// recordChoice gathers what is known about the type of x, from its context or from the record that it copies.
func (c *Checker) recordChoice(e *env.Env, x *ast.RecordExpr, original typed.Expr, want expectation) (choice, *types.Type) {
	ch := choice{checker: c, scope: e, e: e, construct: "expression", use: types.Constructed, want: want}
	if !ch.expectDecl(types.RecordType) {
		ch.failKind(x.Span, "record")
	}
	var fromOriginal choice
	if original != nil {
		fromOriginal = c.recordOperandChoice(e, original, types.Constructed)
	}
	switch {
	case ch.owner != nil:
		return ch, want.typ
	case fromOriginal.owner != nil:
		c.ctx.Enter()
		record := c.ctx.NewConstr(fromOriginal.owner, c.ctx.Instances(e.FindType(fromOriginal.owner).Params)...)
		c.leaveStructure(record)
		return fromOriginal, record
	}
	return ch, c.ctx.NewVar()
}

// recordOperandChoice prepares to choose fields of x, which must be able to be a record.
func (c *Checker) recordOperandChoice(e *env.Env, x typed.Expr, use types.Use) choice {
	ch := choice{checker: c, scope: e, e: e, construct: "expression", use: use, want: expectation{typ: typeOf(x)}}
	if !ch.expectDecl(types.RecordType) {
		diag.Failf(x.Base().Span, "Only a record has fields, and this has type %s", printer.Type(e, typeOf(x)))
	}
	return ch
}

// keepFields fills in the fields that result copies. The types of the others may change.
func (c *Checker) keepFields(e *env.Env, x *ast.RecordExpr, result *typed.RecordExpr, all []*types.RecordField, want expectation) {
	original := result.With.Base()
	hasParams := len(all[0].Record.Repr().Args) > 0
	for i, field := range all {
		if !hasParams && i > 0 && !isPolymorphic(field) {
			result.Fields[i].Field, result.Fields[i].KeptType = field, field.Type
			continue
		}
		_, before, from := c.ctx.InstanceField(field, false)
		if hasParams || i == 0 {
			c.require(e, original.Span, c.ctx.Instance(original.Type), expectation{typ: from})
		}
		if result.Fields[i].Value != nil {
			continue
		}
		if hasParams {
			_, after, to := c.ctx.InstanceField(field, false)
			c.require(e, x.Span, before, expectation{typ: after})
			c.require(e, x.Span, to, want.with(c.ctx.Instance(want.typ)))
		}
		result.Fields[i] = typed.FieldValue{Field: field, KeptType: before}
	}
}

func isPolymorphic(field *types.RecordField) bool { return field.Type.Repr().Kind == types.Poly }

// fieldValue checks x as the new content of a field of record.
func (c *Checker) fieldValue(e *env.Env, name *ast.LongIdent, field *types.RecordField, record *types.Type, x ast.Expr) typed.Expr {
	polymorphic, separate := isPolymorphic(field), e.HasEquations()
	c.enterIf(polymorphic)
	c.enterIf(separate)
	c.enterIf(separate)
	univars, t, owner := c.ctx.InstanceField(field, true)
	c.leaveIf(separate, t, owner)
	if err := unify.Unify(e, c.ctx.Instance(owner), c.ctx.Instance(record)); err != nil {
		diag.Fail(fieldMismatch(e, name.Span, name.String(), err))
	}
	t = c.ctx.Instance(t)
	c.leaveIf(separate, t)
	value := c.argument(e, x, expectation{typ: t})
	if polymorphic {
		c.ctx.Leave()
		c.restrict(e, value, typeOf(value))
		c.requireGeneral(e, "field value", value, field.Type, univars)
		value.Base().Type = c.ctx.Instance(typeOf(value))
	}
	return value
}

// accessedField checks the record of x.name, and resolves the field. known says that the record's type decided it.
func (c *Checker) accessedField(e *env.Env, x ast.Expr, name *ast.LongIdent, use types.Use) (record typed.Expr, field *types.RecordField, known bool) {
	record = c.check(e, x, expectation{typ: c.ctx.NewVar(), inline: inlineAllowed})
	ch := c.recordOperandChoice(e, record, use)
	return record, fieldSpace.choose(&ch, name, nil), ch.owner != nil
}

func (c *Checker) field(e *env.Env, x *ast.FieldExpr) typed.Expr {
	record, field, _ := c.accessedField(e, x.Record, x.Label, types.Read)
	_, t, owner := c.ctx.InstanceField(field, false)
	c.requireOf(e, record, expectation{typ: owner})
	return &typed.FieldExpr{Node: node(e, x.Span, t), Record: record, Field: field}
}

func (c *Checker) setField(e *env.Env, x *ast.SetFieldExpr) typed.Expr {
	record, field, known := c.accessedField(e, x.Record, x.Label, types.Mutated)
	owner := typeOf(record)
	if !known {
		owner = c.ctx.NewVar()
	}
	value := c.fieldValue(e, x.Label, field, owner, x.Value)
	c.requireOf(e, record, expectation{typ: owner})
	switch {
	case field.Private:
		diag.Failf(x.Label.Span, "The field %s cannot be assigned: %s is a private type", x.Label, printer.Type(e, owner))
	case !field.Mutable:
		diag.Failf(x.Span, "The field %s is not declared mutable, so it cannot be assigned", x.Label)
	}
	return &typed.SetFieldExpr{Node: node(e, x.Span, c.ctx.NewConstr(types.UnitPath)), Record: record, Field: field, Value: value}
}
