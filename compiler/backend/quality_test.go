package backend_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"caravan/compiler/backend/native"
	"caravan/compiler/obj"
)

var update = flag.Bool("update", false, "rewrite the expected code in testdata")

const wantMarker = "-- want --\n"

// TestGeneratedCode compares the machine code of small functions, each of which shows one thing that the back end
// does well, with what follows them in their files.
func TestGeneratedCode(t *testing.T) {
	paths := native.Must(filepath.Glob("testdata/*.ir"))(t)
	if len(paths) == 0 {
		t.Fatal("no test data")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, want, _ := strings.Cut(string(native.Must(os.ReadFile(path))(t)), wantMarker)
			file := native.CompileText(t, "unit @T @T.f\n"+text)
			got := ""
			for i, atom := range file.Atoms {
				if atom.Section == obj.Text {
					got += file.AtomString(i)
				}
			}
			if *update {
				if err := os.WriteFile(path, []byte(text+wantMarker+got), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}
