package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"caravan/tests/harness"
)

// TestApplications takes the command's own path, without the peers.
func TestApplications(t *testing.T) {
	programs, err := readGroup("applications", "programs")
	if err != nil || len(programs) < 15 {
		t.Fatalf("found %d programs: %v", len(programs), err)
	}
	caravan := compiler{path: harness.Compiler(t), flags: []string{"-verify"}}
	for _, p := range programs {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			_, err := caravan.build(p, dir)
			if err == nil {
				_, err = command{argv: []string{filepath.Join(dir, executableName)}, expected: &p.expected}.run()
			}
			if err != nil {
				t.Fatal(err)
			}
		})
	}
}

func TestWrongOutputIsNotTimed(t *testing.T) {
	expected := "right\n"
	s := session{runs: 1}
	times, err := s.times([]command{{argv: []string{"/bin/sh", "-c", "echo wrong"}, expected: &expected}})
	if err == nil || len(times) > 0 {
		t.Errorf("got %v, %v", times, err)
	}
}

func TestProgramNeedsExpectedOutput(t *testing.T) {
	if _, err := readProgram("", harness.NewFolder(t, harness.Files{"main.ml": ""}).Dir); !os.IsNotExist(err) {
		t.Errorf("got %v", err)
	}
}

func TestReport(t *testing.T) {
	report := table{title: "Time", columns: compilerNames(), ratios: []ratio{{"a", quotient(1, 0)}, {"b", quotient(2, 0)}}}
	report.add("ours", "loss", []float64{200, 100, 600})
	report.add("ours", "failed", nil)
	report.add("ours", "a<b", []float64{10, 80})
	report.add("theirs", "even", []float64{1, 1, 1})
	const want = `### Time

|  | Caravan | ocamlopt | Flambda | a | b |
| --- | ---: | ---: | ---: | ---: | ---: |
| loss | 200 | 100 | 600 | 0.50 | 3.00 |
| a<b | 10.0 | 80.0 |  | 8.00 |  |
| **ours, geometric mean** |  |  |  | **2.00** | **3.00** |
| even | 1.00 | 1.00 | 1.00 | 1.00 | 1.00 |
| **theirs, geometric mean** |  |  |  | **1.00** | **1.00** |
`
	if got := report.markdown(); got != want {
		t.Errorf("got\n%s", got)
	}
	var picture struct {
		Labels []string `xml:"text"`
	}
	if err := xml.Unmarshal([]byte(report.plot()), &picture); err != nil {
		t.Fatal(err)
	}
	if labels := strings.Join(picture.Labels, " "); !strings.Contains(labels, "0.5× 1× 2× 4× 8× loss 0.50 a<b 8.00 ours, geometric mean 2.00") {
		t.Errorf("the plot's labels are %s", labels)
	}
}
