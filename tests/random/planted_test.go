package random

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"caravan/tests/harness"
)

var plant = flag.Bool("plant", false, "check that the programs expose faults planted in the optimiser; needs the go command")

// faults are small, plausible mistakes. Each replaces some text in a file of compiler/opt.
var faults = []struct{ name, file, right, wrong string }{
	{"a load is reused after a store", "simplify/walk.go", "if !in.HasEffect() || in.Op == ir.OpTrace {", "if !in.HasEffect() || in.Op < ir.OpCall {"},
	{"a logical shift keeps the sign bit", "fold/numbers.go", "a.Bits &= math.MaxInt64", "a.Bits &= -1"},
	{"a shared block is rebuilt", "passes/unbox.go", "w.keepsOriginal = existing || shared", "w.keepsOriginal = false"},
	{"a loop's last index is taken to be in bounds", "passes/bounds.go", "step < 0 && p.isNatural(base, at, depth-1)", "step <= 0 && p.isNatural(base, at, depth-1)"},
	{"a lean loop's index wraps round", "passes/ranges.go", "require(b.Compare(ir.Below, r.factor, b.Int(maxFactor)))", ""},
	{"a lean loop runs one turn past its range", "passes/ranges.go", "cond == strict {", "cond == strict || cond == loose {"},
	{"a lean loop overlooks a store into an array", "passes/invariants.go", "e.stores = append(e.stores, fold.AccessOf(l.f, in))",
		"if in.Op != ir.OpSetElement { e.stores = append(e.stores, fold.AccessOf(l.f, in)) }"},
	{"a shared part of a result is rebuilt", "passes/results.go", "p.outlineOf(field, depth-1, 1)", "p.outlineOf(field, depth-1, 2)"},
	{"a constructor's field is read from another's place", "passes/variants.go", "= offsets[possible[0]] + field", "= field"},
	{"a stream's state is that of a later turn", "streams/flatten.go", "if fl.carriedBy(loop)[o] {", "if fl.carriedBy(loop)[nil] {"},
	{"an inlined raise skips its handler", "simplify/walk.go", "if fr.handler == nil {", "if fr.handler == nil || fr.depth > 0 {"},
}

const maxProgramsPerFault = 2000

func TestFindsPlantedFaults(t *testing.T) {
	if !*plant {
		t.Skip("builds a compiler for each fault; run with -plant")
	}
	library := filepath.Join(harness.Toolchain(t), "lib", "caravan")
	for _, fault := range faults {
		t.Run(fault.name, func(t *testing.T) {
			faulty := build{
				compiler: buildCompilerWith(t, fault.file, fault.right, fault.wrong),
				flags:    []string{"-O2", "-stdlib", filepath.Join(library, "stdlib.cva"), "-runtime", filepath.Join(library, "runtime")},
			}
			for first := uint64(1); first <= maxProgramsPerFault; first += batchSize {
				batch := generateBatch(first, batchSize)
				got := faulty.outcome(t, batch...)
				if strings.HasPrefix(got, rejected) {
					t.Fatal(got)
				}
				if got != builds()[0].outcome(t, batch...) {
					t.Logf("found within %d programs", first+batchSize-1)
					return
				}
			}
			t.Errorf("not found in %d programs", maxProgramsPerFault)
		})
	}
}

func buildCompilerWith(t *testing.T, file, right, wrong string) string {
	root, err := harness.Checkout()
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(root, "compiler", "opt", file)
	source, err := os.ReadFile(path)
	if err != nil || strings.Count(string(source), right) != 1 {
		t.Fatalf("%s does not hold %q exactly once: %v", file, right, err)
	}
	folder := harness.NewFolder(t, harness.Files{"faulty.go": strings.Replace(string(source), right, wrong, 1)})
	overlay, err := json.Marshal(struct{ Replace map[string]string }{map[string]string{path: folder.Path("faulty.go")}})
	if err != nil {
		t.Fatal(err)
	}
	folder.Write(harness.Files{"overlay.json": string(overlay)})
	command := exec.Command("go", "build", "-C", root, "-overlay", folder.Path("overlay.json"), "-o", folder.Path("caravan"), "./compiler/cmd/caravan")
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return folder.Path("caravan")
}
