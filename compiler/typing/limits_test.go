package typing_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestExponentialTypeIsRefusedOnce(t *testing.T) {
	var text strings.Builder
	text.WriteString("let f0 x = (x, x)\n")
	for i := range 100 {
		fmt.Fprintf(&text, "let f%d x = f%d (f%d x)\n", i+1, i, i)
	}
	reporter := newReporter("case.ml", text.String())
	checkImplementation(t, reporter, nil)
	found := reporter.Diagnostics()
	if len(found) != 1 || !strings.Contains(found[0].Text, "too large") || found[0].Span.IsZero() {
		t.Errorf("got %v, want one located error about the size of a type", found)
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
