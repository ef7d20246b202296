package exprs

import (
	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

// SelfName is the value under which a class body binds self, whatever the source calls it.
const SelfName = "*self*"

// classIdentifier returns the use of a name that a class body binds.
func classIdentifier(n typed.Node, path *types.Path, value *types.Value) typed.Expr {
	switch value.Kind {
	case types.InstanceVariable:
		return &typed.InstanceVarExpr{Node: n, Class: value.Class, Var: path.Ident}
	case types.SelfValue:
		path = value.Class.Self.Path()
	case types.UnavailableValue:
		diag.Failf(n.Span, "%s is not available yet in the initial value of an instance variable", path.Name)
	}
	return &typed.IdentExpr{Node: n, Path: path, Value: value}
}

func (c *Checker) send(e *env.Env, x *ast.SendExpr) typed.Expr {
	result := &typed.SendExpr{Object: c.Infer(e, x.Object), Method: x.Method.Text}
	var method *types.Type
	if ident, ok := result.Object.(*typed.IdentExpr); ok && ident.Value.Class != nil {
		result.Class = ident.Value.Class
		if ident.Value.Kind == types.AncestorValue {
			result.Ancestor = ident.Path.Ident
		}
		method = c.ownMethod(e, x, result.Class, result.Ancestor)
	} else {
		method = publicMethod(e, x, typeOf(result.Object))
	}
	var t *types.Type
	switch method = method.Repr(); {
	case method.Kind != types.Poly:
		t = c.ctx.NewVar()
		c.require(e, x.Span, c.ctx.Instance(method), expectation{typ: c.ctx.NewPoly(t)})
	case len(method.Univars()) == 0:
		t = c.ctx.Instance(method.Body())
	default:
		_, t = c.ctx.InstancePoly(method, false, false)
	}
	result.Node = node(e, x.Span, t)
	return result
}

// ownMethod returns the type of a method of self, or of ancestor if that is not nil.
func (c *Checker) ownMethod(e *env.Env, x *ast.SendExpr, class *types.ClassScope, ancestor *types.Ident) *types.Type {
	signature := class.Sig
	if ancestor != nil {
		signature = class.Ancestors[ancestor]
	}
	method, declared := signature.Methods[x.Method.Text]
	if declared && (ancestor == nil || !method.Virtual) {
		return method.Type
	}
	if ancestor != nil || class.Sealed {
		diag.Fail(diag.Errorf(x.Object.Loc(), "There is no method %s to call here", x.Method.Text).
			WithHint(diag.DidYouMean(x.Method.Text, signature.MethodNames())))
	}
	c.reporter.Warnf(diag.UndeclaredVirtualMethod, x.Span, "this call implies a virtual method %s, which the class does not declare.", x.Method.Text)
	return c.Classes.DeclareMethod(e, class, x.Method)
}

func publicMethod(e *env.Env, x *ast.SendExpr, object *types.Type) *types.Type {
	method, err := unify.FilterMethod(e, x.Method.Text, object)
	switch span := x.Object.Loc(); {
	case err == nil:
	case err.Mismatch != nil:
		diag.Fail(printer.Mismatch(e, span, err.Mismatch, "This expression has type", expectedExpression))
	case err.NotObject:
		diag.Failf(span, "Only an object has methods, and this has type %s", printer.Type(e, object))
	default:
		methods, _ := unify.Expand(e, object).Methods()
		var names []string
		for _, m := range methods {
			names = append(names, m.Name)
		}
		diag.Fail(diag.Errorf(span, "An object of type %s\nhas no method %s", printer.Type(e, object), x.Method.Text).
			WithHint(diag.DidYouMean(x.Method.Text, names)))
	}
	return method
}

func (c *Checker) newObject(e *env.Env, x *ast.NewExpr) typed.Expr {
	path, decl := e.LookupClass(x.Class)
	if decl.New == nil {
		diag.Failf(x.Span, "The class %s is virtual, so it has no instances", x.Class)
	}
	return &typed.NewExpr{Node: node(e, x.Span, c.ctx.Instance(decl.New)), Class: path, Decl: decl}
}

func (c *Checker) object(e *env.Env, x *ast.ObjectExpr) typed.Expr {
	body, t := c.Classes.CheckObject(e, x)
	return &typed.ObjectExpr{Node: node(e, x.Span, t), Body: body}
}

func (c *Checker) setInstanceVar(e *env.Env, x *ast.SetInstanceVarExpr) typed.Expr {
	target := c.identifier(e, ast.NewLongIdent(x.Name.Span, x.Name.Text), x.Name.Span, inlineAllowed)
	variable, ok := target.(*typed.InstanceVarExpr)
	if !ok {
		d := diag.Errorf(x.Span, "<- assigns a record field, an array element or an instance variable, and %s is none of these", x.Name.Text)
		if isReference(unify.Expand(e, typeOf(target))) {
			d = d.WithHint("A reference is assigned with :=.")
		}
		diag.Fail(d)
	}
	if _, value := e.ValueNamed(x.Name.Text); !value.Mutable {
		diag.Failf(x.Span, "The instance variable %s is not declared mutable, so it cannot be assigned", x.Name.Text)
	}
	return &typed.SetInstanceVarExpr{
		Node: node(e, x.Span, c.ctx.NewConstr(types.UnitPath)), Class: variable.Class, Var: variable.Var,
		Value: c.Expect(e, x.Value, variable.Type),
	}
}

func (c *Checker) override(e *env.Env, x *ast.OverrideExpr) typed.Expr {
	_, self := e.ValueNamed(SelfName)
	if self == nil || self.Kind != types.SelfValue {
		diag.Failf(x.Span, "{< ... >} copies self, so it can only be used in a method")
	}
	result := &typed.OverrideExpr{Node: node(e, x.Span, c.ctx.Instance(self.Type)), Class: self.Class}
	seen := map[string]bool{}
	for _, field := range x.Fields {
		name := field.Name.Text
		variable, declared := self.Class.Sig.Vars[name]
		if seen[name] {
			diag.Failf(x.Span, "The instance variable %s is given a value twice", name)
		} else if !declared || self.Class.Vars[name] == nil {
			diag.Fail(diag.Errorf(x.Span, "This object has no instance variable %s", name).WithHint(diag.DidYouMean(name, self.Class.Sig.VarNames())))
		}
		seen[name] = true
		value := c.Expect(e, field.Value, c.ctx.Instance(variable.Type))
		result.Fields = append(result.Fields, typed.OverrideField{Var: self.Class.Vars[name], Value: value})
	}
	return result
}
