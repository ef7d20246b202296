package typing_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/syntax"
	"caravan/compiler/typing"
)

var (
	caseHeader  = regexp.MustCompile(`(?m)^\(\* case: (.*) \*\)$`)
	expectation = regexp.MustCompile(`\(\* (ERROR|WARNING) "([^"]*)" \*\)`)
)

// TestCases checks each case of testdata/*.ml as a unit of its own, without the standard library.
//
// A case starts with the line (* case: title *). Each diagnostic must start on a line that has
// (* ERROR "part of its text" *) or (* WARNING "..." *), and each such comment must be met.
// Warnings are off until a case enables them with an attribute.
func TestCases(t *testing.T) {
	files, err := filepath.Glob("testdata/*.ml")
	if err != nil || len(files) == 0 {
		t.Fatalf("no test data: %v", err)
	}
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		bodies := caseHeader.Split(string(content), -1)[1:]
		for i, header := range caseHeader.FindAllStringSubmatch(string(content), -1) {
			t.Run(filepath.Base(file)+"/"+header[1], func(t *testing.T) {
				reporter := newReporter("case.ml", bodies[i])
				checkImplementation(t, reporter, nil)
				compareDiagnostics(t, reporter)
			})
		}
	}
}

func newReporter(name, text string) *diag.Reporter {
	return diag.NewReporter(source.NewFile(name, []byte(text)), diag.State{})
}

func config(reporter *diag.Reporter) typing.Config {
	return typing.Config{Unit: "Case", NoPervasives: true, Reporter: reporter}
}

func checkImplementation(t *testing.T, reporter *diag.Reporter, declared *typing.Interface) *typing.Implementation {
	t.Helper()
	structure, ok := syntax.ParseImplementation(reporter)
	if !ok {
		t.Fatalf("syntax error: %v", reporter.Diagnostics()[0])
	}
	return typing.CheckImplementation(config(reporter), structure, declared)
}

func compareDiagnostics(t *testing.T, reporter *diag.Reporter) {
	t.Helper()
	unmatched := reporter.Diagnostics()
	for line, text := range strings.Split(reporter.File.Content, "\n") {
		for _, want := range expectation.FindAllStringSubmatch(text, -1) {
			i := slices.IndexFunc(unmatched, func(d *diag.Diagnostic) bool {
				return reporter.File.LineIndex(d.Span.Start) == line &&
					(d.Severity == diag.SeverityError) == (want[1] == "ERROR") && strings.Contains(fullText(d), want[2])
			})
			if i < 0 {
				t.Errorf("nothing reported for: %s", text)
			} else {
				unmatched = slices.Delete(unmatched, i, i+1)
			}
		}
	}
	for _, d := range unmatched {
		line := reporter.File.LineSpan(reporter.File.LineIndex(d.Span.Start))
		t.Errorf("unexpected diagnostic for: %s\n%s", reporter.File.Text(line), fullText(d))
	}
}

// fullText returns the text and the hints of d on one line.
func fullText(d *diag.Diagnostic) string {
	return strings.Join(strings.Fields(fmt.Sprint(d.Text, " ", strings.Join(d.Hints, " "))), " ")
}
