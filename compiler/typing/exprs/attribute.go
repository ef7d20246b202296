package exprs

import (
	"slices"
	"strconv"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/typed"
)

// FunctionAttributes reads the attributes of a function or functor, and of its binding.
func FunctionAttributes(r *diag.Reporter, lists ...ast.Attributes) typed.FunctionAttributes {
	var result typed.FunctionAttributes
	for _, attrs := range lists {
		addFunctionAttributes(r, &result, attrs)
	}
	return result
}

func addFunctionAttributes(r *diag.Reporter, to *typed.FunctionAttributes, attrs ast.Attributes) {
	for _, attr := range attrs {
		switch {
		case attr.Is("inline"):
			readRequest(r, &to.Inline, attr, inlineWords)
		case attr.Is("specialise"):
			readRequest(r, &to.Specialise, attr, specialiseWords)
		case attr.Is("local"):
			readRequest(r, &to.Local, attr, localWords)
		case attr.Is("tail_mod_cons"):
			to.TailModCons, to.Warnings = true, r.State
		case attr.Is("poll"):
			if to.PollError = payloadWord(attr) == "error"; !to.PollError {
				warnPayload(r, attr, "It takes error.")
			}
		}
	}
}

var (
	functionAttributeNames = []string{"inline", "specialise", "tail_mod_cons", "poll"}
	callAttributeNames     = []string{"inlined", "specialised", "tailcall", "unrolled"}
)

// applyAttributes gives attrs to x if it is a function, and warns of those that can have no effect on it.
func (c *Checker) applyAttributes(x typed.Expr, attrs ast.Attributes, isCallee bool) {
	function, isFunction := x.(*typed.FunctionExpr)
	if isFunction {
		addFunctionAttributes(c.reporter, &function.Attributes, attrs)
	}
	for _, attr := range attrs {
		var place string
		switch {
		case !isFunction && primitiveName(x) == "" && slices.ContainsFunc(functionAttributeNames, attr.Is):
			place = "a function written with fun or with parameters"
		case !isCallee && slices.ContainsFunc(callAttributeNames, attr.Is):
			place = "the function of a call, as in (f [@" + attr.Name.Text + "]) x"
		default:
			continue
		}
		c.reporter.Warnf(diag.MisplacedAttribute, attr.Name.Span, "the attribute %q has no effect here. It belongs on %s.", attr.Name.Text, place)
	}
}

// CallAttributes reads the attributes on the callee of a function or functor application.
func CallAttributes(r *diag.Reporter, attrs ast.Attributes) typed.CallAttributes {
	var result typed.CallAttributes
	for _, attr := range attrs {
		switch {
		case attr.Is("inlined"):
			readRequest(r, &result.Inlined, attr, inlineWords)
		case attr.Is("specialised"):
			readRequest(r, &result.Specialised, attr, specialiseWords)
		case attr.Is("tailcall"):
			readRequest(r, &result.Tailcall, attr, tailcallWords)
			result.Warnings = r.State
		case attr.Is("unrolled"):
			depth, err := strconv.ParseUint(payloadWord(attr), 10, 31)
			if err != nil {
				warnPayload(r, attr, "It takes an integer.")
				continue
			}
			result.Unrolled = int32(depth)
		}
	}
	return result
}

// A vocabulary lists the payloads that an attribute takes, beside the empty one that means Always.
type vocabulary struct {
	requests map[string]typed.Request
	usage    string
}

var (
	inlineWords = vocabulary{
		map[string]typed.Request{"always": typed.Always, "never": typed.Never, "hint": typed.Hint},
		"It takes always, never, hint or nothing.",
	}
	specialiseWords = vocabulary{
		map[string]typed.Request{"always": typed.Always, "never": typed.Never},
		"It takes always, never or nothing.",
	}
	localWords = vocabulary{
		map[string]typed.Request{"always": typed.Always, "never": typed.Never, "maybe": typed.Unspecified},
		"It takes always, never, maybe or nothing.",
	}
	tailcallWords = vocabulary{
		map[string]typed.Request{"true": typed.Always, "false": typed.Never},
		"It takes true, false or nothing.",
	}
)

func readRequest(r *diag.Reporter, to *typed.Request, attr *ast.Attribute, words vocabulary) {
	request, known := words.requests[payloadWord(attr)]
	if attr.Payload.Kind == ast.StructurePayload && len(attr.Payload.Structure) == 0 {
		request, known = typed.Always, true
	}
	switch {
	case !known:
		warnPayload(r, attr, words.usage)
	case *to != typed.Unspecified:
		r.Warnf(diag.DuplicatedAttribute, attr.Name.Span, "the attribute %q is repeated.", attr.Name.Text)
	default:
		*to = request
	}
}

// payloadWord returns the name or integer that is attr's whole payload, or "".
func payloadWord(attr *ast.Attribute) string {
	switch x := attr.Payload.Expr().(type) {
	case *ast.IdentExpr:
		return x.Name.String()
	case *ast.ConstructExpr:
		if x.Arg == nil {
			return x.Name.String()
		}
	case *ast.ConstantExpr:
		if x.Value.Kind == ast.IntConstant && x.Value.Suffix == 0 {
			return x.Value.Text
		}
	}
	return ""
}

func warnPayload(r *diag.Reporter, attr *ast.Attribute, usage string) {
	r.Warnf(diag.AttributePayload, attr.Name.Span, "the attribute %q is ignored because of its payload.\n%s", attr.Name.Text, usage)
}
