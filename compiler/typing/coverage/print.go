package coverage

import (
	"fmt"
	"strconv"
	"strings"

	"caravan/compiler/typed"
)

// String returns p in OCaml's syntax.
func (p *pattern) String() string {
	var out printer
	out.pattern(p)
	return out.String()
}

type printer struct{ strings.Builder }

// shownAlternatives keeps the example short when a large type has few of its constructors handled.
const shownAlternatives = 50

func (p *pattern) isCons() bool {
	return p.constructor != nil && p.constructor.Name == "::" && len(p.args) == 2
}

func (out *printer) pattern(p *pattern) {
	switch p.kind {
	case anyKind:
		out.WriteString("_")
	case orKind:
		out.list("(", p.args[:min(len(p.args), shownAlternatives)], "|", ")")
	case constantKind:
		out.constant(p.constant)
	case tupleKind:
		out.list("(", p.args, ", ", ")")
	case arrayKind:
		out.list("[| ", p.args, "; ", " |]")
	case recordKind:
		out.record(p)
	case lazyKind:
		out.application("lazy", p.args)
	case variantKind:
		out.application("`"+p.text, p.args)
	case constructorKind:
		if p.isCons() {
			out.operand(p.args[0], p.args[0].isCons())
			out.WriteString("::")
			out.pattern(p.args[1])
		} else {
			out.application(p.constructor.Name, p.args)
		}
	}
}

func (out *printer) operand(p *pattern, parenthesised bool) {
	if parenthesised {
		out.list("(", []*pattern{p}, "", ")")
	} else {
		out.pattern(p)
	}
}

func (out *printer) list(opener string, patterns []*pattern, separator, closer string) {
	out.WriteString(opener)
	for i, p := range patterns {
		if i > 0 {
			out.WriteString(separator)
		}
		out.pattern(p)
	}
	out.WriteString(closer)
}

func (out *printer) application(name string, args []*pattern) {
	out.WriteString(name)
	switch len(args) {
	case 0:
	case 1:
		arg := args[0]
		out.WriteString(" ")
		out.operand(arg, len(arg.args) > 0 && (arg.kind == constructorKind || arg.kind == variantKind || arg.kind == lazyKind))
	default:
		out.list(" (", args, ", ", ")")
	}
}

func (out *printer) record(p *pattern) {
	shown := 0
	for i, arg := range p.args {
		if arg.kind != anyKind {
			out.WriteString([...]string{"{", "; "}[min(shown, 1)] + p.fields[i].Name + "=")
			out.pattern(arg)
			shown++
		}
	}
	switch shown {
	case 0:
		out.WriteString("_")
	case len(p.args):
		out.WriteString("}")
	default:
		out.WriteString("; _ }")
	}
}

var integerSuffixes = map[typed.ConstantKind]string{typed.Int32Constant: "l", typed.Int64Constant: "L", typed.NativeintConstant: "n"}

func (out *printer) constant(value typed.Constant) {
	switch value.Kind {
	case typed.CharConstant:
		out.quoted(string([]byte{byte(value.Int)}), '\'')
	case typed.StringConstant:
		out.quoted(value.String, '"')
	case typed.FloatConstant:
		text := strconv.FormatFloat(value.Float, 'g', -1, 64)
		if !strings.ContainsAny(text, ".e") {
			text += "."
		}
		out.WriteString(text)
	default:
		out.WriteString(strconv.FormatInt(value.Int, 10) + integerSuffixes[value.Kind])
	}
}

func (out *printer) quoted(text string, quote byte) {
	out.WriteByte(quote)
	for _, c := range []byte(text) {
		switch {
		case c == quote || c == '\\':
			out.Write([]byte{'\\', c})
		case c < ' ' || c > '~':
			fmt.Fprintf(&out.Builder, "\\%03d", c)
		default:
			out.WriteByte(c)
		}
	}
	out.WriteByte(quote)
}
