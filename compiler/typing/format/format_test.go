package format

import (
	"fmt"
	"strings"
	"testing"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
)

// words lists the constructors and constants of e in prefix order.
func words(e ast.Expr) (all []string) {
	switch e := e.(type) {
	case *ast.ConstructExpr:
		return append([]string{e.Name.Name}, words(e.Arg)...)
	case *ast.TupleExpr:
		for _, elem := range e.Elems {
			all = append(all, words(elem)...)
		}
	case *ast.ConstantExpr:
		return []string{e.Value.Text}
	}
	return all
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"ab%,c%!":      "String_literal ab Char_literal c Flush",
		"%-5s":         "String Lit_padding Left 5",
		"%#0*Lx":       "Int64 Int_Cx Arg_padding Zeros No_precision",
		"%+.3e":        "Float Float_flag_p Float_e No_padding Lit_precision 3",
		"%l%0c":        "Scan_get_counter Line_counter Scan_next_char",
		"%_4d":         "Ignored_param Ignored_int Int_d Some 4",
		"%(%*d%_s%)":   "Format_subst None Int_ty Int_ty End_of_fmtty",
		"@[<%a>@]":     "Formatting_gen Open_box Format Char_literal < Alpha Char_literal > End_of_format <%a> Formatting_lit Close_box",
		"@;<1 -2>@":    "Formatting_lit Break @;<1 -2> 1 -2 Char_literal @",
		"@<x":          "Formatting_lit Scan_indic < Char_literal x",
		"%[\x00-\x02]": "Scan_char_set None \x07" + strings.Repeat("\x00", 31),
	} {
		want = fmt.Sprintf("Format %s End_of_format %s", want, text)
		if got := strings.Join(words(Parse(text, source.Span{})), " "); got != want {
			t.Errorf("%q:\ngot  %q\nwant %q", text, got, want)
		}
	}
}

func TestInvalid(t *testing.T) {
	for text, want := range map[string]string{
		"%":     "ends in the middle",
		"%z":    "no conversion",
		"%.2s":  "precision has no meaning",
		"%+x":   "flag '+' has no meaning",
		"%--3d": "is repeated",
		"%_*d":  "'*' has no meaning",
		"%{%d":  "lacks its closing",
		"%[%a]": "is written %%",

		strings.Repeat("%{", 200): "nested more than",
	} {
		if d := diag.Catch(func() { Parse(text, source.Span{}) }); d == nil || !strings.Contains(d.Text, want) {
			t.Errorf("%q: got %v, want %q", text, d, want)
		}
	}
}
