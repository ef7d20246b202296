package typing_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestExponentialGrowthIsRefusedOnce(t *testing.T) {
	// Each step defines number %[2]d in terms of number %[1]d.
	const signatures = "module type S%[2]d = sig module A : S%[1]d module B : S%[1]d end"
	for _, c := range []struct{ name, first, step, last string }{
		{"values", "let f0 x = (x, x)", "let f%[2]d x = f%[1]d (f%[1]d x)", ""},
		{"generative functors", "module F0 () = struct let x = 1 end",
			"module F%[2]d () = struct module A = F%[1]d () module B = F%[1]d () end", ""},
		{"paths", "module type S = sig type t end module P (X : S) (Y : S) = struct type t = A end module F0 (X : S) = P (X) (X)",
			"module F%[2]d (X : S) = F%[1]d (P (X) (X))", ""},
		{"a recursive module", "module type S0 = sig type t end", signatures, "module rec M : S60 = M"},
		{"unpacking", "module type S0 = sig end", signatures, "external m : unit -> (module S60) = \"m\" module F (X : S0) = (val m ())"},
	} {
		t.Run(c.name, func(t *testing.T) {
			lines := []string{c.first}
			for i := range 60 {
				lines = append(lines, fmt.Sprintf(c.step, i, i+1))
			}
			reporter := newReporter("case.ml", strings.Join(append(lines, c.last), "\n"))
			checkImplementation(t, reporter, nil)
			found := reporter.Diagnostics()
			if len(found) != 1 || !strings.Contains(found[0].Text, "too large") || found[0].Span.IsZero() {
				t.Errorf("got %v, want one located error about the size of a type", found)
			}
		})
	}
}

func TestTypesStayDistinctUnderManyShadows(t *testing.T) {
	var text strings.Builder
	text.WriteString("module M : sig end = struct\n")
	for i := range 300 {
		fmt.Fprintf(&text, "open struct type t = C%d let x%[1]d = C%[1]d end\n", i)
	}
	for i := range 300 {
		fmt.Fprintf(&text, "let _ = match x%d with C%[1]d -> [ x%[1]d; C%[1]d ]\n", i)
	}
	text.WriteString(`let _ = [ x3; x35 ] (* ERROR "x35 has type" *) end`)
	reporter := newReporter("case.ml", text.String())
	checkImplementation(t, reporter, nil)
	compareDiagnostics(t, reporter)
}

func TestManyLargeTypesAreRefusedTogether(t *testing.T) {
	var text strings.Builder
	text.WriteString("module type S0 = sig end\n")
	for i := range 13 {
		fmt.Fprintf(&text, "module type S%d = sig module A : S%d module B : S%[2]d end\n", i+1, i)
	}
	for i := range 100 {
		fmt.Fprintf(&text, "module F%d (X : S13) = struct end\n", i)
	}
	reporter := newReporter("case.ml", text.String())
	checkImplementation(t, reporter, nil)
	if found := reporter.Diagnostics(); len(found) != 1 || !strings.Contains(found[0].Text, "together too large") {
		t.Errorf("got %v, want one error about the unit's types", found)
	}
}
