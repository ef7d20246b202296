package syntax

import (
	"strings"
	"testing"

	"caravan/compiler/diag"
	"caravan/compiler/source"
)

// warnedOf returns the pieces of text that get a warning.
func warnedOf(t *testing.T, warnings, text string) string {
	t.Helper()
	reporter := diag.NewReporter(source.NewFile("a.ml", []byte(text)), diag.State{})
	if err := reporter.State.ParseWarnings(warnings); err != nil {
		t.Fatal(err)
	}
	if _, ok := ParseImplementation(reporter); !ok {
		t.Fatalf("%s: %v", text, reporter.Diagnostics()[0])
	}
	var pieces []string
	for _, d := range reporter.Diagnostics() {
		pieces = append(pieces, reporter.File.Text(d.Span))
	}
	return strings.Join(pieces, " ")
}

func TestDocumentationComments(t *testing.T) {
	for text, want := range map[string]string{
		"(** a *)\nlet x = 1\n(** b *)\n\n(** c *)\n\n(** d *)\nlet y = 2 (** e *)":         "",
		"let x = 1\n(** between *)\nlet y = 2":                                              "(** between *)",
		"let x = 1\n(** between *)\nand y = 2":                                              "(** between *)",
		"let x =\n  (** local *)\n  let y = 1 in y":                                         "(** local *)",
		"let x = 1\n\n(** first *)\n(** second *)\nlet y = 2":                               "(** first *)",
		"type t = A (** a *) | B (** b *)\ntype u = { x : int; (** x *) y : int (** y *) }": "",
		"type t =\n  (** early *)\n  | A":                                                   "(** early *)",
		"type t = { x : int (** one *); (** two *) }":                                       "(** two *)",
		"type t = int (** parameter *) -> [ `A (** tag *) ]":                                "",
		"module M = struct (** all *) end (*** rule ***) (* plain *) let x = 1":             "",
		"let x = 1\n(**/**)\nlet y = 2":                                                     "",
		"class c = object\n(** m *)\nmethod m = 1\n(** both *)\nval x = 1 end":              "(** both *)",
	} {
		if got := warnedOf(t, "+50", text); got != want {
			t.Errorf("%q: warned of %q, want %q", text, got, want)
		}
	}
}

func TestMisplacedAttributes(t *testing.T) {
	for text, want := range map[string]string{
		`type t = int [@@inline] [@@immediate] [@@deprecated] [@@deriving x]`:      "inline",
		`let f x = x [@@deprecated] [@@inline] let (g [@deprecated]) = f`:          "deprecated",
		`external f : (int [@untagged]) -> t = "a" "b" [@@noalloc] [@@tailcall]`:   "tailcall",
		`module type S = sig val f : t [@@ocaml.noalloc] [@@alert a] end`:          "ocaml.noalloc",
		`module F (X : S) = X [@@inline] module M = struct end [@@inline]`:         "inline",
		`[@@@alert a] let x = 1 [@@@deprecated] [@@@alert "-a"]`:                   "deprecated",
		`let x = 1 [@other 1 [@unboxed]] [@@@warning "-53"] let y = 1 [@@unboxed]`: "",
	} {
		if got := warnedOf(t, "+53", text); got != want {
			t.Errorf("%s: warned of %q, want %q", text, got, want)
		}
	}
}
