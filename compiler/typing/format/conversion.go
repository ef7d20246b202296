package format

import (
	"strconv"
	"strings"

	"caravan/compiler/ast"
)

// A size is a width or a precision.
type size struct {
	kind  sizeKind
	value int
}

type sizeKind uint8

const (
	absent   sizeKind = iota
	literal           // digits
	argument          // "*"
)

// A spec is what comes between "%" and the conversion's letter.
type spec struct {
	ignored          bool   // "_"
	flags            string // of "+", "#" and " "
	side             string // a padty constructor
	width, precision size
	letter           byte
}

// The features of a spec, beside its flags, that a conversion may allow.
const (
	allowIgnored   = "_"
	allowWidth     = "w"
	allowPrecision = "p"
)

// maxSize is Sys.max_string_length.
const maxSize = 1<<57 - 9

const digits = "0123456789"

func (p *parser) size() size {
	if p.accept("*") {
		return size{kind: argument}
	}
	length := len(p.rest()) - len(strings.TrimLeft(p.rest(), digits))
	if length == 0 {
		return size{}
	}
	value, err := strconv.Atoi(p.rest()[:length])
	if err != nil || value > maxSize {
		p.failf("the number %s is above %d", p.rest()[:length], maxSize)
	}
	p.pos += length
	return size{literal, value}
}

func (p *parser) spec() spec {
	s := spec{ignored: p.accept("_"), side: "Right"}
	var seen string
	for strings.IndexByte("0-+# ", p.peek()) >= 0 {
		flag := string(p.peek())
		if strings.Contains(seen, flag) {
			p.failf("the flag '%s' is repeated", flag)
		}
		seen += flag
		switch p.next() {
		case '0':
			s.side = "Zeros"
		case '-':
			s.side = "Left"
		default:
			s.flags += flag
		}
	}
	if strings.Contains(seen, "0") && strings.Contains(seen, "-") {
		p.failf("the flags '0' and '-' exclude each other")
	}
	if s.width = p.size(); s.width.kind == absent {
		switch s.side {
		case "Left":
			p.failf("a width must follow '-'")
		case "Zeros": // a lone 0 is a width, not a flag
			s.side, s.width = "Right", size{kind: literal}
		}
	}
	if p.accept(".") {
		if s.precision = p.size(); s.precision.kind == absent {
			p.failf("a precision must follow '.'")
		}
	}
	s.letter = p.next()
	return s
}

// allow fails if s has a flag or feature that is not among those listed.
func (p *parser) allow(s spec, features string) {
	for _, flag := range s.flags {
		if !strings.ContainsRune(features, flag) || flag == '+' && s.ignored {
			p.failIncompatible(s, "flag '"+string(flag)+"'")
		}
	}
	switch {
	case s.ignored && !strings.Contains(features, allowIgnored):
		p.failIncompatible(s, "'_'")
	case s.width.kind != absent && !strings.Contains(features, allowWidth):
		p.failIncompatible(s, "padding")
	case s.precision.kind != absent && !strings.Contains(features, allowPrecision):
		p.failIncompatible(s, "a precision")
	}
}

func (p *parser) failIncompatible(s spec, what string) {
	conversion := "%"
	if s.ignored {
		conversion += "_"
	}
	p.failf("%s has no meaning for %s%c", what, conversion, s.letter)
}

// conversion parses what follows a "%".
func (p *parser) conversion() directive {
	s := p.spec()
	switch s.letter {
	case 'd', 'i', 'u', 'x', 'X', 'o':
		return p.integerConversion(s, "Int")
	case 'l', 'n', 'L':
		sized := sizePrefixes[s.letter]
		if p.pos == p.end || strings.IndexByte("diuxXo", p.peek()) < 0 {
			return p.counter(s, sized.counter)
		}
		s.letter = p.next()
		return p.integerConversion(s, sized.integer)
	case 'N':
		return p.counter(s, "Token_counter")
	case 'f', 'e', 'E', 'g', 'G', 'F', 'h', 'H':
		return p.floatConversion(s)
	case 's':
		return p.paddedConversion(s, "String", "String_ty")
	case 'S':
		return p.paddedConversion(s, "Caml_string", "String_ty")
	case 'b', 'B':
		return p.paddedConversion(s, "Bool", "Bool_ty")
	case 'c':
		p.allow(s, allowIgnored+allowWidth)
		if s.width.kind == absent {
			return p.ignorable(s, "Char", "Char_ty")
		}
		if s.width != (size{kind: literal}) || s.side != "Right" {
			p.failf("%%c takes no width")
		}
		return p.ignorable(s, "Scan_next_char", "Char_ty")
	case 'C':
		p.allow(s, allowIgnored)
		return p.ignorable(s, "Caml_char", "Char_ty")
	case 'r':
		p.allow(s, allowIgnored)
		d := p.ignorable(s, "Reader", "Reader_ty")
		if s.ignored {
			d.takes = []link{{constructor: "Ignored_reader_ty"}}
		}
		return d
	case '[':
		p.allow(s, allowIgnored+allowWidth)
		return p.ignorable(s, "Scan_char_set", "String_ty", p.widthOption(s), p.str(p.charSet()))
	case '{', '(':
		return p.subFormat(s)
	}
	return p.bareConversion(s)
}

var sizePrefixes = map[byte]struct{ integer, counter string }{
	'l': {"Int32", "Line_counter"},
	'n': {"Nativeint", "Char_counter"},
	'L': {"Int64", "Token_counter"},
}

// bareConversion handles the conversions that allow no flags at all.
func (p *parser) bareConversion(s spec) (d directive) {
	switch s.letter {
	case 'a':
		d = p.ignorable(s, "Alpha", "Alpha_ty")
	case 't':
		d = p.ignorable(s, "Theta", "Theta_ty")
	case '!':
		d = plain("Flush")
	case '%', '@':
		d = p.charLiteral(s.letter)
	case ',':
	case '-', '+', '#', ' ', '_':
		p.pos--
		p.failf("the flag '%c' must come straight after the %%", s.letter)
	default:
		p.pos--
		p.failf("there is no conversion %q", "%"+string([]byte{s.letter}))
	}
	p.allow(s, "")
	return d
}

// ignorable returns a conversion that takes one argument, or its Ignored_ twin, which takes none.
func (p *parser) ignorable(s spec, constructor, argumentType string, args ...ast.Expr) directive {
	if s.ignored {
		return plain("Ignored_param", p.construct("Ignored_"+strings.ToLower(constructor), args...))
	}
	d := plain(constructor, args...)
	for _, size := range []size{s.width, s.precision} {
		if size.kind == argument {
			d.takes = append(d.takes, link{constructor: "Int_ty"})
		}
	}
	d.takes = append(d.takes, link{constructor: argumentType})
	return d
}

func (p *parser) counter(s spec, counter string) directive {
	p.allow(s, allowIgnored)
	return p.ignorable(s, "Scan_get_counter", "Int_ty", p.construct(counter))
}

func (p *parser) paddedConversion(s spec, constructor, argumentType string) directive {
	p.allow(s, allowIgnored+allowWidth)
	if s.side == "Zeros" {
		p.failIncompatible(s, "flag '0'")
	}
	if s.ignored {
		return p.ignorable(s, constructor, argumentType, p.widthOption(s))
	}
	return p.ignorable(s, constructor, argumentType, p.padding(s))
}

var integerFlags = map[string]struct{ prefix, letters string }{
	"": {"", "diuxXo"}, "+": {"p", "di"}, " ": {"s", "di"}, "#": {"C", "diuxXo"},
}

func (p *parser) integerConversion(s spec, constructor string) directive {
	flag := integerFlags[s.flags]
	if strings.IndexByte(flag.letters, s.letter) < 0 {
		p.failIncompatible(s, "flag '"+s.flags+"'")
	}
	conversion := p.construct("Int_" + flag.prefix + string(s.letter))
	if s.ignored {
		p.allow(s, "+# "+allowIgnored+allowWidth)
		return p.ignorable(s, constructor, "", conversion, p.widthOption(s))
	}
	if s.side == "Zeros" && s.precision.kind != absent {
		p.failf("the flag '0' and a precision exclude each other")
	}
	return p.ignorable(s, constructor, constructor+"_ty", conversion, p.padding(s), p.precision(s))
}

func (p *parser) floatConversion(s spec) directive {
	p.allow(s, "+# "+allowIgnored+allowWidth+allowPrecision)
	flag, ok := map[string]string{"": "Float_flag_", "+": "Float_flag_p", " ": "Float_flag_s"}[strings.Replace(s.flags, "#", "", 1)]
	if !ok {
		p.failf("the flags '+' and ' ' exclude each other")
	}
	if s.ignored {
		return p.ignorable(s, "Float", "", p.widthOption(s), p.option(s, s.precision))
	}
	kind := "Float_" + string(s.letter)
	if s.letter == 'F' && strings.Contains(s.flags, "#") {
		kind = "Float_CF"
	}
	return p.ignorable(s, "Float", "Float_ty", p.tuple(p.construct(flag), p.construct(kind)), p.padding(s), p.precision(s))
}

// subFormat parses %{...%} and %(...%).
func (p *parser) subFormat(s spec) directive {
	p.allow(s, allowIgnored+allowWidth)
	constructor, closer := "Format_arg", "%}"
	if s.letter == '(' {
		constructor, closer = "Format_subst", "%)"
	}
	takes := argumentsOf(p.directivesUntil(closer))
	inner := p.formatType(takes)
	d := p.ignorable(s, constructor, constructor+"_ty", p.widthOption(s), inner)
	switch {
	case s.letter == '(' && s.ignored:
		d.takes = takes
	case s.letter == '(':
		// The type appears twice, so each level of nesting doubles the work of checking it.
		if p.nesting > maxSubstitutions {
			p.failf("%%(...%%) is nested more than %d deep", maxSubstitutions)
		}
		d.takes[0].args = []ast.Expr{inner, inner}
	case !s.ignored:
		d.takes[0].args = []ast.Expr{inner}
	}
	return d
}

const maxSubstitutions = 10

func (p *parser) padding(s spec) ast.Expr {
	switch s.width.kind {
	case literal:
		return p.construct("Lit_padding", p.construct(s.side), p.integer(s.width.value))
	case argument:
		return p.construct("Arg_padding", p.construct(s.side))
	}
	return p.construct("No_padding")
}

func (p *parser) precision(s spec) ast.Expr {
	switch s.precision.kind {
	case literal:
		return p.construct("Lit_precision", p.integer(s.precision.value))
	case argument:
		return p.construct("Arg_precision")
	}
	return p.construct("No_precision")
}

func (p *parser) widthOption(s spec) ast.Expr {
	if s.side != "Right" {
		p.failIncompatible(s, "flag '0' or '-'")
	}
	return p.option(s, s.width)
}

func (p *parser) option(s spec, n size) ast.Expr {
	switch n.kind {
	case literal:
		return p.constructIn(nil, "Some", p.integer(n.value))
	case argument:
		p.failIncompatible(s, "'*'")
	}
	return p.constructIn(nil, "None")
}

// charSet parses what follows "%[" into a bitmap of 32 bytes.
func (p *parser) charSet() string {
	var set [32]byte
	negated := p.accept("^")
	// "]" is a member when it comes first, and "-" when it cannot be a range's dash.
	for first := true; first || !p.accept("]"); first = false {
		low := p.next()
		high := low
		switch {
		case low == '%' && (p.peek() == '%' || p.peek() == '@'):
			low = p.next()
			high = low
		case low == '-' && !first:
		case p.peek() == '-' && !strings.HasPrefix(p.rest(), "-]"):
			p.next()
			if high = p.next(); high == '%' {
				if high = p.next(); high != '%' && high != '@' {
					p.failf("in a set of characters, %% is written %%%%")
				}
			}
		case low == '%' && p.peek() != ']' && p.peek() != '-':
			p.failf("in a set of characters, %% is written %%%%")
		}
		for c := int(low); c <= int(high); c++ {
			set[c/8] |= 1 << (c % 8)
		}
	}
	if negated {
		for i := range set {
			set[i] = ^set[i]
		}
	}
	return string(set[:])
}
