package ir

import (
	"os"
	"strings"
	"testing"
)

func readForms(t testing.TB) string {
	text, err := os.ReadFile("testdata/forms.ir")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestPrintingGivesBackWhatWasParsed(t *testing.T) {
	text := readForms(t)
	unit, err := Parse(text)
	if err == nil {
		err = Verify(unit)
	}
	if err != nil {
		t.Fatal(err)
	}
	if got := unit.String(); got != text {
		t.Errorf("got\n%s", got)
	}
}

func TestEveryOperationHasItsOwnName(t *testing.T) {
	for op := OpInvalid + 1; op < opCount; op++ {
		f := NewFunc("f")
		f.Blocks[0].Instrs = []Instr{{Op: op}}
		if unit, err := Parse(f.String()); err != nil || unit.Funcs[0].Blocks[0].Instrs[0].Op != op {
			t.Errorf("operation %d does not read back from\n%s%v", op, f, err)
		}
	}
}

func TestParseErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"b0()":                            "line 1: code outside a function",
		"func @f\nb0()\n x = frob()":      `line 3: unknown operation "frob"`,
		"func @f\nb0(x:real)":             `line 2: expected one of`,
		"func @f\nb0()\n return(missing)": `line 3: strconv.ParseInt: parsing "missing"`,
		"func @f\nb0(x":                   "line 2: the line ends early",
		"\nunit @a @b @c":                 `line 2: unexpected "@c"`,
	} {
		if _, err := Parse(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(readForms(f))
	f.Fuzz(func(t *testing.T, text string) {
		unit, err := Parse(text)
		if err != nil {
			return
		}
		if printed := unit.String(); !strings.HasPrefix(printed, "unit ") {
			t.Errorf("printed %q", printed)
		}
	})
}
