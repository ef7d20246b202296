package syntax

import (
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
)

func reporterFor(text string) *diag.Reporter {
	return diag.NewReporter(source.NewFile("a.ml", []byte(text)), diag.DefaultState())
}

func mustParse(t *testing.T, text string) ast.Structure {
	t.Helper()
	reporter := reporterFor(text)
	items, ok := ParseImplementation(reporter)
	if !ok {
		t.Fatalf("%.200s: %v", text, reporter.Diagnostics())
	}
	return items
}

// dump shows a tree without its positions.
func dump(v reflect.Value) string {
	if v.IsZero() {
		return "-"
	}
	var parts []string
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		return v.Elem().Type().Name() + dump(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, dump(v.Index(i)))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.Type() != reflect.TypeFor[source.Span]() {
				parts = append(parts, dump(field))
			}
		}
	default:
		return fmt.Sprintf("%#v", v)
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func TestSugarAndPrecedence(t *testing.T) {
	for _, test := range [][2]string{
		{"a + b * c ** d ** e", "(+) a (( * ) b (( ** ) c (( ** ) d e)))"},
		{"a - b - c", "(a - b) - c"},
		{"a || b && c = d ^ e :: f", "a || (b && (c = (d ^ (e :: f))))"},
		{"- a ** b", "(~- a) ** b"},
		{"f -1", "(-) f 1"},
		{"- (-1)", "1"},
		{"!a.b", "(!a).b"},
		{"a ## b.c # d", "(a ## (b.c)) # d"},
		{"a + b.c <- d, e", "a + (b.c <- (d, e))"},
		{"if a then b := c else d; e", "(if a then (b := c) else d); e"},
		{"a; let b = c in d; e", "a; (let b = c in (d; e))"},
		{"a @ b + c [@x]", "a @ ((b + c) [@x])"},
		{"[a; b;]", "a :: b :: []"},
		{"a.(i) <- s.[j]", "Array.set a i (String.get s j)"},
		{"a.{i, j}", "Bigarray.Array2.get a i j"},
		{"a.M.%[i; j] <- v", "M.( .%[;..]<- ) a [|i; j|] v"},
		{"M.[a]", "let open M in [a]"},
		{"{M.a; b : t}", "{M.a = a; b = (b : t)}"},
		{"f ~a ?b ~(c : t)", "f ~a:a ?b:b ~c:(c : t)"},
		{"let f a ?(b = 1) = function _ -> c", "let f = fun a ?b:(b = 1) -> function _ -> c"},
		{"fun (type a b) : t -> c", "fun (type a) -> fun (type b) -> (c : t)"},
		{"let* a and+ b in c", "let* a = a and+ b = b in c"},
		{"match%e[@x] a with _ -> .", "[%e (match a with _ -> .) [@x]]"},
		{"let%e a = b", "[%%e let a = b]"},
		{"{%e id|text|id}", `[%e "text"]`},
		{"function A B c :: d, e | f as g -> 0", "function ((((A (B c)) :: d), e) | f) as g -> 0"},
		{"function exception A | effect B c, k -> 0", "function (exception A) | (effect (B c), k) -> 0"},
		{"type t = a:b * c list -> ?d:e -> f as 'g", "type t = (a:(b * (c list)) -> (?d:e -> f)) as 'g"},
		{"module F (X : S) () : T = M", "module F = functor (X : S) -> functor () -> (M : T)"},
		{"module type S = A -> B with type t = u", "module type S = A -> (B with type t = u)"},
		{"class c a : [`A] t -> [t] d = e", "class c = fun a -> (e : ([`A] t) -> [t] d)"},
		{"object method m : type a. a t = b end", "object method m : 'a. 'a t = fun (type a) -> (b : a t) end"},
		{`"\065\x41\o101\u{e9}\` + "\n  b\r\n\"", "{|AAAéb\n|}"},
		{"(* \"*)\" '\"' (* {|*)|} *) don't *) a", "a"},
		{"\xef\xbb\xbfa\r\n", "a"},
		{"e\u0301te\u0301 \\#a", "été a"},
	} {
		got, want := dump(reflect.ValueOf(mustParse(t, test[0]))), dump(reflect.ValueOf(mustParse(t, test[1])))
		if got != want {
			t.Errorf("%s is not read as %s:\n%s\n%s", test[0], test[1], got, want)
		}
	}
}

func TestNumbers(t *testing.T) {
	for text, want := range map[string]ast.Constant{
		"0x1e":    {Kind: ast.IntConstant, Text: "0x1e"},
		"-1_0L":   {Kind: ast.IntConstant, Text: "-1_0", Suffix: 'L'},
		"1e-3":    {Kind: ast.FloatConstant, Text: "1e-3"},
		"0x1.p+1": {Kind: ast.FloatConstant, Text: "0x1.p+1"},
	} {
		if got := mustParse(t, text)[0].(*ast.EvalItem).Expr.(*ast.ConstantExpr).Value; got != want {
			t.Errorf("%s: got %+v, want %+v", text, got, want)
		}
	}
}

func TestLaterErrors(t *testing.T) {
	for text, want := range map[string]string{
		"let a = (1\nlet b = 2\ntype t = |]\nlet c = +":       "let |] ",
		"let a = ]\nlet b = 2 in\nlet c = 3 in b)\nlet d = 4": "]",
		"module type S = sig\nval a : ]\nmodule M : T\nend":   "]",
	} {
		reporter := reporterFor(text)
		ParseImplementation(reporter)
		var places []string
		for _, d := range reporter.Diagnostics() {
			places = append(places, reporter.File.Text(d.Span))
		}
		if got := strings.Join(places, " "); got != want {
			t.Errorf("%q: errors at %q, want %q", text, got, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, test := range []struct{ text, at, message, noteAt string }{
		{"let a = (1 + 2 let b = 3", "let", "expected ')'", "("},
		{"module M = struct let a = 1 ]", "]", "expected 'end'", "struct"},
		{"let f () = g (); let b = 3", "", "expected 'in'", "let"},
		{"let a = 1 let b = 2 in b", "in", "expected a definition", "let"},
		{"if a then b; else c", "else", "expected an expression", ""},
		{"let effect = 1", "effect", "the keyword 'effect'", ""},
		{"s.[0] <- 'a'", "s.[0] <- 'a'", "cannot be changed", ""},
		{"let f : type a. 'a t = g", "'a", "binds the type a", ""},
		{"type t = (module S with type 'a t = u)", "type 'a t = u", "with parameters", ""},
		{`let a = "b`, `"`, "never closed", ""},
		{`(* " *)`, "(*", "a string inside it", `"`},
		{`'\300'`, `'\300'`, "above 255", ""},
		{"let\u00a0a = 1", "let\u00a0a", "U+00A0", ""},
		{"12ab", "12ab", "well-formed number", ""},
		{"caf\xe9", "caf\xe9", "not valid UTF-8", ""},
		{"let ) \x00", ")", "expected a pattern", ""},
	} {
		reporter := reporterFor(test.text)
		if _, ok := ParseImplementation(reporter); ok {
			t.Errorf("%s: accepted", test.text)
			continue
		}
		d, noteAt := reporter.Diagnostics()[0], ""
		if d.Notes != nil {
			noteAt = reporter.File.Text(d.Notes[0].Span)
		}
		if at := reporter.File.Text(d.Span); at != test.at || noteAt != test.noteAt || !strings.Contains(d.Text, test.message) {
			t.Errorf("%s: got %q at %q, noting %q", test.text, d.Text, at, noteAt)
		}
	}
}

func TestLineDirective(t *testing.T) {
	reporter := reporterFor("# 40 \"gen.mll\"\n\n  a")
	items, _ := ParseImplementation(reporter)
	want := source.Position{Filename: "gen.mll", Line: 41, Column: 2}
	if got := reporter.File.Position(items[0].Loc().Start); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLongChainsAreNotNesting(t *testing.T) {
	for _, link := range []string{"a; ", "a + ", "a :: ", "let a = b in ", "if a then b else "} {
		mustParse(t, strings.Repeat(link, 2*MaxNesting)+"z")
	}
	mustParse(t, "["+strings.Repeat("a;", 2*MaxNesting)+"]")
}

func TestNestingLimit(t *testing.T) {
	for _, test := range [][2]string{
		{"", "("}, {"", "{"}, {"", "- "}, {"", "! "}, {"", "fun a -> "}, {"", "[%e "}, {"", "object inherit "},
		{"let ", "["}, {"let ", "A "}, {"let _ | ", "effect A, ("}, {"type t = ", "< "}, {"type t = ", "M.("},
		{"type t = a", " b"}, {"type t = ", "F("}, {"", "M."}, {"", "include struct "}, {"module M ", "() "},
		{"module type S = ", "A -> "}, {"class c = ", "("}, {"class type c = ", "object inherit "},
	} {
		reporter := reporterFor(test[0] + strings.Repeat(test[1], MaxNesting+2))
		if _, ok := ParseImplementation(reporter); ok || !strings.Contains(reporter.Diagnostics()[0].Text, "too deeply") {
			t.Errorf("%q: got %v", test, reporter.Diagnostics())
		}
	}
}

func TestDependencies(t *testing.T) {
	for text, want := range map[string]string{
		"let a = B.f A.X.Y.g B.h":    "B A.X",
		"module A = A.B let _ = A.f": "A.B",
		"open A let _ = B.(x)":       "open:A open:B",
		"open A.B.C":                 "A.B open:A.B",
		"module M = A open M":        "A open:A",
		"module M = struct module N = struct end end open M open N":                               "",
		"module type S = sig module N : T end module F (X : S) = struct open X open N end open X": "open:X",
		"let f (module M : A.S) = M.x let g = N.x":                                                "A N",
		"let _ = (let module M = A in M.x), M.y":                                                  "A M",
		"module rec A : S = B and B : S = A":                                                      "",
		"type t = F(X).t [@@deriving Y.z]":                                                        "F X",
		"class c = object inherit A.c method m : B.t = new C.c end":                               "A B C",
	} {
		var got []string
		for _, d := range Dependencies(mustParse(t, text)) {
			name := strings.TrimSuffix(d.Module+"."+d.Member, ".")
			if d.Opened {
				name = "open:" + name
			}
			got = append(got, name)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", text, got, want)
		}
	}
}

// FuzzParse checks that any text gets either a tree or an error that can be shown.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"let rec f ?(a = 1) ~b (type c) = function [] -> `A | {x; _} :: _ when y -> M.(z.(0)) [@a]",
		"type +'a t = private A : {mutable x : 'b. [< `A of & int > `A]} -> < m : (module S); .. > t",
		"module rec M : functor (X : S) -> sig val x : t end with type t := u = F(val x)",
		"class virtual ['a] c : l:t -> object method m : t end",
		"# 1 \"a\"\r\n(* '\"' *) {%e a|b|a} '\\n' \"\\u{1}\" 0x1.p1 ( .%{;..}<- ) \\#let é",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		implementation, iface := reporterFor(text), reporterFor(text)
		structure, structureOK := ParseImplementation(implementation)
		signature, signatureOK := ParseInterface(iface)
		if structureOK == implementation.HasErrors() || signatureOK == iface.HasErrors() {
			t.Fatal("the verdict disagrees with the diagnostics")
		}
		Dependencies(structure)
		Dependencies(signature)
		if err := (diag.Renderer{}).Render(io.Discard, append(implementation.Diagnostics(), iface.Diagnostics()...)); err != nil {
			t.Fatal(err)
		}
	})
}
