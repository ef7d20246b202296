package cli

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"caravan/tests/harness"
)

func caravan(f *harness.Folder, command string) string {
	f.T.Helper()
	return f.Caravan(strings.Fields(command)...).Stdout
}

func expectSameFiles(f *harness.Folder, dir, other string) {
	f.T.Helper()
	paths, _ := filepath.Glob(f.Path(dir + "/*"))
	if len(paths) == 0 {
		f.T.Errorf("%s is empty", dir)
	}
	for _, path := range paths {
		if name := filepath.Base(path); f.Read(dir+"/"+name) != f.Read(other+"/"+name) {
			f.T.Errorf("%s differs between %s and %s", name, dir, other)
		}
	}
}

func TestInspect(t *testing.T) {
	f := harness.NewFolder(t, shop())
	caravan(f, "compile price.mli price.ml")
	for file, want := range map[string]string{"price.cvi": "val with_tax : int -> int", "price.cvx": "with_tax", "price.cvo": "Price.report"} {
		if got := caravan(f, "inspect "+file); !strings.Contains(got, want) {
			t.Errorf("%s does not show %q:\n%s", file, want, got)
		}
	}
}

func TestDamagedAndStaleFilesAreRefused(t *testing.T) {
	f := harness.NewFolder(t, shop())
	caravan(f, "compile price.mli price.ml")
	caravan(f, "compile main.ml")
	for file, command := range map[string]string{
		"price.cvi": "compile main.ml",
		"price.cvx": "compile main.ml",
		"price.cvo": "link -o p price.cvo main.cvo",
	} {
		whole := f.Read(file)
		f.Write(files{file: whole[:len(whole)-3]})
		expectFailure(f, command, 1, file+": the file is truncated or corrupt")
		f.Write(files{file: "Caml1999X035"})
		expectFailure(f, command, 1, file+": this is not a Caravan")
		f.Write(files{file: whole})
	}
	f.Replace("price.ml", "120", "105")
	caravan(f, "compile price.mli price.ml")
	expectFailure(f, "link -o p main.cvo price.cvo", 1, "main.cvo is stale.*implementation of Price")
	f.Replace("price.mli", "val report", "type t\nval report")
	f.Replace("price.ml", "let with_tax", "type t\nlet with_tax")
	caravan(f, "compile price.mli price.ml")
	expectFailure(f, "link -o p main.cvo price.cvo", 1, "main.cvo is stale.*interface of Price")
	expectFailure(f, "link -o p main.cvo", 1, "no implementation of the module Price")
}

// Item's own signature and summary stay the same when the record that it passes on changes.
func TestStaleTypesOfIndirectModulesAreRefused(t *testing.T) {
	f := harness.NewFolder(t, files{
		"size.ml": "type t = { w : int; h : int } let unit = { w = 1; h = 2 }",
		"item.ml": "let size () = Size.unit", "box.mli": "type t = Size.t",
		"main.ml": "let () = print_int (Item.size ()).h", "both.ml": "let size : Box.t = Size.unit",
	})
	caravan(f, "compile -opaque size.ml item.ml box.mli")
	caravan(f, "compile -w -40 main.ml")
	f.Replace("size.ml", "w : int; h : int", "h : int; w : int")
	caravan(f, "compile -opaque size.ml item.ml")
	expectFailure(f, "link -o p size.cvo item.cvo main.cvo", 1, "main.cvo is stale.*interface of Item")
	expectFailure(f, "compile both.ml", 1, "Box is stale.*interface of Size")
	caravan(f, "compile -w -40 main.ml")
	caravan(f, "link -o p size.cvo item.cvo main.cvo")
	expect(t, "the program", f.Must("./p").Stdout, "2")
}

func TestMissingSummaryOnlyWarns(t *testing.T) {
	f := harness.NewFolder(t, shop())
	caravan(f, "compile -o lib price.mli price.ml")
	if log := f.Caravan("compile", "-import", "lib/price.cvi", "main.ml").Stderr; !strings.Contains(log, "Warning 58") {
		t.Errorf("no warning: %s", log)
	}
	caravan(f, "link -o p -lib lib/price.cvo main.cvo")
	expect(t, "the program", f.Must("./p", "100").Stdout, "total 120\n")
}

func TestLibraryMembersAreLinkedOnlyIfMentioned(t *testing.T) {
	f := harness.NewFolder(t, files{
		"used.ml":   `let () = print_string "used " let one = 1`,
		"unused.ml": `let () = print_string "unused "`,
		"main.ml":   `let () = print_int Kit.Used.one`,
	})
	caravan(f, "compile -wrap Kit used.ml unused.ml")
	caravan(f, "compile main.ml")
	const link = "link -o p -lib kit__Unused.cvo -lib kit__Used.cvo main.cvo"
	caravan(f, link)
	expect(t, "a member whose only use is inlined", f.Must("./p").Stdout, "used 1")
	caravan(f, link+" -alwayslink kit__Unused.cvo")
	expect(t, "-alwayslink", f.Must("./p").Stdout, "unused used 1")
}

// Each module is given the files of the modules that it names and no others.
// A link of this many files reads each twice, into memory that it uses again, where a build has them all at hand.
func TestLargeLinkMatchesBuild(t *testing.T) {
	const modules = 220
	files, sources := harness.Files{"m0.ml": "let f n = n + 1"}, "m0.ml"
	for i := 1; i < modules; i++ {
		name := fmt.Sprintf("m%d.ml", i)
		files[name], sources = fmt.Sprintf("let f n = List.length (List.map M%d.f [ n; %d ])\nlet () = print_endline \"%[2]d\"; at_exit (fun () -> ignore (Sys.opaque_identity f))", i-1, i), sources+" "+name
	}
	f := harness.NewFolder(t, files)
	caravan(f, "build -g -o built "+sources)
	caravan(f, "compile "+sources)
	caravan(f, "link -g -o linked "+strings.ReplaceAll(sources, ".ml", ".cvo"))
	if f.Read("built") != f.Read("linked") {
		t.Error("the executables differ")
	}
}

func TestInterfacesCarryWhatTheyReferTo(t *testing.T) {
	f := harness.NewFolder(t, files{
		"unit.ml":   "type t = Gram | Litre let names = [ \"g\"; \"l\" ]",
		"hidden.ml": "type t = int",
		"amount.ml": "type t = { n : int; unit : Unit.t } type other = Hidden.t",
		"item.ml":   "let flour : Amount.t = { n = 500; unit = Gram }",
		"units.ml":  "module All = Unit",
		"main.ml": "let () = match Shop.Item.flour with { n; unit = Gram } -> print_int n | _ -> ()\n" +
			"module Copy = struct include Shop.Units end let () = print_string (List.hd Copy.All.names)",
	})
	compile := func(module, flags string, imports ...string) {
		for _, name := range imports {
			flags += " -import each/shop__" + name + ".cvi -import each/shop__" + name + ".cvx"
		}
		caravan(f, "compile -label //shop -w -40 -o each "+flags+" "+module+".ml")
	}
	compile("unit", "-wrap Shop")
	compile("hidden", "-wrap Shop")
	compile("amount", "-wrap Shop", "Unit", "Hidden")
	compile("item", "-wrap Shop", "Amount")
	compile("units", "-wrap Shop", "Unit")
	compile("main", "", "Item", "Units")
	if got := caravan(f, "inspect each/shop__Item.cvi"); !strings.Contains(got, "carries Shop__Unit.t") || strings.Contains(got, "Hidden") {
		t.Errorf("Item should carry Unit.t, which Amount.t needs, and nothing of Hidden:\n%s", got)
	}

	caravan(f, "compile -o whole -wrap Shop item.ml units.ml amount.ml hidden.ml unit.ml")
	caravan(f, "compile -o whole -w -40 main.ml")
	expectSameFiles(f, "whole", "each")
	caravan(f, "link -o p -lib each/shop__Item.cvo -lib each/shop__Units.cvo -lib each/shop__Unit.cvo each/main.cvo")
	expect(t, "the program", f.Must("./p").Stdout, "500g")
}

func TestWrapperAsAValue(t *testing.T) {
	f := harness.NewFolder(t, files{
		"a.ml": "let x = 1", "b.ml": "let y = 2",
		"again.ml": "module K = Kit",
		"main.ml": "module Sum (M : sig module A : sig val x : int end end) = struct let x = M.A.x end\n" +
			"module S = Sum (Again.K) include Again.K let () = print_int (S.x + B.y)",
	})
	caravan(f, "compile -o kit -wrap Kit a.ml b.ml")
	caravan(f, "compile -o again -I kit again.ml")
	caravan(f, "compile -I again main.ml")
	caravan(f, "link -o p -lib kit/kit__A.cvo -lib kit/kit__B.cvo -lib again/again.cvo main.cvo")
	expect(t, "the program", f.Must("./p").Stdout, "3")
}

func TestWorkerGivesTheSameBytesAndSurvivesBadRequests(t *testing.T) {
	f := harness.NewFolder(t, shop())
	f.Write(files{"bad.ml": "let x = 1 + ()"})
	caravan(f, "compile -o lib price.mli price.ml")
	caravan(f, "compile -o fresh -I lib main.ml")

	var requests strings.Builder
	commands := []string{"compile -o one -I lib main.ml", "compile bad.ml", "compile -nonsense", "compile -o two -I lib main.ml"}
	for i, command := range commands {
		request := map[string]any{"requestId": i + 1, "arguments": strings.Fields(command), "sandboxDir": filepath.Base(f.Dir)}
		if err := json.NewEncoder(&requests).Encode(request); err != nil {
			t.Fatal(err)
		}
	}
	worker := exec.Command(harness.Compiler(t), "--persistent_worker")
	worker.Dir, worker.Stdin = filepath.Dir(f.Dir), strings.NewReader(requests.String())
	responses, err := worker.Output()
	if err != nil {
		t.Fatal(err)
	}
	codes := [4]int{-1, -1, -1, -1}
	for line := range strings.Lines(string(responses)) {
		var response struct{ RequestID, ExitCode int }
		if err := json.Unmarshal([]byte(line), &response); err != nil {
			t.Fatal(err)
		}
		codes[response.RequestID-1] = response.ExitCode
	}
	if codes != [4]int{0, 1, 2, 0} {
		t.Fatalf("the exit codes are %v:\n%s", codes, responses)
	}
	expectSameFiles(f, "fresh", "one")
	expectSameFiles(f, "fresh", "two")
}
