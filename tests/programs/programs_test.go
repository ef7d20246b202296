// Package programs builds every program in testdata at every level, with the verifier on, and compares what it prints.
//
// A program is NAME.ml with NAME.expected, or a folder NAME of .ml and .mli files with a file "expected". That holds
// the standard output; then, if there is any, "[stderr]" and the standard error; then "[exit N]" unless N is 0.
// A line of a source may set options:
//
//	(* flags: -unsafe *)        for the compiler
//	(* env: OCAMLRUNPARAM=b *)  for the program; each such line is a run of its own
//	(* levels: -O2 -O3 *)       instead of all four
//
// With -ocamlopt=PATH, the programs are built by that compiler instead, which confirms the expected files.
package programs

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"caravan/tests/harness"
)

var (
	reference = flag.String("ocamlopt", "", "build with this OCaml compiler, which has ocamldep beside it")
	update    = flag.Bool("update", false, "write the expected files instead of comparing with them")
)

var optionLine = regexp.MustCompile(`(?m)^\(\* (flags|env|levels): (.*) \*\)$`)

type program struct {
	name, expectedPath string
	files              harness.Files
	sources            []string
	options            map[string][]string // each line's text
}

func readProgram(t *testing.T, path string) program {
	stem, isFile := strings.CutSuffix(path, ".ml")
	p := program{name: filepath.Base(stem), expectedPath: stem + ".expected", files: harness.Files{}, options: map[string][]string{}}
	paths := []string{path}
	if !isFile {
		p.expectedPath = filepath.Join(path, "expected")
		paths, _ = filepath.Glob(filepath.Join(path, "*"))
	}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		name := filepath.Base(path)
		if p.files[name] = string(content); filepath.Ext(name) == ".ml" || filepath.Ext(name) == ".mli" {
			p.sources = append(p.sources, name)
			for _, match := range optionLine.FindAllStringSubmatch(p.files[name], -1) {
				p.options[match[1]] = append(p.options[match[1]], match[2])
			}
		}
	}
	return p
}

func (p program) words(option string) []string {
	return strings.Fields(strings.Join(p.options[option], " "))
}

func TestPrograms(t *testing.T) {
	entries, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		path := filepath.Join("testdata", entry.Name())
		if stem, isExpected := strings.CutSuffix(path, ".expected"); isExpected {
			if _, err := os.Stat(stem + ".ml"); err != nil {
				t.Errorf("%s has no program", path)
			}
			continue
		}
		p := readProgram(t, path)
		levels := p.words("levels")
		if *reference != "" {
			levels = []string{"reference"}
		} else if len(levels) == 0 {
			levels = harness.Levels()
		}
		for _, level := range levels {
			t.Run(p.name+"/"+strings.TrimPrefix(level, "-"), func(t *testing.T) {
				t.Parallel()
				p.test(t, level)
			})
		}
	}
}

func (p program) test(t *testing.T, level string) {
	folder := harness.NewFolder(t, p.files)
	if *reference != "" {
		folder.Env = os.Environ()
		sorted := folder.Must(filepath.Join(filepath.Dir(*reference), "ocamldep"), append([]string{"-sort"}, p.sources...)...)
		folder.Must(*reference, slices.Concat([]string{"-g", "-o", "program"}, p.words("flags"), strings.Fields(sorted.Stdout))...)
	} else {
		folder.Caravan(slices.Concat([]string{"build", level, "-verify", "-build-dir=", "-o", "program"}, p.words("flags"), p.sources)...)
	}
	environments := p.options["env"]
	if len(environments) == 0 {
		environments = []string{""}
	}
	for _, environment := range environments {
		folder.Env = strings.Fields(environment)
		got := transcript(folder.Run("./program"))
		if *update {
			if err := os.WriteFile(p.expectedPath, []byte(got), 0o666); err != nil {
				t.Fatal(err)
			}
		} else if want, err := os.ReadFile(p.expectedPath); err != nil {
			t.Error(err)
		} else if got != string(want) {
			t.Errorf("with the environment %q, %s", environment, firstDifference(got, string(want)))
		}
	}
}

func transcript(result harness.Result) string {
	text := result.Stdout
	if result.Stderr != "" {
		text += "[stderr]\n" + result.Stderr
	}
	if result.Code != 0 {
		text += fmt.Sprintf("[exit %d]\n", result.Code)
	}
	return text
}

func firstDifference(got, want string) string {
	gotLines, wantLines := strings.SplitAfter(got, "\n"), strings.SplitAfter(want, "\n")
	same := 0
	for same < min(len(gotLines), len(wantLines)) && gotLines[same] == wantLines[same] {
		same++
	}
	const shown = 12
	from := func(lines []string) string { return strings.Join(lines[same:min(len(lines), same+shown)], "") }
	return fmt.Sprintf("from line %d it printed\n%s\ninstead of\n%s", same+1, from(gotLines), from(wantLines))
}
