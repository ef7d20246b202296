package backend_test

import (
	"bytes"
	"flag"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"

	"caravan/compiler/backend"
	"caravan/compiler/backend/native"
	"caravan/compiler/obj"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the first random program")
	programs  = flag.Uint64("programs", 200, "how many random programs to run")
)

// TestRandomPrograms runs generated code, with a tiny nursery, against the evaluator.
func TestRandomPrograms(t *testing.T) {
	const batch, tinyNursery = 100, "s=4k"
	for start := *firstSeed; start < *firstSeed+*programs; start += batch {
		var files []*obj.File
		var wants []string
		for seed := start; seed < min(start+batch, *firstSeed+*programs); seed++ {
			unit := randomUnit(seed)
			file := native.Compile(t, unit)
			checkDecodes(t, file)
			if want, finished := evaluate(unit); finished {
				files, wants = append(files, file), append(wants, want)
			}
		}
		if native.Run(t, tinyNursery, files...) == strings.Join(wants, "") {
			continue
		}
		for i, file := range files {
			if got := native.Run(t, tinyNursery, file); got != wants[i] {
				t.Fatalf("%s: %s", file.Name, firstDifference(got, wants[i]))
			}
		}
		t.Fatalf("the programs from seed %d fail only when run together", start)
	}
}

func firstDifference(got, want string) string {
	same := 0
	for same < min(len(got), len(want)) && got[same] == want[same] {
		same++
	}
	same = strings.LastIndexByte(got[:same], '\n') + 1
	return "got\n" + got[same:min(len(got), same+200)] + "\nwant\n" + want[same:min(len(want), same+80)]
}

// checkDecodes requires that an independent decoder reads each function to its end, and that every jump within it
// lands on the start of an instruction.
func checkDecodes(t *testing.T, file *obj.File) {
	t.Helper()
	for i, atom := range file.Atoms {
		if atom.Section != obj.Text {
			continue
		}
		starts, code := map[int]bool{}, atom.Bytes[:atom.CodeSize]
		var targets []int
		for offset := 0; offset < len(code); {
			inst, err := x86asm.Decode(code[offset:], 64)
			if err != nil {
				t.Fatalf("%s at %#x: %v", file.Symbols[i], offset, err)
			}
			starts[offset] = true
			offset += inst.Len
			if distance, ok := inst.Args[0].(x86asm.Rel); ok && distance != 0 {
				targets = append(targets, offset+int(distance))
			}
		}
		for _, target := range targets {
			if !starts[target] {
				t.Fatalf("%s jumps to %#x, inside an instruction", file.Symbols[i], target)
			}
		}
	}
}

func TestOutputIgnoresParallelism(t *testing.T) {
	unit := randomUnit(0)
	for seed := range uint64(30) {
		other := randomUnit(seed + 1)
		unit.Funcs, unit.Data = append(unit.Funcs, other.Funcs...), append(unit.Data, other.Data...)
	}
	want := native.Compile(t, unit).Encode()
	for _, workers := range []int{1, 5} {
		if !bytes.Equal(backend.Compile(unit, backend.Options{Workers: workers}).Encode(), want) {
			t.Errorf("%d workers gave different bytes", workers)
		}
	}
}
