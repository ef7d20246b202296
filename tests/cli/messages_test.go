package cli

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"caravan/tests/harness"
)

var update = flag.Bool("update", false, "rewrite the messages in testdata/mistakes.txt")

// TestCommonMistakes checks whole messages. In the file, "-- title" starts a program and "==" what is said about it.
func TestCommonMistakes(t *testing.T) {
	const path = "testdata/mistakes.txt"
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	f := harness.NewFolder(t, nil)
	var rewritten strings.Builder
	for _, entry := range regexp.MustCompile(`(?m)^-- `).Split(string(content), -1)[1:] {
		title, rest, _ := strings.Cut(entry, "\n")
		program, want, _ := strings.Cut(rest, "==\n")
		f.Write(files{"a.ml": program})
		got := f.Run(harness.Compiler(t), "check", "a.ml").Stderr + "\n"
		if got != want && !*update {
			t.Errorf("%s: got\n%swant\n%s", title, got, want)
		}
		fmt.Fprintf(&rewritten, "-- %s\n%s==\n%s", title, program, got)
	}
	if *update {
		if err := os.WriteFile(path, []byte(rewritten.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// duneDevFlags are what dune's dev profile passes.
const duneDevFlags = "-w @1..3@5..28@30..39@43@46..47@49..57@61..62-40 " +
	"-strict-sequence -strict-formats -short-paths -keep-locs -g"

func TestFlagsFromDune(t *testing.T) {
	f := harness.NewFolder(t, files{
		"clean.ml": "let () = print_int 1", "unused.ml": "let f x = 1", "statement.ml": "let () = 1; ()",
	})
	caravan(f, "check "+duneDevFlags+" -principal -bin-annot clean.ml")
	caravan(f, "compile "+duneDevFlags+" clean.ml")
	expectFailure(f, "check unused.ml", 0, `^$`)
	expectFailure(f, "check "+duneDevFlags+" unused.ml", 1, `Error \(warning 27 \[unused-var-strict\]\)`)
	expectFailure(f, "check statement.ml", 0, `Warning 10`)
	expectFailure(f, "check -w -a -strict-sequence statement.ml", 1, `should have type unit.*-strict-sequence`)
	expectFailure(f, "check -rectypes clean.ml", 2, `-rectypes.*not supported`)
}

func TestEachDifferenceFromAnInterfaceIsShownInBothFiles(t *testing.T) {
	f := harness.NewFolder(t, files{
		"m.mli": "val absent : int\nval f : int -> string\nmodule N : sig\n  val z : int\nend\n",
		"m.ml":  "let f x = x\nmodule N = struct let z = () end\n",
	})
	places := regexp.MustCompile(`(?m)^File "(.*)", line (\d+)`).FindAllStringSubmatch(f.Run(harness.Compiler(t), "check", "m.mli", "m.ml").Stderr, -1)
	var got []string
	for _, place := range places {
		got = append(got, place[1]+":"+place[2])
	}
	expect(t, "the places", strings.Join(got, " "), "m.ml:1 m.mli:1 m.ml:1 m.mli:2 m.ml:2 m.mli:4")
}

func TestUnusedValuesOfFunctorParameters(t *testing.T) {
	const exported = "module type T = functor (X : sig val offered : int end) -> sig end\n"
	f := harness.NewFolder(t, files{"m.mli": exported, "m.ml": exported + "module F (X : sig val idle : int end) = struct end"})
	if log := f.Caravan("check", "-w", "+32", "m.mli", "m.ml").Stderr; !strings.Contains(log, "idle is never used") || strings.Contains(log, "offered is") {
		t.Errorf("only idle is unused:\n%s", log)
	}
}
