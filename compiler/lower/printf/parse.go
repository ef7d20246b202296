// Package printf turns a full application of a function of Printf or Format to a literal format into direct code.
//
// The library converts each argument as it arrives, and prints when it has them all. Conversions have no effect, so
// converting and printing in turn, once every argument is evaluated, behaves the same. A format with a conversion that
// the runtime's C-like formatting would render differently is left to the library.
package printf

import (
	"strconv"

	"caravan/compiler/ir"
	"caravan/compiler/typed"
)

// Format is a parsed format.
type Format struct {
	pieces []piece
	// pretty says that the format is for the Format module, which must get each piece as the source has it.
	pretty bool
	// Arguments counts the arguments that it takes.
	Arguments int
}

type piece struct {
	form pieceForm
	// text is a literal, the specification that primitive takes before the argument, or a directive's function.
	text      string
	primitive ir.Symbol
	// numbers are a directive's arguments, or the width of a text or a number, which is negative if it is padded on the right.
	numbers []int64
	// zeros says that a number is padded with those, after its sign.
	zeros bool
}

type pieceForm uint8

const (
	literal pieceForm = iota
	literalCharacter
	flush
	directive // of the pretty-printer
	text
	quoted // %S
	character
	boolean
	number
	action  // %t
	printer // %a
)

func (p piece) arguments() int {
	switch p.form {
	case literal, literalCharacter, flush, directive:
		return 0
	case printer:
		return 2
	}
	return 1
}

// term is an application of a constructor of CamlinternalFormatBasics. Any other expression has no name.
type term struct {
	name string
	args []typed.Expr
}

func termOf(e typed.Expr) term {
	if c, ok := e.(*typed.ConstructExpr); ok {
		return term{c.Constructor.Name, c.Args}
	}
	return term{}
}

func constantOf(e typed.Expr) (typed.Constant, bool) {
	if c, ok := e.(*typed.ConstantExpr); ok {
		return c.Value, true
	}
	return typed.Constant{}, false
}

// Parse reads an expression of a format type, and reports whether it is a literal that can be expanded.
func Parse(e typed.Expr, pretty bool) (format Format, ok bool) {
	format.pretty = pretty
	t := termOf(e)
	if t.name != "Format" {
		return format, false
	}
	if _, ok := constantOf(t.args[1]); !ok {
		return format, false
	}
	for t = termOf(t.args[0]); t.name != "End_of_format"; t = termOf(t.args[len(t.args)-1]) {
		if !format.read(t) {
			return format, false
		}
	}
	return format, true
}

func (f *Format) add(p piece) bool {
	if last := len(f.pieces) - 1; p.form == literal && !f.pretty && last >= 0 && f.pieces[last].form == literal {
		f.pieces[last].text += p.text
	} else {
		f.pieces, f.Arguments = append(f.pieces, p), f.Arguments+p.arguments()
	}
	return true
}

var (
	plainPieces  = map[string]pieceForm{"Flush": flush, "Char": character, "Theta": action, "Alpha": printer}
	integerSizes = map[string]piece{
		"Int": {primitive: "caml_format_int"}, "Int32": {text: "l", primitive: "caml_int32_format"},
		"Int64": {text: "L", primitive: "caml_int64_format"}, "Nativeint": {text: "n", primitive: "caml_nativeint_format"},
	}
	integerConversions = map[string]struct{ flag, letter string }{
		"Int_d": {"", "d"}, "Int_pd": {"+", "d"}, "Int_sd": {" ", "d"}, "Int_i": {"", "d"}, "Int_pi": {"+", "d"}, "Int_si": {" ", "d"},
		"Int_x": {"", "x"}, "Int_Cx": {"#", "x"}, "Int_X": {"", "X"}, "Int_CX": {"#", "X"},
		"Int_o": {"", "o"}, "Int_Co": {"#", "o"}, "Int_u": {"", "u"},
	}
	floatFlags   = map[string]string{"Float_flag_": "", "Float_flag_p": "+", "Float_flag_s": " "}
	floatLetters = map[string]string{"Float_f": "f", "Float_e": "e", "Float_E": "E", "Float_g": "g", "Float_G": "G"}
	paddingFlags = map[string]string{"Left": "-", "Right": "", "Zeros": "0"}
)

// read adds the first element of a format.
func (f *Format) read(t term) bool {
	if form, ok := plainPieces[t.name]; ok {
		return f.add(piece{form: form})
	}
	if size, ok := integerSizes[t.name]; ok {
		conversion, known := integerConversions[termOf(t.args[0]).name]
		width, padded := padding(t.args[1])
		p := piece{form: number, text: "%" + conversion.flag + width + size.text + conversion.letter, primitive: size.primitive}
		// The runtime is quickest with a plain %d, so that is padded here.
		if count, err := strconv.ParseInt(width, 10, 64); err == nil && !f.pretty && p.text == "%"+width+"d" {
			p.numbers, p.zeros = []int64{count}, width[0] == '0'
		}
		return known && padded && termOf(t.args[2]).name == "No_precision" && f.add(p)
	}
	switch t.name {
	case "String_literal":
		c, ok := constantOf(t.args[0])
		return ok && f.add(piece{text: c.String})
	case "Char_literal":
		c, ok := constantOf(t.args[0])
		return ok && f.addCharacter(byte(c.Int))
	case "String":
		return f.readText(t)
	case "Caml_string":
		return isUnpadded(t) && f.add(piece{form: quoted})
	case "Bool":
		return isUnpadded(t) && f.add(piece{form: boolean})
	case "Float":
		return f.readFloat(t)
	case "Formatting_lit":
		return f.pretty && f.readDirective(termOf(t.args[0]))
	case "Formatting_gen":
		return f.pretty && f.readBox(termOf(t.args[0]))
	}
	return false
}

func (f *Format) addCharacter(c byte) bool {
	if f.pretty {
		return f.add(piece{form: literalCharacter, text: string([]byte{c})})
	}
	return f.add(piece{text: string([]byte{c})})
}

func (f *Format) readText(t term) bool {
	if isUnpadded(t) {
		return f.add(piece{form: text})
	}
	padded, ok := padding(t.args[0])
	width, err := strconv.ParseInt(padded, 10, 64)
	return ok && err == nil && padded[0] != '0' && !f.pretty && f.add(piece{form: text, numbers: []int64{width}})
}

func isUnpadded(t term) bool { return termOf(t.args[0]).name == "No_padding" }

func (f *Format) readFloat(t term) bool {
	conversion, ok := t.args[0].(*typed.TupleExpr)
	if !ok {
		return false
	}
	flag, hasFlag := floatFlags[termOf(conversion.Elems[0]).name]
	letter, hasLetter := floatLetters[termOf(conversion.Elems[1]).name]
	width, padded := padding(t.args[1])
	digits := "6"
	if precision := termOf(t.args[2]); precision.name == "Lit_precision" {
		digits, ok = smallCount(precision.args[0])
	} else {
		ok = precision.name == "No_precision"
	}
	// The library pads "nan" and "inf" with zeros too, which the runtime does not.
	zeros := width != "" && width[0] == '0'
	return ok && hasFlag && hasLetter && padded && !zeros &&
		f.add(piece{form: number, text: "%" + flag + width + "." + digits + letter, primitive: "caml_format_float"})
}

// padding returns a literal width with its flag.
func padding(e typed.Expr) (string, bool) {
	t := termOf(e)
	if t.name != "Lit_padding" {
		return "", t.name == "No_padding"
	}
	flag, known := paddingFlags[termOf(t.args[0]).name]
	width, small := smallCount(t.args[1])
	return flag + width, known && small
}

func smallCount(e typed.Expr) (string, bool) {
	const limit = 1000
	c, ok := constantOf(e)
	return strconv.FormatInt(c.Int, 10), ok && 0 <= c.Int && c.Int < limit
}
