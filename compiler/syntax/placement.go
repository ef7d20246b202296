package syntax

import (
	"strings"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
)

// attach gives node its attributes, and notes it for checkPlacement.
func (p *parser) attach(node ast.Syntax, attrs ast.Attributes) {
	node.Base().Attrs = attrs
	if attrs != nil && p.payloadDepth == 0 {
		p.annotated = append(p.annotated, node)
	}
}

// checkPlacement gives warning 53 for each built-in attribute that has no effect where it stands.
func (p *parser) checkPlacement() {
	reporter := p.lexed.reporter
	defer reporter.Restore(reporter.State)
	for _, node := range p.annotated {
		attrs := node.Attributes()
		if item, ok := node.(*ast.AttributeItem); ok {
			if spec, isString := item.Attribute.Payload.StringLiteral(); isString && item.Attribute.Is("warning") {
				_ = reporter.State.ParseWarnings(spec) // the type checker reports a bad one
			}
			if item.Span.End <= p.preambleEnd {
				continue
			}
			attrs = ast.Attributes{item.Attribute}
		}
		for _, attr := range attrs {
			if fits, home := placement(attr, node); !fits {
				reporter.Warnf(diag.MisplacedAttribute, attr.Name.Span, "the attribute %q has no effect here. It belongs on %s.", attr.Name.Text, home)
			}
		}
	}
}

// placement reports whether attr can have an effect on node, and says where it can.
// Whether an expression is a function or is called is left to the type checker.
func placement(attr *ast.Attribute, node ast.Syntax) (fits bool, home string) {
	isValue := is[ast.Expr](node) || is[*ast.ValueBinding](node) || is[*ast.FunctionCases](node)
	value, _ := node.(*ast.ValueDecl)
	isExternal := value != nil && value.Primitive != nil
	switch strings.TrimPrefix(attr.Name.Text, "ocaml.") {
	case "inline":
		return isValue || isFunctor(node), "a function or a functor"
	case "specialise", "tail_mod_cons", "poll":
		return isValue, "a function"
	case "inlined", "unrolled":
		return isValue || is[ast.ModuleExpr](node) && !is[*ast.StructModule](node), "the function or functor of a call"
	case "specialised", "tailcall":
		return isValue, "the function of a call"
	case "noalloc":
		return isExternal, "an external"
	case "unboxed":
		return isExternal || is[ast.Type](node) || is[*ast.TypeDecl](node), "a type declaration, an external or a part of its type"
	case "untagged":
		return isExternal || is[ast.Type](node), "an external or a part of its type"
	case "boxed", "immediate", "immediate64":
		return is[*ast.TypeDecl](node), "a type declaration"
	case "deprecated_mutable":
		return is[*ast.LabelDecl](node), "a record's field"
	case "warn_on_literal_pattern":
		return isConstructor(node), "the declaration of a constructor"
	case "alert":
		if _, isSetting := attr.Payload.StringLiteral(); isSetting {
			return true, ""
		}
		fallthrough
	case "deprecated":
		return takesAlerts(node), "a declaration other than a let, on the name that a let binds, or at the top of the file"
	}
	return true, ""
}

func is[T ast.Syntax](node ast.Syntax) bool {
	_, ok := node.(T)
	return ok
}

func isFunctor(node ast.Syntax) bool {
	switch node := node.(type) {
	case *ast.ModuleBinding:
		return isFunctor(node.Module)
	case *ast.ConstraintModule:
		return isFunctor(node.Module)
	}
	return is[*ast.FunctorModule](node)
}

func isConstructor(node ast.Syntax) bool {
	return is[*ast.ConstructorDecl](node) || is[*ast.ExtensionConstructor](node)
}

func takesAlerts(node ast.Syntax) bool {
	switch node.(type) {
	case ast.Pattern, *ast.ValueDecl, *ast.TypeDecl, *ast.LabelDecl, *ast.ModuleBinding, *ast.ModuleDecl, *ast.ModuleSubstItem,
		*ast.ModuleTypeDecl, *ast.ModuleTypeSubstItem, *ast.ClassDecl, *ast.ClassDescription, *ast.ValField:
		return true
	}
	return isConstructor(node)
}
