package bazel

import (
	"debug/elf"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"caravan/tests/consumer"
	"caravan/tests/harness"
)

// The steps share one Bazel server, because starting one takes longer than any of them.
func TestRules(t *testing.T) {
	w := newWorkspace(t, "", unpacked(t), shop())
	for _, spawn := range w.build("//app") {
		if spawn.Runner != "worker" && spawn.Runner != "multiplex-worker" {
			t.Errorf("%s ran as %s, not in a worker", spawn.Name(), spawn.Runner)
		}
	}
	if logs, _ := filepath.Glob(w.bazel.OutputBase + "/bazel-workers/multiplex-worker-*.log"); len(logs) != 1 {
		t.Errorf("want one multiplex worker, found %q", logs)
	}
	w.expectOutput("20 percent is 10\n", "50")

	w.step("early cut-off", shop(), testEarlyCutOff)
	w.step("inlining across targets", shop(), testInlining)
	w.step("explain", shop(), testExplain)
	w.step("one action or many", shop(), testSameBytes)
	w.step("declared inputs", nil, testDeclaredInputs)
	w.step("strict dependencies", shop(), testStrictDependencies)
	w.step("attributes", nil, testAttributes)
	w.step("ocaml_test", nil, testTestRule)
	w.step("debugging", nil, testDebugging)
}

func testEarlyCutOff(t *testing.T, w *workspace) {
	w.Replace("base/percent.ml", "type t", "(* Hundredths. *)\n\ntype t")
	w.expectRan(w.build("//app"), "base__Percent link")
	w.Env = []string{"OCAMLRUNPARAM=b"}
	trace := w.Run("bazel-bin/app/app", "-1").Stderr
	if !regexp.MustCompile(`(?s)"base/percent.ml", (line )?5,.*file "base/percent.ml"[^\n]*line 5.*"money/invoice.ml"`).MatchString(trace) {
		t.Errorf("the inlined assertion and its backtrace should have moved to line 5:\n%s", trace)
	}

	w.Replace("base/percent.mli", "type t", "(** Hundredths. *)\ntype t")
	w.expectRan(w.build("//app"), "base__Percent")

	w.Replace("base/percent.ml", " percent", "%%")
	w.expectRan(w.build("//app"), "base__Percent link")
	w.expectOutput("20% is 10\n", "50")

	w.Write(files{"base/added.ml": "let x = 1"})
	defer os.Remove(w.Path("base/added.ml"))
	w.Replace("base/BUILD.bazel", `"Log": []`, `"Log": [], "Added": []`)
	w.expectRan(w.build("//app"), "base__Added link")

	w.Replace("base/percent.ml", "/ 100", "/ 10")
	w.expectRan(w.build("//app"), "base__Percent link money__Invoice money__Tax")
	w.expectOutput("20% is 100\n", "50")
}

func testDebugging(t *testing.T, w *workspace) {
	w.build("-c", "dbg", "//app")
	program := must(elf.Open(w.Path("bazel-bin/app/app")))(t)
	defer program.Close()
	if program.Section(".debug_line") == nil {
		t.Error("-c dbg gave no line tables")
	}
	if !slices.ContainsFunc(must(program.Symbols())(t), func(s elf.Symbol) bool { return s.Name == "caravan_gate" }) {
		t.Error("the runtime's symbols are missing")
	}
}

func testInlining(t *testing.T, w *workspace) {
	// The line table shows where each instruction came from.
	holdsApply := func(flags ...string) bool {
		w.build(append(flags, "//app")...)
		w.expectOutput("20 percent is 10\n", "50")
		code := w.Caravan("inspect", "bazel-bin/money/_objs/money/money__Invoice.cvo").Stdout
		return regexp.MustCompile(`Base__Percent\.apply#\d+ in Money__Invoice\.print`).MatchString(code)
	}
	if !holdsApply() {
		t.Error("Percent.apply was not inlined into Invoice")
	}
	if holdsApply("--@rules_caravan//rules:opt=0") {
		t.Error("Percent.apply was inlined at level 0")
	}
	w.Replace("base/BUILD.bazel", "module_deps", `copts = ["-opaque"], module_deps`)
	if holdsApply() {
		t.Error("Percent.apply was inlined under -opaque")
	}
	w.Replace("base/percent.ml", "n * p", "p * n")
	for _, spawn := range w.build("//app") {
		if spawn.Mnemonic == "OCamlCompile" && spawn.Name() != "base__Percent" {
			t.Errorf("under -opaque an edit recompiled %s", spawn.Name())
		}
	}
	w.expectFailure("must be one of 0, classic, 2, 3", "build", "--@rules_caravan//rules:opt=fast", "//app")
}

func testExplain(t *testing.T, w *workspace) {
	w.build("--output_groups=explain", "//money", "//app")
	for _, report := range []string{"money/money.explain.txt", "money/money.explain.html"} {
		if text := w.Read("bazel-bin/" + report); !strings.Contains(text, "inlined Base.Percent.apply") {
			t.Errorf("%s does not say that Percent.apply was inlined:\n%s", report, text)
		}
	}
	if text := w.Read("bazel-bin/app/app.explain.json"); !strings.Contains(text, `"file": "app/`) {
		t.Errorf("the binary's report names none of its sources:\n%s", text)
	}
}

// testSameBytes compares workers and one action per module with sandboxes and one action per target.
func testSameBytes(t *testing.T, w *workspace) {
	w.build("//app")
	before := files{"bazel-bin/app/app": w.Read("bazel-bin/app/app")}
	for _, path := range must(filepath.Glob(w.Path("bazel-bin/*/_objs/*/*.cv?")))(t) {
		name := must(filepath.Rel(w.Dir, path))(t)
		before[name] = w.Read(name)
	}
	for _, name := range []string{"app/BUILD.bazel", "base/BUILD.bazel", "money/BUILD.bazel"} {
		w.Write(files{name: regexp.MustCompile(`module_deps = .*\}`).ReplaceAllString(w.Read(name), "")})
	}
	if spawns := w.build("//app", "--spawn_strategy=sandboxed"); len(spawns) != 3 {
		t.Errorf("want three compilations and no link, got %d actions", len(spawns))
	}
	for name, content := range before {
		if w.Read(name) != content {
			t.Errorf("%s differs", name)
		}
	}
}

// testDeclaredInputs runs each action as a remote executor would: in a root that holds its inputs and nothing else.
func testDeclaredInputs(t *testing.T, w *workspace) {
	spawns := w.build("//app", "--compilation_mode=dbg", "--spawn_strategy=sandboxed", "--materialize_param_files")
	if len(spawns) != 7 {
		t.Fatalf("want six compilations and a link, got %d actions", len(spawns))
	}
	execRoot := strings.TrimSpace(w.run("info", "execution_root"))
	for _, spawn := range spawns {
		root := runInEmptyRoot(t, spawn, execRoot)
		for _, output := range spawn.ActualOutputs {
			if root.Read(output.Path) != string(must(os.ReadFile(filepath.Join(execRoot, output.Path)))(t)) {
				t.Errorf("%s differs", output.Path)
			}
		}
	}
}

func runInEmptyRoot(t *testing.T, spawn consumer.Spawn, execRoot string) *harness.Folder {
	root := harness.NewFolder(t, nil)
	for _, input := range spawn.Inputs {
		if err := harness.CopyFile(root.Path(input.Path), filepath.Join(execRoot, input.Path)); err != nil {
			t.Fatal(err)
		}
	}
	for _, output := range spawn.ActualOutputs {
		if err := os.MkdirAll(filepath.Dir(root.Path(output.Path)), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	if len(spawn.EnvironmentVariables) > 0 {
		t.Errorf("%s has the environment %v", spawn.Name(), spawn.EnvironmentVariables)
	}
	process := &syscall.SysProcAttr{Chroot: root.Dir}
	if os.Geteuid() != 0 {
		process.Cloneflags = syscall.CLONE_NEWUSER
		process.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
	}
	attributes := &os.ProcAttr{Dir: "/", Env: []string{}, Files: []*os.File{os.Stdin, os.Stdout, os.Stderr}, Sys: process}
	started, err := os.StartProcess(spawn.CommandArgs[0], spawn.CommandArgs, attributes)
	if os.IsPermission(err) {
		t.Skip("this system does not let the test change its root: ", err)
	}
	if state := must(must(started, err)(t).Wait())(t); !state.Success() {
		t.Fatalf("%q: %v", spawn.CommandArgs, state)
	}
	return root
}

func testStrictDependencies(t *testing.T, w *workspace) {
	const useBase = "let () = Base.Log.say \"\"\nlet ()"
	for _, c := range []struct {
		message string
		edits   [][3]string
	}{
		{`Add "//base:base" to the deps of //app:app`, [][3]string{{"app/main.ml", "let ()", useBase}}},
		{`Add "//base:base" to the deps of //app:app`, [][3]string{
			{"app/main.ml", "let ()", useBase}, {"app/BUILD.bazel", `"Main": ["Money.Invoice"]`, ""}}},
		{`Main uses Base.Log.* Add "//base:base" to deps`, [][3]string{{"app/BUILD.bazel", `["Money.Invoice"]`, `["Base.Log"]`}}},
		{`(?s)Money.Coin.*module_deps of //app:app is stale`, [][3]string{{"app/main.ml", "let ()", "let _ = Money.Coin.sizes let ()"}}},
		{`(?s)module Tax is not defined.*module_deps of //money:money is stale`, [][3]string{{"money/BUILD.bazel", `["Tax", `, "["}}},
		{`stale: Gone is not a module in srcs`, [][3]string{{"money/BUILD.bazel", `"Coin"`, `"Gone"`}}},
		{`Tax -> Invoice -> Tax|Invoice -> Tax -> Invoice`, [][3]string{{"money/BUILD.bazel", `"Tax": [`, `"Tax": ["Invoice", `}}},
		{`//base:base and //money:money both define the module Base`, [][3]string{{"money/BUILD.bazel", "deps", `module_name = "Base", deps`}}},
	} {
		for _, edit := range c.edits {
			w.Replace(edit[0], edit[1], edit[2])
		}
		w.expectFailure(c.message, "build", "//app")
		w.Write(shop())
	}

	w.Write(files{"money/list.ml": "let length _ = 0", "money/coin.ml": "let n = List.length []"})
	defer os.Remove(w.Path("money/list.ml"))
	w.expectFailure("does not say that Coin uses List", "build", "//money")
}

func testAttributes(t *testing.T, w *workspace) {
	w.Write(files{
		"attrs/BUILD.bazel": load + `
ocaml_library(name = "flat", srcs = ["one.ml"], wrapped = False)
ocaml_library(name = "front", srcs = ["front.ml", "inner.ml", "shape.mli"], deps = [":flat"],
    module_deps = {"Front": ["Inner", "Shape"], "Inner": ["One", "Shape"], "Shape": []})
ocaml_library(name = "my-plugin", srcs = ["hook.ml"], alwayslink = True, data = ["greeting.txt"])
ocaml_library(name = "idle", srcs = ["hook.ml"], module_name = "Other")
genrule(name = "generate", outs = ["made.ml"], cmd = "echo 'let three = 3' > $@")
ocaml_binary(name = "attrs", srcs = ["main.ml", ":generate"], deps = [":front", ":idle", ":my-plugin"],
    opens = ["Front"], copts = ["-noassert"], env = {"WHO": "you"}, module_deps = {"Main": ["Made"]})`,
		"attrs/one.ml":       "let one = 1",
		"attrs/shape.mli":    "type t = Side of int",
		"attrs/inner.ml":     "let two = Shape.Side (One.one + 1)",
		"attrs/front.ml":     "module Public = Inner let side (Shape.Side n) = n",
		"attrs/hook.ml":      `let () = print_string (In_channel.with_open_text "attrs/greeting.txt" In_channel.input_all)`,
		"attrs/greeting.txt": "hello ",
		"attrs/main.ml":      `let () = assert (1 = 2); Printf.printf "%s %d %d" (Sys.getenv "WHO") (side Public.two) Made.three`,
	})
	if got, want := w.run("run", "//attrs"), "hello you 2 3"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func testTestRule(t *testing.T, w *workspace) {
	w.Write(files{
		"check/BUILD.bazel": load + `
[ocaml_test(name = name, srcs = ["cat.ml"], data = ["in.txt"], args = ["$(rootpath in.txt)", status],
    env = {"FILE": "$(rootpath in.txt)"}, expected = expected, size = "small")
 for name, status, expected in [
    ("passes", "0", None), ("matches", "0", "right.txt"), ("fails", "3", None),
    ("differs", "0", "in.txt"), ("matches_but_fails", "3", "right.txt")]]`,
		"check/cat.ml": `let cat path = print_string (In_channel.with_open_bin path In_channel.input_all)
let () = cat Sys.argv.(1); cat (Sys.getenv "FILE"); exit (int_of_string Sys.argv.(2))`,
		"check/in.txt":    "line\n",
		"check/right.txt": "line\nline\n",
	})
	summary, err := w.bazel.Run("test", "//check:all", "--test_output=errors")
	for _, want := range []string{
		`:passes +PASSED`, `:matches +PASSED`, `:fails +FAILED`, `:differs +FAILED`, `:matches_but_fails +FAILED`, `\n line\n\+line\n`,
	} {
		if !regexp.MustCompile(want).MatchString(summary) {
			t.Fatalf("no %q in %v", want, err)
		}
	}
}

// The second workspace stands for another machine: another folder, output base and copy of the toolchain.
func TestRemoteCache(t *testing.T) {
	first, second := newWorkspace(t, "", unpacked(t), shop()), newWorkspace(t, "", unpacked(t), shop())
	cache := must(consumer.StartCache(t.TempDir()))(t)
	defer cache.Stop()
	t.Log("the cache is", cache.Server)
	flags := []string{"//app", "--remote_cache=" + cache.URL, "--experimental_output_paths=strip", "--worker_sandboxing",
		"--experimental_worker_multiplex_sandboxing", "--remote_download_toplevel"}
	first.expectRan(first.build(flags...), "base__Log base__Percent link main money__Coin money__Invoice money__Tax")

	second.Replace("base/percent.ml", "type t", "(* Hundredths. *)\ntype t")
	second.expectRan(second.build(flags...), "base__Percent link")
	second.expectOutput("20 percent is 10\n", "50")

	// Path mapping lets another configuration share every result.
	second.Write(shop())
	hits := second.build(append(flags, "--compilation_mode=opt")...)
	if second.expectRan(hits, ""); len(hits) != 7 {
		t.Errorf("want 7 cache hits, got %d", len(hits))
	}
	if _, err := os.Stat(second.Path("bazel-bin/base/_objs/base/base__Log.cvo")); err == nil {
		t.Error("an intermediate file was downloaded")
	}
	if first.Read("bazel-bin/app/app") != second.Read("bazel-bin/app/app") {
		t.Error("the executables differ")
	}
}
