// Package primitives holds the standard library's externals against the runtime.
package primitives

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"caravan/compiler/lower/prims"
	"caravan/runtime/abi/image"
	"caravan/tests/harness"
)

var externalNames = regexp.MustCompile(`=\s*"(caml_\w+)"(?:\s*"(\w+)")?`)

func librarySources(t *testing.T) []string {
	paths := strings.Fields(os.Getenv("STDLIB_RUNFILES"))
	for i, path := range paths {
		paths[i] = harness.Runfile(path)
	}
	if len(paths) == 0 {
		paths, _ = filepath.Glob(filepath.Join(harness.Toolchain(t), "src", "*.ml*")) // the pattern is well formed
	}
	return paths
}

func read(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Nothing is excused: the primitives of Gc.Memprof, which docs/runtime.md lists as unsupported, exist and say so.
func TestEveryExternalOfTheLibraryExists(t *testing.T) {
	runtime, err := image.Read(read(t, filepath.Join(harness.Toolchain(t), "lib", "caravan", "runtime")))
	if err != nil {
		t.Fatal(err)
	}
	declared := map[string]bool{}
	for _, path := range librarySources(t) {
		for _, names := range externalNames.FindAllStringSubmatch(string(read(t, path)), -1) {
			called := cmp.Or(names[2], names[1])
			declared[called] = true
			if _, exists := runtime.Primitives[called]; !exists && !prims.Expands(names[1]) {
				t.Errorf("%s declares %s, which the runtime lacks", filepath.Base(path), called)
			}
		}
	}
	if len(declared) < 250 {
		t.Errorf("found only %d externals, so the library's sources are incomplete", len(declared))
	}
}
