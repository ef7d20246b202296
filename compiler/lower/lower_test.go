package lower_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"caravan/compiler/diag"
	"caravan/compiler/ir"
	"caravan/compiler/lower"
	"caravan/compiler/source"
	"caravan/compiler/syntax"
	"caravan/compiler/typing"
)

var update = flag.Bool("update", false, "write the golden files instead of comparing with them")

// These tests do without the standard library. What programs print is tested in tests/programs.
const prelude = `external ( + ) : int -> int -> int = "%addint"
external ( && ) : bool -> bool -> bool = "%sequand"
external ( = ) : 'a -> 'a -> bool = "%equal"
external get : 'a array -> int -> 'a = "%array_safe_get"
`

// compile returns the verified IR of text, or nil, and the diagnostics.
func compile(t *testing.T, config lower.Config, text string) (*ir.Unit, []*diag.Diagnostic) {
	t.Helper()
	var warnings diag.State
	if err := warnings.ParseWarnings("+51+71+72"); err != nil {
		t.Fatal(err)
	}
	reporter := diag.NewReporter(source.NewFile("m.ml", []byte(prelude+text)), warnings)
	parsed, ok := syntax.ParseImplementation(reporter)
	if !ok {
		t.Fatalf("syntax error: %v", reporter.Diagnostics()[0])
	}
	checked := typing.CheckImplementation(typing.Config{Unit: "M", NoPervasives: true, Reporter: reporter}, parsed, nil)
	if checked == nil {
		return nil, reporter.Diagnostics()
	}
	config.Unit, config.Reporter = "M", reporter
	unit := lower.Unit(config, checked.Structure, checked.Coercion)
	if unit != nil {
		if err := ir.Verify(unit); err != nil {
			t.Fatal(err)
		}
	}
	return unit, reporter.Diagnostics()
}

func mustCompile(t *testing.T, config lower.Config, text string) *ir.Unit {
	t.Helper()
	unit, diagnostics := compile(t, config, text)
	if unit == nil {
		t.Fatalf("refused: %v", diagnostics[0])
	}
	return unit
}

// functions returns the text of the functions whose names start with prefix.
func functions(unit *ir.Unit, prefix string) string {
	var text strings.Builder
	for _, f := range unit.Funcs {
		if strings.HasPrefix(string(f.Name), prefix) {
			text.WriteString(f.String())
		}
	}
	return text.String()
}

func TestGolden(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.ml")
	if len(paths) == 0 {
		t.Fatal("no test data")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			got, golden := functions(mustCompile(t, lower.Config{}, string(text)), "M."), strings.TrimSuffix(path, ".ml")+".ir"
			if *update {
				if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if want, _ := os.ReadFile(golden); got != string(want) {
				t.Errorf("the IR differs from %s:\n%s", golden, got)
			}
		})
	}
}

func TestUnrelatedEditsChangeNoOtherFunction(t *testing.T) {
	const kept = `let keep f = function Some x -> assert (f x); (fun y -> x + y), "text"` + "\n"
	before := mustCompile(t, lower.Config{}, kept)
	after := mustCompile(t, lower.Config{}, "(* moved *)\nlet other f = assert (f (fun x -> x))\nlet _ = other\n"+kept)
	if got, want := functions(after, "M.keep"), functions(before, "M.keep"); got != want || want == "" {
		t.Errorf("before the edit:\n%s\nafter it:\n%s", want, got)
	}
	if moved := after.Places["M.keep"][0].Line - before.Places["M.keep"][0].Line; moved != 3 {
		t.Errorf("the places moved by %d lines, not 3", moved)
	}
}

func TestScopesHaveSourceNames(t *testing.T) {
	unit := mustCompile(t, lower.Config{}, `let f g = g () let f g = let h () = g (fun k -> k (fun () -> ())) in h
		module F (X : sig val g : unit -> unit end) = struct let v = X.g () let () = X.g () end`)
	var names []string
	for scope := range unit.Places {
		names = append(names, scope.SourceName())
	}
	slices.Sort(names)
	if got, want := strings.Join(slices.Compact(names), " "), "M.F M.F.v M.f M.f.h M.f.h.(fun)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestChecksCanBeSwitchedOff(t *testing.T) {
	const text = "let f (a : int array) c = assert c; get a 0\nlet g () = assert false"
	for config, want := range map[lower.Config]int{{}: 3, {Unsafe: true}: 2, {NoAssert: true}: 2, {Unsafe: true, NoAssert: true}: 1} {
		if got := strings.Count(functions(mustCompile(t, config, text), "M."), "trace"); got != want {
			t.Errorf("%+v leaves %d raises, not %d", config, got, want)
		}
	}
}

func TestLargeGroupsAreSplit(t *testing.T) {
	const size = 600
	members := make([]string, size)
	for i := range members {
		members[i] = fmt.Sprintf("f%d ?(y = 0) x = f%d (x + y + k)", i, (i+size/2)%size)
	}
	group := "let rec " + strings.Join(members, " and ")
	for _, f := range mustCompile(t, lower.Config{}, "let k = 1 "+group+" let local k = "+group+" in f0").Funcs {
		if len(f.Group) > 255 {
			t.Fatalf("%s is in a group of %d", f.Name, len(f.Group))
		}
	}
}

func TestDiagnostics(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{`external f : int -> int = "%nothing" let g = f`, "no built-in primitive"},
		{`external f : int -> int = "%addint" let g x = f x`, "another number of arguments"},
		{"module rec A : sig val x : int end = B and B : sig val x : int end = A", "A -> B -> A"},
		{"type t = N of t * t let[@tail_mod_cons] rec f x = N (f x, f x)", "more than one argument"},
		{"let rec f x = 1 + (f [@tailcall]) x", "not in tail position"},
		{`let[@warning "-51"] rec f x = 1 + (f [@tailcall]) x`, ""},
		{"let[@tail_mod_cons] rec f x = x", "does nothing here"},
		{`let[@tail_mod_cons] [@warning "-71"] rec f x = x`, ""},
		{"let[@tail_mod_cons] rec f k = function [] -> k () | x :: r -> x :: f k r", "out of tail position"},
		{"let[@tail_mod_cons] rec f k = function [] -> (k [@tailcall false]) () | x :: r -> x :: f k r", ""},
		{`let[@tail_mod_cons] [@warning "-72"] rec f k = function [] -> k () | x :: r -> x :: f k r`, ""},
		{"let rec x = x + 1", "let rec"},
		{"let rec x = x", "let rec"},
		{"let rec f () = x and x = f ()", "let rec"},
		{"let rec x = if true then 1 :: x else []", "let rec"},
		{"let rec x = let y = x in let _ :: _ = y in [ 1 ]", "let rec"},
		{"let rec x = let rec f () = x and g () = f () in let _ = g () in [ 1 ]", "let rec"},
		{"let rec a = [| b |] and b = 1.", "let rec"},
		{"type t = T of t [@@unboxed] let rec x = T x", "let rec"},
		{"let rec x = 1 :: x", ""},
		{"let rec x = let y = x in 1 :: y", ""},
		{"let rec f = let g () = f () in fun () -> g ()", ""},
		{"type t = T of t lazy_t let rec x = T (lazy ((fun y -> y) x))", ""},
	} {
		_, diagnostics := compile(t, lower.Config{}, c.text)
		if got := fmt.Sprint(diagnostics); !strings.Contains(got, c.want) || c.want == "" && len(diagnostics) > 0 {
			t.Errorf("%s: got %s, want %q", c.text, got, c.want)
		}
	}
}

// TestMatchesGrowLinearly tries shapes whose plain decision trees are quadratic or exponential.
func TestMatchesGrowLinearly(t *testing.T) {
	each := func(n int, separator string, item func(int) string) string {
		items := make([]string, n)
		for i := range items {
			items[i] = item(i)
		}
		return strings.Join(items, separator)
	}
	columns := func(n, from, to int, inside, outside string) string {
		return each(n, ",", func(i int) string {
			if from <= i && i < to {
				return inside
			}
			return outside
		})
	}
	for name, generate := range map[string]func(int) string{
		"pairs of fields": func(n int) string {
			return "type r = {" + each(2*n, ";", func(i int) string { return fmt.Sprintf("f%d : bool", i) }) + "} let f = function " +
				each(n, "|", func(i int) string { return fmt.Sprintf("{f%d = true; f%d = true} -> %d", 2*i, 2*i+1, i) }) + "| _ -> 0"
		},
		"or-patterns": func(n int) string {
			return "let f = function " + columns(n, 0, 0, "", "(Some 1 | None)") + " -> 1 | _ -> 0"
		},
		"sets": func(n int) string {
			return "let f = function " + each(4, "|", func(i int) string { return columns(n, i*n/4, (i+1)*n/4, "1", "(1 | 2)") + " -> 1" }) + "| _ -> 0"
		},
		"ordering": func(n int) string {
			return "let f a b = match a, b with " + each(n, "|", func(i int) string { return fmt.Sprintf("%[1]d, %[1]d -> 0 | %[1]d, _ -> 1 | _, %[1]d -> 2", i) })
		},
	} {
		size := func(n int) int {
			return strings.Count(functions(mustCompile(t, lower.Config{}, generate(n)), "M.f"), "\n")
		}
		if small, large := size(20), size(200); large > 15*small {
			t.Errorf("%s: ten times the patterns take %d times the code", name, large/small)
		}
	}
}
