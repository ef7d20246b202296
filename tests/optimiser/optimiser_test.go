// Package optimiser checks what each transformation does to small programs, one to a file in testdata.
//
// Comments at the start of a line say what must hold:
//
//	(* has f: REGEXP *)       the code of f, or of its worker if it has one, matches in `-dump closures`
//	(* lacks f: REGEXP *)     it does not
//	(* once f: REGEXP *)      it matches exactly once
//	(* words: N *)            each Probe.measure finds N words allocated an iteration, and more at -O0
//	(* warns: REGEXP *)       a warning matches; there are as many warnings as such lines
//	(* needs: NAME... *)      with any one of these transformations off, something above fails
//	(* level: -O3 *)          instead of -O2
//	(* env: NAME=VALUE *)     for the program
//
// "f+" also takes in the functions that f calls, "*" is the whole dump, and "machine" is the main unit's disassembly.
//
// A case with modules at its top level is built twice: as it is, and with each of them as a unit of its own. Every build,
// at every level and with any transformation off, must print what the -O0 build prints.
package optimiser

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"caravan/compiler/opt"
	"caravan/tests/harness"
)

var reference = flag.String("ocamlopt", "", "also compare the output with that of this OCaml compiler's build")

const probeSource = `let iterations = 10_000

let[@inline never] measure (run : int -> int) =
  let before = Gc.minor_words () in
  let result = Sys.opaque_identity run iterations in
  let words = Gc.minor_words () -. before in
  Printf.printf "%d\n" result;
  Printf.eprintf "%.0f\n" (words /. float_of_int iterations)

let[@inline never] show n = Printf.printf "%d\n" n
`

var (
	directiveLine = regexp.MustCompile(`(?m)^\(\* (has|lacks|once|words|warns|needs|level|env)(?: (\S+))?: (.*) \*\)$`)
	topModule     = regexp.MustCompile(`(?ms)^module (\w+) (?:: sig\n(.*?)^end )?= struct\n(.*?)^end$`)
)

type directive struct{ verb, subject, text string }

type testCase struct {
	name, source string
	directives   []directive
}

func readCases(t *testing.T) (cases []testCase) {
	paths, _ := filepath.Glob("testdata/*.ml")
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		c := testCase{name: strings.TrimSuffix(filepath.Base(path), ".ml"), source: string(source)}
		for _, match := range directiveLine.FindAllStringSubmatch(c.source, -1) {
			c.directives = append(c.directives, directive{match[1], match[2], match[3]})
		}
		cases = append(cases, c)
	}
	return cases
}

// texts returns what follows each use of a verb.
func (c testCase) texts(verb string) (texts []string) {
	for _, d := range c.directives {
		if d.verb == verb {
			texts = append(texts, d.text)
		}
	}
	return texts
}

func (c testCase) needs() []string { return strings.Fields(strings.Join(c.texts("needs"), " ")) }
func (c testCase) level() string   { return append(c.texts("level"), "-O2")[0] }

// layouts returns the sources as one unit, and then split up if they can be.
func (c testCase) layouts() []harness.Files {
	whole := harness.Files{"probe.ml": probeSource, "main.ml": c.source}
	split := harness.Files{"probe.ml": probeSource, "main.ml": topModule.ReplaceAllString(c.source, "")}
	for _, match := range topModule.FindAllStringSubmatch(c.source, -1) {
		stem := strings.ToLower(match[1])
		if split[stem+".ml"] = match[3]; match[2] != "" {
			split[stem+".mli"] = match[2]
		}
	}
	if len(split) == len(whole) {
		return []harness.Files{whole}
	}
	return []harness.Files{whole, split}
}

func TestEveryTransformationHasACase(t *testing.T) {
	needed := map[string]bool{}
	for _, c := range readCases(t) {
		for _, name := range c.needs() {
			needed[name] = true
		}
	}
	for _, name := range opt.Transformations() {
		if !needed[name] {
			t.Errorf("no case needs %s", name)
		}
	}
}

func TestCases(t *testing.T) {
	for _, c := range readCases(t) {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			c.test(t)
		})
	}
}

func (c testCase) test(t *testing.T) {
	layouts := c.layouts()
	baseline := c.build(t, layouts[0], "-O0")
	if baseline.output == "" {
		t.Fatal("the case prints nothing")
	}
	for _, want := range c.texts("words") {
		if slices.Contains(baseline.words, want) {
			t.Errorf("even -O0 allocates only %s words: %v", want, baseline.words)
		}
	}
	// The reference refuses some attributes that Caravan only warns of.
	if *reference != "" && len(c.texts("warns")) == 0 {
		baseline.folder.Env = os.Environ()
		baseline.folder.Must(*reference, "-w", "-a", "-o", "reference", "probe.ml", "main.ml")
		if want := baseline.folder.Must("./reference").Stdout; want != baseline.output {
			t.Errorf("the reference prints\n%s\nand -O0\n%s", want, baseline.output)
		}
	}
	for i, files := range layouts {
		isSplit := i > 0
		layout := map[bool]string{false: "in one unit", true: "across units"}[isSplit]
		build := func(flags ...string) *build {
			b := c.build(t, files, flags...)
			if b.output != baseline.output {
				t.Errorf("%s with %s it prints\n%s\ninstead of\n%s", layout, flags, b.output, baseline.output)
			}
			return b
		}

		for _, failure := range c.failures(build(c.level())) {
			t.Errorf("%s: %s", layout, failure)
		}
		for _, name := range c.needs() {
			if (isSplit || name != "imports") && len(c.failures(build(c.level(), "-disable", name))) == 0 {
				t.Errorf("%s it all holds without %s", layout, name)
			}
		}
		if isSplit && slices.Contains(c.needs(), "imports") && len(c.failures(build(c.level(), "-opaque"))) == 0 {
			t.Error("it all holds under -opaque")
		}
		for _, level := range harness.Levels()[1:] {
			if i == len(layouts)-1 && level != c.level() {
				build(level)
			}
		}
	}
}

// build is a case compiled and run.
type build struct {
	folder       *harness.Folder
	arguments    []string // the flags and sources
	dump, output string
	words        []string
}

func (c testCase) build(t *testing.T, files harness.Files, flags ...string) *build {
	b := &build{folder: harness.NewFolder(t, files)}
	b.arguments = slices.Concat(flags, []string{"-w", "-a+51+55+59+71+72"}, slices.Sorted(maps.Keys(files)))
	b.dump = b.folder.Caravan(append([]string{"build", "-verify", "-dump", "closures", "-build-dir=", "-o", "program"}, b.arguments...)...).Stderr
	b.folder.Env = c.texts("env")
	result := b.folder.Run("./program")
	if result.Code != 0 {
		t.Fatalf("built with %s it exits with %d\n%s", b.arguments, result.Code, result.Stderr)
	}
	b.output, b.words = result.Stdout, strings.Fields(result.Stderr)
	return b
}

// failures says what does not hold of a build.
func (c testCase) failures(b *build) (failures []string) {
	fail := func(format string, args ...any) { failures = append(failures, fmt.Sprintf(format, args...)) }
	warnings := regexp.MustCompile(`(?m)^Warning .*(\n  +\S.*)*`).FindAllString(b.dump, -1)
	if len(warnings) != len(c.texts("warns")) {
		fail("the warnings are %q", warnings)
	}
	for _, d := range c.directives {
		switch d.verb {
		case "words":
			if len(b.words) == 0 || slices.ContainsFunc(b.words, func(words string) bool { return words != d.text }) {
				fail("want %s words an iteration, got %v", d.text, b.words)
			}
		case "warns":
			if !slices.ContainsFunc(warnings, regexp.MustCompile(d.text).MatchString) {
				fail("no warning matches %s in %q", d.text, warnings)
			}
		case "has", "lacks", "once":
			code := b.code(d.subject)
			count := len(regexp.MustCompile("(?m)"+d.text).FindAllString(code, -1))
			if code == "" || !map[string]bool{"has": count > 0, "lacks": count == 0, "once": count == 1}[d.verb] {
				fail("%s %s: %s, but it matches %d times in\n%.3000s", d.verb, d.subject, d.text, count, code)
			}
		}
	}
	return failures
}

var (
	dumpedFunction = regexp.MustCompile(`(?m)^func @(\S+) .*\n(?:(?:b\d|  ).*\n)+`)
	directCall     = regexp.MustCompile(`call [a-z ]*@([^(]+)\(`)
)

// code returns the text that a directive is about, or nothing if there is no such function.
func (b *build) code(subject string) string {
	switch subject {
	case "*":
		return b.dump
	case "machine":
		b.folder.Caravan(append([]string{"compile"}, b.arguments...)...)
		return b.folder.Caravan("inspect", "main.cvo").Stdout
	}
	functions := map[string]string{}
	for _, match := range dumpedFunction.FindAllStringSubmatch(b.dump, -1) {
		functions[match[1]] = match[0]
	}
	name, withCallees := strings.CutSuffix(subject, "+")
	candidates := []string{"Main." + name + "$worker", "Main." + name, name + "$worker", name}
	first := slices.IndexFunc(candidates, func(name string) bool { return functions[name] != "" })
	if first < 0 {
		return ""
	}
	var code strings.Builder
	for queue := []string{candidates[first]}; len(queue) > 0; queue = queue[1:] {
		text := functions[queue[0]]
		delete(functions, queue[0])
		code.WriteString(text)
		for _, call := range directCall.FindAllStringSubmatch(text, -1) {
			if withCallees {
				queue = append(queue, call[1])
			}
		}
	}
	return code.String()
}
