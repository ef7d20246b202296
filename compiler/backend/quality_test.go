package backend_test

import (
	"flag"
	"fmt"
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

func TestCodeGrowsLinearlyWithValuesLiveAcrossCalls(t *testing.T) {
	size := func(calls int) (bytes int) {
		text := "unit @T @T.f\nfunc @T.f -> value\nb0(x)\n"
		for i := range calls {
			text += fmt.Sprintf("  v%d = call @T.f(x)\n  catch() b%d b%d\nb%d()\n  e%d = caught()\n  return(e%d)\nb%d()\n",
				i, 2*i+2, 2*i+1, 2*i+1, i, i, 2*i+2)
		}
		text += "  all = call @T.f(x)\n" + repeat(calls, "  setfield.0(all, v#)\n", "") + "  return(all)\n"
		for _, atom := range native.CompileText(t, text).Atoms {
			bytes += len(atom.Bytes)
		}
		return bytes
	}
	if small, large := size(500), size(4000); large > 9*small {
		t.Errorf("8 times the calls took %d bytes instead of %d", large, small)
	}
}
