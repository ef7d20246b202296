// Package cli tests the caravan command as its users meet it. Every command runs with an empty environment.
package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"caravan/tests/harness"
)

type files = harness.Files

func expect(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

// expectFailure runs the compiler and checks its exit code, its message, and that it left the folder as it was.
func expectFailure(f *harness.Folder, command string, code int, message string) {
	f.T.Helper()
	before, _ := filepath.Glob(f.Path("*"))
	result := f.Run(harness.Compiler(f.T), strings.Fields(command)...)
	if result.Code != code || result.Stdout != "" || !regexp.MustCompile("(?s)"+message).MatchString(result.Stderr) {
		f.T.Errorf("caravan %s: exit %d, want %d with %q:\n%s%s", command, result.Code, code, message, result.Stdout, result.Stderr)
	}
	if after, _ := filepath.Glob(f.Path("*")); !slices.Equal(before, after) {
		f.T.Errorf("caravan %s left %q", command, after)
	}
}

func TestBadInputAndWrongCalls(t *testing.T) {
	f := harness.NewFolder(t, files{
		"ok.ml": "let x = 1", "sub/ok.ml": "", "syntax.ml": "let x = )", "typo.ml": "\nlet x = 1 + \"2\"",
		"follower.ml": "let y = Typo.x", "lost.ml": "let x = Nowhere.x", "posix.ml": "let x = Unix.time ()",
		"stub.ml":    `external f : int -> int = "my_stub" let _ = f 1`,
		"sampler.ml": "let _ = Gc.Memprof.(start ~sampling_rate:0.1 null_tracker)",
		"a.ml":       "let x = B.x", "b.ml": "let x = C.x", "c.ml": "let x = A.x", "stdlib.ml": "",
		"abstract.mli": "val x : int", "needy.ml": "let () = print_int Abstract.x", "warn.ml": "let f (Some x) = x",
	})
	if err := os.Symlink("ok.ml", f.Path("alias")); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		command string
		code    int
		message string
	}{
		{"build -o p syntax.ml", 1, `^File "syntax.ml", line 1, characters 8-9:.*Syntax error`},
		{"build -o p follower.ml typo.ml", 1, `^File "typo.ml", line 2, characters 12-15:[^F]*$`},
		{"build -o p syntax.ml typo.ml", 1, `"syntax.ml".*"typo.ml"`},
		{"build -o p missing.ml", 1, `^File "missing.ml".*no such file`},
		{"build -o p lost.ml", 1, `^File "lost.ml", line 1, characters 8-.*module Nowhere is not defined`},
		{"build -o p posix.ml", 1, `does not provide the Unix library yet`},
		{"build -o p -build-dir= stub.ml", 1, `"my_stub".*C stubs are not supported yet`},
		{"build -o p -build-dir= -O2 sampler.ml", 1, `uses Gc.Memprof, which Caravan does not support yet`},
		{"build -o p a.ml b.ml c.ml", 1, `^File "a.ml", line 1.*A -> B -> C -> A.*"b.ml".*"c.ml"`},
		{"build -o p ok.ml sub/ok.ml", 1, `ok.ml and sub/ok.ml both define the module Ok`},
		{"build -o p stdlib.ml", 1, `already defines the module Stdlib`},
		{"build -o p -build-dir= abstract.mli needy.ml", 1, `no implementation of the module Abstract`},
		{"build -o nowhere/p ok.ml", 1, `cannot write nowhere/p`},
		{"build -o p -warn-error +8 warn.ml", 1, `Error \(warning 8`},
		{"check warn.ml", 0, `^File "warn.ml".*Warning 8`},
		{"check -w -8 warn.ml", 0, `^$`},
		{"check -json typo.ml", 1, `^\{.*"typo.ml"`},
		{"inspect ok.ml", 1, `ok.ml: this is not a`},
		{"", 2, `Usage`},
		{"biuld", 2, `Did you mean.*build`},
		{"build ok.ml", 2, `-o`},
		{"build -o p", 2, `no source files`},
		{"build -O9 -o p ok.ml", 2, `-O9`},
		{"build -w nonsense! -o p ok.ml", 2, `not a list of warnings`},
		{"build -o p ok.c", 2, `neither a .ml nor a .mli`},
		{"build -o typo.ml ok.ml", 2, `would overwrite`},
		{"build -o alias ok.ml", 2, `would overwrite the input ok.ml`},
	} {
		expectFailure(f, c.command, c.code, c.message)
	}
	expect(t, "the input", f.Read("ok.ml"), "let x = 1")
}

func TestInitialisationKeepsTheGivenOrder(t *testing.T) {
	f := harness.NewFolder(t, files{
		"a.ml": `let () = print_string "a"`, "a.mli": "",
		"b.ml": `let () = print_string "b"`,
		"c.ml": `open! B let () = print_string "c"`,
	})
	for order, want := range map[string]string{"a.mli b.ml a.ml": "ba", "a.ml b.ml a.mli": "ab", "c.ml a.ml b.ml": "bca"} {
		expect(t, order, f.Caravan(strings.Fields("run "+order)...).Stdout, want)
	}
}

func TestNameFromAnOpenIsNoCycle(t *testing.T) {
	f := harness.NewFolder(t, files{
		"server.ml": "module Config = struct let port = 80 end",
		"start.ml":  "open Server let port = Config.port",
		"config.ml": "let () = print_int Start.port",
	})
	expect(t, "the program", f.Caravan("run", "config.ml", "server.ml", "start.ml").Stdout, "80")
	f.Write(files{"server.ml": ""})
	expectFailure(f, "check config.ml server.ml start.ml", 1, `^File "config.ml".*Config -> Start -> Config.*"start.ml"`)
}

func TestTheLikeliestNameFromAnOpenIsDropped(t *testing.T) {
	for _, opened := range []string{"Server", "Server.Inner"} {
		f := harness.NewFolder(t, files{
			"server.ml": "module Config = struct let port = 80 end module Inner = struct module Config = Config end",
			"start.ml":  "open " + opened + " let port = Config.port",
			"config.ml": `open Printf let () = printf "%d" Start.port`,
		})
		expect(t, opened, f.Caravan("run", "config.ml", "server.ml", "start.ml").Stdout, "80")
	}
}

func TestRunPassesArgumentsAndStatus(t *testing.T) {
	f := harness.NewFolder(t, files{"é t/echo.ml": `let () = print_string (Sys.argv.(1) ^ Sys.argv.(2)); exit 7`})
	got := f.Run(harness.Compiler(t), "run", "é t/echo.ml", "-O0", "--", "-o", "x y")
	if want := (harness.Result{Stdout: "-ox y", Code: 7}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func shop() files {
	return files{
		"price.mli": "val with_tax : int -> int\nval report : int -> unit",
		"price.ml": "let with_tax n = assert (n >= 0); n * 120 / 100\n" +
			"let[@inline never] report n = Printf.printf \"total %d\\n\" n",
		"main.ml":  "let () = Price.(report (with_tax (int_of_string Sys.argv.(1))))",
		"other.ml": "let f (Some x) = x",
	}
}

var shopSources = []string{"main.ml", "other.ml", "price.ml", "price.mli"}

func TestSameBytesAnywhere(t *testing.T) {
	here, there := harness.NewFolder(t, shop()), harness.NewFolder(t, shop())
	for _, name := range []string{"bin/caravan", "lib/caravan/runtime", "lib/caravan/stdlib.cva"} {
		if err := harness.CopyFile(there.Path("moved/"+name), filepath.Join(harness.Toolchain(t), name)); err != nil {
			t.Fatal(err)
		}
	}
	here.Caravan(append([]string{"build", "-j", "1", "-o", "p"}, shopSources...)...)
	there.Must("moved/bin/caravan", append([]string{"build", "-j", "8", "-o", "q"}, shopSources...)...)
	if here.Read("p") != there.Read("q") {
		t.Error("the executables differ")
	}
}

func TestBuildRecompilesOnlyWhatChanged(t *testing.T) {
	f := harness.NewFolder(t, shop())
	typeChecked := regexp.MustCompile(`type-checking (\S+):`)
	step := func(what, wantCompiled, wantOutput string, flags ...string) {
		t.Helper()
		log := f.Caravan(slices.Concat([]string{"build", "-v", "1", "-o", "p"}, flags, shopSources)...).Stderr
		var compiled []string
		for _, match := range typeChecked.FindAllStringSubmatch(log, -1) {
			compiled = append(compiled, match[1])
		}
		slices.Sort(compiled)
		expect(t, what, strings.Join(compiled, " "), wantCompiled)
		expect(t, what, f.Must("./p", "100").Stdout, wantOutput)
		if strings.Count(log, "Warning 8") != 1 {
			t.Errorf("%s: the warning is not there once:\n%s", what, log)
		}
		f.Caravan(slices.Concat([]string{"build", "-build-dir=", "-o", "clean"}, flags, shopSources)...)
		if f.Read("p") != f.Read("clean") {
			t.Errorf("%s: a clean build gives other bytes", what)
		}
	}
	all := strings.Join(shopSources, " ")
	step("at first", all, "total 120\n")
	step("no change", "", "total 120\n")
	f.Replace("price.ml", "let with_tax", "(* Prices. *)\n\nlet with_tax")
	step("a comment", "price.ml", "total 120\n")
	if failure := f.Run("./p", "-1").Stderr; !strings.Contains(failure, `"price.ml", line 3`) && !strings.Contains(failure, `"price.ml", 3,`) {
		t.Errorf("the inlined assertion has not moved to line 3: %s", failure)
	}
	f.Replace("price.ml", "total", "sum")
	step("a body that is not exported", "price.ml", "sum 120\n")
	f.Replace("price.ml", "120", "105")
	step("an inlined body", "main.ml price.ml", "sum 105\n")
	f.Write(files{"_caravan/p/main.ml.record": "damaged"})
	step("a damaged record", "main.ml", "sum 105\n")
	step("another level", all, "sum 105\n", "-O0")
}

func TestTwoBuildsAtOnce(t *testing.T) {
	f := harness.NewFolder(t, shop())
	compiler := harness.Compiler(t)
	var builds sync.WaitGroup
	for _, level := range harness.Levels() {
		builds.Go(func() {
			if result := f.Run(compiler, append([]string{"build", level, "-o", "p"}, shopSources...)...); result.Code != 0 {
				t.Errorf("%s: %+v", level, result)
			}
		})
	}
	builds.Wait()
	expect(t, "the survivor", f.Must("./p", "100").Stdout, "total 120\n")
}

func TestFullDisk(t *testing.T) {
	expectFailure(harness.NewFolder(t, files{"a.ml": ""}), "build -o /dev/full a.ml", 1, "cannot write /dev/full: no space left")
}
