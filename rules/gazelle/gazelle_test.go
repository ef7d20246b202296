package gazelle

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var updateGoldens = flag.Bool("update", false, "rewrite what the files in testdata expect")

const (
	fileMark = "\n-- "
	wantMark = "\n== want ==\n"
)

// Each case is a workspace, as sections headed "-- path --", and then the messages and BUILD files that it must give.
func TestWorkspaces(t *testing.T) {
	cases, _ := filepath.Glob("testdata/*.txt")
	if len(cases) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range cases {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			input, want, _ := strings.Cut(string(text), wantMark)
			dir := unpack(t, input)
			var messages strings.Builder
			runErr := Run(dir, nil, &messages)
			got := messages.String() + buildFiles(t, dir)
			if *updateGoldens {
				if err := os.WriteFile(path, []byte(input+wantMark+got), 0o666); err != nil {
					t.Fatal(err)
				}
			} else if got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
			if err := Run(dir, []string{"-mode=diff"}, &messages); (err == nil) != (runErr == nil) {
				t.Errorf("the first run gave %v, and a check after it %v", runErr, err)
			}
		})
	}
}

func TestCheckModeFindsStaleFilesAndWritesNothing(t *testing.T) {
	dir := unpack(t, "\n-- a/x.ml --\nlet x = 1")
	if err := Run(dir, []string{"-mode=diff", "-patch=" + filepath.Join(t.TempDir(), "patch")}, os.Stderr); err == nil {
		t.Error("a missing BUILD file passed the check")
	}
	if written := buildFiles(t, dir); written != "" {
		t.Errorf("the check wrote\n%s", written)
	}
}

func unpack(t *testing.T, sections string) string {
	dir := t.TempDir()
	for _, section := range append(strings.Split(sections, fileMark)[1:], "MODULE.bazel --\n") {
		name, content, _ := strings.Cut(section+"\n", " --\n")
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func buildFiles(t *testing.T, dir string) string {
	var all strings.Builder
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "BUILD.bazel" {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, path))
		all.WriteString("-- " + path + " --\n" + string(content))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all.String()
}
