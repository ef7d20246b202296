package exprs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/syntax"
	"caravan/compiler/typing"
)

const (
	// quietWarnings leaves out the warnings about style and about unused declarations.
	quietWarnings = "+a-4-32..34-37-38-40..42-44-45-48-60-69-70"
	prelude       = "testdata/prelude.ml"
)

// marker is a comment that expects a diagnostic to start on its line.
var marker = regexp.MustCompile(`\(\* (?:ERROR "(.*?)"|WARNING (\d+)) \*\)`)

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// check type-checks text after the prelude, which takes the place of the standard library.
func check(t *testing.T, text, warnings string) []*diag.Diagnostic {
	t.Helper()
	state := diag.DefaultState()
	if err := state.ParseWarnings(warnings); err != nil {
		t.Fatal(err)
	}
	if err := state.ParseWarnError("-a"); err != nil {
		t.Fatal(err)
	}
	reporter := diag.NewReporter(source.NewFile("test.ml", []byte(read(t, prelude)+"# 1 \"test.ml\"\n"+text)), state)
	if structure, ok := syntax.ParseImplementation(reporter); ok {
		typing.CheckImplementation(typing.Config{Unit: "Test", NoPervasives: true, Reporter: reporter}, structure, nil)
	}
	return reporter.Diagnostics()
}

func describe(d *diag.Diagnostic) string {
	return strings.Join(strings.Fields(d.Text+" "+strings.Join(d.Hints, " ")), " ")
}

func TestMarkedFiles(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.ml")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no test files: %v", err)
	}
	for _, path := range paths {
		if path == prelude {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, warnings := read(t, path), quietWarnings
			if filepath.Base(path) != "warnings.ml" {
				warnings += "-26-27"
			}
			byLine := map[int][]*diag.Diagnostic{}
			for _, d := range check(t, text, warnings) {
				line := d.File.Position(d.Span.Start).Line
				byLine[line] = append(byLine[line], d)
			}
			for i, line := range strings.Split(text, "\n") {
				checkLine(t, fmt.Sprintf("%s:%d", path, i+1), marker.FindAllStringSubmatch(line, -1), byLine[i+1])
				delete(byLine, i+1)
			}
			for line, stray := range byLine {
				t.Errorf("diagnostic outside the file, at line %d: %s", line, describe(stray[0]))
			}
		})
	}
}

func checkLine(t *testing.T, place string, markers [][]string, found []*diag.Diagnostic) {
	t.Helper()
	for i, d := range found {
		switch {
		case i >= len(markers):
			t.Errorf("%s: unexpected: %s", place, describe(d))
		case markers[i][2] == fmt.Sprint(uint8(d.Warning)):
		case markers[i][2] != "" || d.Warning != 0 || !strings.Contains(describe(d), markers[i][1]):
			t.Errorf("%s: want %s, got: %s", place, markers[i][0], describe(d))
		}
	}
	for _, missing := range markers[min(len(found), len(markers)):] {
		t.Errorf("%s: missing %s", place, missing[0])
	}
}
