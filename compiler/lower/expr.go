package lower

import (
	"fmt"

	"caravan/compiler/ir"
	"caravan/compiler/lower/emit"
	"caravan/compiler/typed"
	"caravan/compiler/types"
)

// bindPrefix lowers the bindings and statements that e starts with, and returns the expression that gives its value.
func (l *lowerer) bindPrefix(e typed.Expr) typed.Expr {
	for {
		switch prefix := e.(type) {
		case *typed.SequenceExpr:
			l.effect(prefix.First)
			e = prefix.Second
		case *typed.LetExpr:
			l.let(prefix.Rec, prefix.Bindings, inExpression)
			e = prefix.Body
		case *typed.LetModuleExpr:
			if !prefix.Absent {
				l.locally(func() { l.bindModule(prefix.Ident, prefix.Module) })
			}
			e = prefix.Body
		case *typed.LetExceptionExpr:
			l.locally(func() { l.defineExtension(prefix.Constructor, prefix.Env, inExpression) })
			e = prefix.Body
		case *typed.OpenExpr:
			l.locally(func() { l.include(prefix.Open) })
			e = prefix.Body
		default:
			return e
		}
	}
}

// into lowers e and sends its value to d, which ends the block.
func (l *lowerer) into(e typed.Expr, d destination) {
	e = l.bindPrefix(e)
	if d.modCons && l.intoModCons(e, d) {
		return
	}
	switch e := e.(type) {
	case *typed.IfExpr:
		l.conditional(e, d)
	case *typed.MatchExpr:
		l.match(e, d)
	case *typed.TryExpr:
		l.try(e, d)
	case *typed.TupleExpr:
		if d.form == toParts {
			l.f.Goto(d.label, l.rightToLeft(e.Elems)...)
		} else {
			l.deliver(l.evaluate(e), d)
		}
	case *typed.ApplyExpr:
		if call := flattenCall(e); !l.logical(call, d) {
			declined := d.modCons && call.attributes.Tailcall == typed.Never
			l.deliver(l.apply(call, d.isTail() && !declined), d)
		}
	default:
		l.deliver(l.evaluate(e), d)
	}
}

// evaluate lowers e and returns its value. If e never returns, the function is no longer Live.
func (l *lowerer) evaluate(e typed.Expr) ir.Var {
	f := l.f
	switch e := l.bindPrefix(e).(type) {
	case *typed.IdentExpr:
		return l.identifier(e)
	case *typed.ConstantExpr:
		return l.constant(e.Value)
	case *typed.ApplyExpr:
		call := flattenCall(e)
		if isShortCircuit(call.primitiveName()) {
			return l.joined(e)
		}
		return l.apply(call, false)
	case *typed.FunctionExpr:
		return l.anonymousFunction(e)
	case *typed.IfExpr, *typed.MatchExpr, *typed.TryExpr:
		return l.joined(e)
	case *typed.TupleExpr, *typed.ConstructExpr, *typed.VariantExpr, *typed.RecordExpr:
		return l.construct(e, nil)
	case *typed.FieldExpr:
		return l.readField(l.value(e.Record), e.Field, kindOf(e))
	case *typed.SetFieldExpr:
		v := l.value(e.Value)
		l.writeField(l.value(e.Record), e.Field, v, kindOf(e.Value))
	case *typed.ArrayExpr:
		return l.array(e)
	case *typed.LazyExpr:
		return l.lazy(e)
	case *typed.WhileExpr:
		l.while(e)
	case *typed.ForExpr:
		l.count(e)
	case *typed.AssertExpr:
		l.assert(e)
	case *typed.UnreachableExpr:
		f.Unreachable()
	case *typed.PackExpr:
		var packed ir.Var
		l.locally(func() { packed = l.moduleValue(e.Module) })
		return packed
	case *typed.ExtensionConstructorExpr:
		return l.Extension(e.Path, e.Env)
	case *typed.SendExpr, *typed.NewExpr, *typed.InstanceVarExpr, *typed.SetInstanceVarExpr, *typed.OverrideExpr, *typed.ObjectExpr:
		return l.objectExpr(e)
	default:
		panic(fmt.Sprintf("lower: unknown expression %T", e))
	}
	return f.Int(0)
}

func (l *lowerer) identifier(e *typed.IdentExpr) ir.Var {
	if e.Value.Kind == types.PrimitiveValue {
		l.mentionExternal(e)
		return l.primitiveValue(e.Value.Primitive, &e.Node)
	}
	if operation, ok := l.operationNamed(e); ok {
		l.f.Span = e.Span
		return l.operationValue(operation)
	}
	if v := l.tableFunction(e); v != ir.NoVar {
		return v
	}
	return l.storedValue(e)
}

// storedValue returns the value of a name that is not an external.
func (l *lowerer) storedValue(e *typed.IdentExpr) ir.Var {
	if e.Value.Kind == types.SelfValue {
		return l.variable(e.Value.Class.Self)
	}
	if e.Path.Kind == types.IdentPath {
		return l.variable(e.Path.Ident)
	}
	return l.component(e.Env.NormalizePrefix(e.Path), types.ValueNames, e.Env, kindOf(e))
}

func (l *lowerer) variable(id *types.Ident) ir.Var { return l.f.Use(l.refOf(id)) }

func (l *lowerer) refOf(id *types.Ident) emit.Ref {
	ref, bound := l.values[id]
	if !bound {
		panic("lower: " + id.Name + " is not bound")
	}
	return ref
}

func (l *lowerer) constant(c typed.Constant) ir.Var {
	f := l.f
	switch c.Kind {
	case typed.StringConstant:
		return f.String(c.String)
	case typed.FloatConstant:
		return f.Box(ir.BoxedFloat, f.Float(c.Float))
	case typed.Int32Constant:
		return f.Box(ir.BoxedInt32, f.Word(c.Int))
	case typed.Int64Constant:
		return f.Box(ir.BoxedInt64, f.Word(c.Int))
	case typed.NativeintConstant:
		return f.Box(ir.BoxedNativeint, f.Word(c.Int))
	}
	return f.Int(c.Int)
}

func (l *lowerer) conditional(e *typed.IfExpr, d destination) {
	var yes, no emit.Label
	l.branch(e.Cond, &yes, &no)
	l.enter(&yes)
	l.into(e.Then, d)
	if l.enter(&no); e.Else == nil {
		l.deliver(l.f.Int(0), d)
	} else {
		l.into(e.Else, d)
	}
}

// logical lowers &&, || and a negated condition as branches, and reports whether c is one of those.
func (l *lowerer) logical(c call, d destination) bool {
	name := c.primitiveName()
	if name == "%boolnot" && d.form == toBranch {
		l.branch(c.args[0].Value, d.otherwise, d.label)
		return true
	}
	if !isShortCircuit(name) {
		return false
	}
	var undecided, decided emit.Label
	if name == "%sequand" {
		l.branch(c.args[0].Value, &undecided, &decided)
	} else {
		l.branch(c.args[0].Value, &decided, &undecided)
	}
	if l.reach(&decided) {
		l.deliver(l.f.Bool(name == "%sequor"), d)
	}
	l.enter(&undecided)
	l.into(c.args[1].Value, d)
	return true
}

func (l *lowerer) while(e *typed.WhileExpr) {
	f := l.f
	var body, exit emit.Label
	header := f.NewBlock()
	f.Jump(header)
	f.Block = header
	l.branch(e.Cond, &body, &exit)
	l.enter(&body)
	l.effect(e.Body)
	f.Span = e.Span
	f.Poll()
	f.Jump(header)
	f.Place(&exit)
}

// count lowers a for loop. It tests the index before stepping it, so that a bound of max_int does not overflow.
func (l *lowerer) count(e *typed.ForExpr) {
	f := l.f
	inRange, step := ir.Le, int64(1)
	if e.Down {
		inRange, step = ir.Ge, -1
	}
	from := l.value(e.From)
	to := l.value(e.To)
	var exit emit.Label
	f.Require(f.Compare(inRange, from, to), &exit)
	header := f.NewBlock(ir.Int)
	f.Jump(header, from)

	f.Block = header
	index := header.Params[0]
	l.bind(e.Index, index, inExpression)
	l.effect(e.Body)
	f.Require(f.Compare(ir.Ne, index, to), &exit)
	f.Span = e.Span
	f.Poll()
	f.Jump(header, f.Op(ir.OpAdd, ir.Int, index, f.Int(step)))
	f.Place(&exit)
}

func (l *lowerer) assert(e *typed.AssertExpr) {
	if literal, ok := e.Cond.(*typed.ConstructExpr); l.NoAssert && (!ok || literal.Constructor.Tag != 0) {
		return
	}
	var holds, fails emit.Label
	l.branch(e.Cond, &holds, &fails)
	if l.reach(&fails) {
		l.f.Span = e.Span
		l.f.ThrowAt("Assert_failure")
	}
	l.f.Place(&holds)
}
