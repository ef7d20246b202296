package random

import (
	"cmp"
	"flag"
	"fmt"
	"strings"
	"testing"

	"caravan/tests/harness"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed")
	programs  = flag.Uint64("programs", 40, "how many programs to try")
	shrink    = flag.Bool("shrink", true, "shrink a program on which builds differ")
	reference = flag.String("ocamlopt", "", "also compare with this OCaml compiler, on programs whose order of evaluation is fixed")
)

// batchSize programs share an executable, since starting compilers would otherwise take most of the time.
const batchSize = 20

// build is one way to make and run a program.
type build struct {
	compiler  string // the toolchain's, if empty
	flags     []string
	env       string
	reference bool
}

func builds() []build {
	all := []build{
		{flags: []string{"-O0"}},
		{flags: []string{"-Oclassic", "-verify"}},
		{flags: []string{"-O2", "-verify"}, env: "CARAVAN_GC_STRESS=2000"},
		{flags: []string{"-O2", "-opaque"}},
		{flags: []string{"-O3", "-verify"}},
	}
	if *reference != "" {
		all = append(all, build{reference: true})
	}
	return all
}

const rejected = "rejected: "

// isReferenceCrash recognises an internal error of ocamlopt. Its instruction selection has one on a rare program.
func isReferenceCrash(outcome string) bool {
	return strings.HasPrefix(outcome, rejected+">> Fatal error")
}

// outcome returns what the programs print, or why they could not be built.
func (b build) outcome(t *testing.T, programs ...*Program) string {
	files, names := harness.Files{"support.ml": Support}, []string{"support.ml"}
	for _, p := range programs {
		for _, file := range p.Files() {
			files[file.Name], names = file.Text, append(names, file.Name)
		}
	}
	folder := harness.NewFolder(t, files)
	command := append([]string{cmp.Or(b.compiler, harness.Compiler(t)), "build", "-build-dir="}, b.flags...)
	if b.reference {
		command = []string{*reference}
	}
	built := folder.Run(command[0], append(append(command[1:], "-w", "-a", "-o", "program"), names...)...)
	switch {
	case built.Code == 1 || b.reference && built.Code != 0:
		return rejected + built.Stderr
	case built.Code != 0:
		return "the compiler failed: " + built.Stderr
	}
	if b.env != "" {
		folder.Env = append(folder.Env, b.env)
	}
	ran := folder.Run(folder.Path("program"))
	return fmt.Sprintf("%s%s[exit %d]", ran.Stdout, ran.Stderr, ran.Code)
}

func generateBatch(first, count uint64) (batch []*Program) {
	for seed := first; seed < first+count; seed++ {
		batch = append(batch, Generate(seed, fmt.Sprintf("P%d", seed), *reference != ""))
	}
	return batch
}

func TestLevelsAgree(t *testing.T) {
	for first := *firstSeed; first < *firstSeed+*programs; first += batchSize {
		t.Run(fmt.Sprint(first), func(t *testing.T) {
			batch := generateBatch(first, min(batchSize, *firstSeed+*programs-first))
			baseline := builds()[0]
			want := baseline.outcome(t, batch...)
			if !strings.HasSuffix(want, "[exit 0]") {
				t.Fatalf("at -O0: %s", want[max(0, len(want)-2000):])
			}
			for _, b := range builds()[1:] {
				if got := b.outcome(t, batch...); got != want {
					compareEach(t, baseline, b, batch)
					if !isReferenceCrash(got) {
						t.Fatalf("%+v differs from -O0 only when the programs are linked together", b)
					}
				}
			}
		})
	}
}

// compareEach ends the test at a program on which two builds differ, and shrinks it.
func compareEach(t *testing.T, baseline, b build, batch []*Program) {
	for _, p := range batch {
		var want, got string
		differs := func() bool {
			w := baseline.outcome(t, p)
			if strings.HasPrefix(w, rejected) {
				return false
			}
			g := b.outcome(t, p)
			if isReferenceCrash(g) {
				t.Logf("%s is not compared: %s", p.Files()[0].Name, g)
				return false
			}
			if g != w {
				want, got = w, g
			}
			return g != w
		}
		if !differs() {
			continue
		}
		if *shrink {
			p.Shrink(differs)
		}
		var text strings.Builder
		for _, file := range p.Files() {
			fmt.Fprintf(&text, "(* %s *)\n%s", file.Name, file.Text)
		}
		t.Fatalf("%s\nwith %+v:\n%.1500s\nat -O0:\n%s", &text, b, got, want)
	}
}

func TestShrinkKeepsOnlyWhatFails(t *testing.T) {
	text := func(p *Program) (all string) {
		for _, file := range p.Files() {
			all += file.Text
		}
		return all
	}
	p := Generate(3, "P", false)
	before := len(text(p))
	p.Shrink(func() bool { return strings.Contains(text(p), "tick ()") })
	if after := text(p); !strings.Contains(after, "tick ()") || len(after) > before/4 {
		t.Errorf("shrank %d bytes to:\n%s", before, after)
	}
}
