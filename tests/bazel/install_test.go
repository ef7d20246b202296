package bazel

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"caravan/tests/harness"
)

// examples returns the repository's examples, to be built in another workspace.
func examples(t *testing.T) files {
	checkout := os.DirFS(must(harness.Checkout())(t))
	found := files{}
	err := fs.WalkDir(checkout, "examples", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			found[path] = string(must(fs.ReadFile(checkout, path))(t))
		}
		return err
	})
	return must(found, err)(t)
}

func (w *workspace) expectMainJob() {
	w.T.Helper()
	if got, want := w.run("run", "//examples/ledger"), w.Read("examples/ledger/bakery.expected"); got != want {
		w.T.Errorf("the ledger printed\n%s\nwant\n%s", got, want)
	}
	w.run("test", "//examples/...")
}

func TestInstallFromArchive(t *testing.T) {
	path := archive(t)
	sum := sha256.Sum256(must(os.ReadFile(path))(t))
	where := fmt.Sprintf(`urls = ["file://%s"], integrity = "sha256-%s"`, path, base64.StdEncoding.EncodeToString(sum[:]))
	// bazelw downloads nothing, but Bazel looks in --distdir first.
	distdir := " --distdir=" + filepath.Dir(path)
	module := "bazel_dep(name = \"rules_caravan\")\narchive_override(module_name = \"rules_caravan\", " + where + ")"
	for _, c := range []struct {
		name, version string
		setup         files
	}{
		{"Bazel 7 with Bzlmod", "", files{"MODULE.bazel": module, ".bazelrc": "common --noenable_workspace" + distdir}},
		{"Bazel 9 with Bzlmod", "9.0.0", files{"MODULE.bazel": module, ".bazelrc": "common" + distdir}},
		{"Bazel 7 with WORKSPACE", "", files{".bazelrc": "common --noenable_bzlmod" + distdir, "WORKSPACE": `
load("@bazel_tools//tools/build_defs/repo:http.bzl", "http_archive")
http_archive(name = "rules_caravan", ` + where + `)
register_toolchains("@rules_caravan//toolchain")`}},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorkspace(t, c.version, c.setup, examples(t))
			if err := os.Remove(w.Path("examples/books/BUILD.bazel")); err != nil {
				t.Fatal(err)
			}
			w.run("run", "@rules_caravan//rules:gazelle")
			w.expectMainJob()
		})
	}
}

// This builds the whole toolchain again, from a snapshot of the working tree.
func TestInstallFromGit(t *testing.T) {
	archive(t)
	repository := harness.NewFolder(t, nil)
	git := func(args ...string) string {
		options := []string{"--git-dir=.", "--work-tree=" + must(harness.Checkout())(t), "-c", "user.name=test", "-c", "user.email=test@example.com"}
		return strings.TrimSpace(repository.Must("git", append(options, args...)...).Stdout)
	}
	repository.Must("git", "init", "--quiet", "--bare", ".")
	git("add", "--all")
	commit := git("commit-tree", "-m", "Snapshot", git("write-tree"))
	git("update-ref", "HEAD", commit)

	module := fmt.Sprintf("bazel_dep(name = \"rules_caravan\")\ngit_override(module_name = \"rules_caravan\", remote = %q, commit = %q)",
		"file://"+repository.Dir, commit)
	newWorkspace(t, "", files{"MODULE.bazel": module, ".bazelrc": "common --noenable_workspace"}, examples(t)).expectMainJob()
}
