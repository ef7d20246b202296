// Package bazel tests the rules by running Bazel in workspaces that use the release archive.
// Under `go test`, CARAVAN_DIST must name the archive.
package bazel

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"caravan/tests/consumer"
	"caravan/tests/harness"
)

type files = harness.Files

// workspace's methods end the test if Bazel fails unexpectedly.
type workspace struct {
	*harness.Folder
	bazel *consumer.Workspace
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func archive(t *testing.T) string {
	path := cmp.Or(harness.Runfile("toolchain/rules_caravan.tar.gz"), os.Getenv("CARAVAN_DIST"))
	if path == "" {
		t.Skip("set CARAVAN_DIST to the output of //toolchain:dist, or run this test with Bazel")
	}
	return path
}

func newWorkspace(t *testing.T, version string, contents ...files) *workspace {
	w := &workspace{Folder: harness.NewFolder(t, nil)}
	for _, part := range contents {
		w.Write(part)
	}
	w.bazel = &consumer.Workspace{
		Dir:        w.Dir,
		OutputBase: filepath.Join(t.TempDir(), "out"),
		Wrapper:    filepath.Join(must(harness.Checkout())(t), "bazelw"),
		Version:    version,
	}
	t.Cleanup(func() {
		if err := w.bazel.Close(); err != nil {
			t.Error(err)
		}
	})
	return w
}

// unpacked returns the files that make a workspace use the release archive, unpacked in a new place.
func unpacked(t *testing.T) files {
	return files{"MODULE.bazel": must(consumer.Unpack(archive(t), t.TempDir()))(t), ".bazelrc": "common --noenable_workspace\n"}
}

// step runs a subtest in the workspace, and then undoes its edits of the given files.
func (w *workspace) step(name string, restore files, test func(t *testing.T, w *workspace)) {
	w.T.(*testing.T).Run(name, func(t *testing.T) {
		folder := *w.Folder
		folder.T = t
		defer folder.Write(restore)
		test(t, &workspace{&folder, w.bazel})
	})
}

func (w *workspace) run(args ...string) string {
	w.T.Helper()
	return must(w.bazel.Run(args...))(w.T)
}

func (w *workspace) build(args ...string) []consumer.Spawn {
	w.T.Helper()
	return must(w.bazel.Build(args...))(w.T)
}

func (w *workspace) expectFailure(message string, args ...string) {
	w.T.Helper()
	if _, err := w.bazel.Run(args...); err == nil || !regexp.MustCompile(message).MatchString(err.Error()) {
		w.T.Errorf("want a failure with %q, got %v", message, err)
	}
}

// expectRan checks which actions ran and were not cache hits: modules by their files' name, and "link".
func (w *workspace) expectRan(spawns []consumer.Spawn, want string) {
	w.T.Helper()
	var ran []string
	for _, spawn := range spawns {
		if !spawn.CacheHit {
			ran = append(ran, map[string]string{"OCamlCompile": spawn.Name(), "OCamlLink": "link"}[spawn.Mnemonic])
		}
	}
	if slices.Sort(ran); strings.Join(ran, " ") != want {
		w.T.Errorf("ran %q, want %q", ran, want)
	}
}

func (w *workspace) expectOutput(want string, args ...string) {
	w.T.Helper()
	if got := w.Must("bazel-bin/app/app", args...).Stdout; got != want {
		w.T.Errorf("the program printed %q, want %q", got, want)
	}
}

const load = `load("@rules_caravan//rules:defs.bzl", "ocaml_binary", "ocaml_library", "ocaml_test")` +
	"\npackage(default_visibility = [\"//visibility:public\"])\n"

// shop is a program over two libraries: app uses money, which uses base.
func shop() files {
	return files{
		"base/BUILD.bazel": load + `ocaml_library(name = "base", srcs = glob(["*.ml", "*.mli"]),
    module_deps = {"Percent": [], "Log": []})`,
		"base/percent.mli": "type t\nval make : int -> t\nval apply : t -> int -> int\nval describe : t -> string",
		"base/percent.ml": "type t = int\nlet make n = n\nlet apply p n = assert (n >= 0); n * p / 100\n" +
			"let[@inline never] describe p = Printf.sprintf \"%d percent\" p",
		"base/log.ml": "let[@inline never] say text = print_endline text",
		"money/BUILD.bazel": load + `ocaml_library(name = "money", srcs = glob(["*.ml"]), deps = ["//base"],
    module_deps = {"Tax": ["Base.Percent"], "Invoice": ["Tax", "Base.Percent", "Base.Log"], "Coin": []})`,
		"money/tax.ml":  "let rate = Base.Percent.make 20",
		"money/coin.ml": "let sizes = [ 1; 2; 5 ]",
		"money/invoice.ml": "open Base\nlet[@inline never] print n =\n" +
			"  Log.say (Percent.describe Tax.rate ^ \" is \" ^ string_of_int (Percent.apply Tax.rate n))",
		"app/BUILD.bazel": load + `ocaml_binary(name = "app", srcs = ["main.ml"], deps = ["//money"],
    module_deps = {"Main": ["Money.Invoice"]})`,
		"app/main.ml": "let () = Money.Invoice.print (int_of_string Sys.argv.(1))",
	}
}
