package programs

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"caravan/tests/harness"
)

var matchSeeds = flag.Int("match-seeds", 1, "how many programs of random matches to try")

const matchPrelude = `[@@@warning "-a"]
type t = A | B | E | C of t | D of t * t | I of int | K of char | S of string | R of { a : t; mutable b : t }
       | L of t array | V of [ ` + "`X | `Y | `Z of t" + ` ] | P of (t * t) | Z of t Lazy.t
let rec size = function
  | C x | V (` + "`Z" + ` x) | L [| x |] | Z (lazy x) -> 1 + size x
  | D (x, y) | R { a = x; b = y } | L [| x; y |] | P (x, y) -> 1 + size x + size y
  | _ -> 1
let guard x = print_char 'g'; size x mod 2 = 0
let try_on f a b c = print_string (try f a b c with Match_failure _ -> "fail"); print_char '\n'
`

// heads are the ways to write a value or a pattern of type t, with a %s for each part.
var heads = []string{
	"A", "A", "B", "E", "C (%s)", "C (%s)", "D (%s, %s)", "I 0", "I 1", "I 2", "I 7", "I (-0x4000000000000000)",
	"K 'a'", "K 'b'", "K 'c'", `S ""`, `S "one"`, `S "two"`, `S "a longer one"`, "R { a = %s; b = %s }",
	"L [||]", "L [| %s |]", "L [| %s; %s |]", "V `X", "V `Y", "V (`Z (%s))", "P (%s, %s)", "Z (lazy (%s))",
}

const (
	wildcard = "_"
	either   = "(%s | %s)"
	named    = "(%s as x)"
	triple   = "(%s, %s, %s)"
)

// term is a value or a pattern.
type term struct {
	head  string
	parts []term
}

func (t term) String() string {
	parts := make([]any, len(t.parts))
	for i, part := range t.parts {
		parts[i] = part
	}
	return fmt.Sprintf(t.head, parts...)
}

func (t term) size() int {
	size := 1
	for _, part := range t.parts {
		size += part.size()
	}
	return size
}

// matches is the meaning of patterns, against which the compiled code is held. It stores what x names.
func (t term) matches(value term, x *term) bool {
	switch t.head {
	case wildcard:
		return true
	case either:
		return t.parts[0].matches(value, x) || t.parts[1].matches(value, x)
	case named:
		*x = value
		return t.parts[0].matches(value, x)
	}
	if t.head != value.head {
		return false
	}
	for i, part := range t.parts {
		if !part.matches(value.parts[i], x) {
			return false
		}
	}
	return true
}

type matchGenerator struct {
	*rand.Rand
	heads []string
}

// pattern returns a pattern of type t, which binds x once if binds is set.
func (g matchGenerator) pattern(depth int, binds bool) term {
	head := g.heads[g.IntN(len(g.heads))]
	switch choice := g.IntN(10); {
	case binds && (depth == 0 || choice < 3 || !strings.Contains(head, "%s")):
		return term{named, []term{g.pattern(depth, false)}}
	case depth == 0 || choice < 4 && !binds:
		return term{head: wildcard}
	case choice < 6:
		return term{either, []term{g.pattern(depth-g.IntN(2), binds), g.pattern(depth-1, binds)}}
	}
	return g.apply(head, depth-1, binds)
}

func (g matchGenerator) apply(head string, depth int, binds bool) term {
	parts := make([]term, strings.Count(head, "%s"))
	binder := g.IntN(max(len(parts), 1))
	for i := range parts {
		parts[i] = g.pattern(depth, binds && i == binder)
	}
	return term{head, parts}
}

// instance returns a value that mostly matches a pattern.
func (g matchGenerator) instance(pattern term) term {
	switch {
	case pattern.head == either || pattern.head == named:
		return g.instance(pattern.parts[g.IntN(len(pattern.parts))])
	case pattern.head == wildcard || pattern.head != triple && g.IntN(12) == 0:
		if g.IntN(3) == 0 {
			return term{head: "A"}
		}
		if pattern = g.apply(g.heads[g.IntN(len(g.heads))], 0, false); len(pattern.parts) > 1 && g.IntN(2) == 0 {
			return term{head: "B"}
		}
	}
	value := term{head: pattern.head}
	for _, part := range pattern.parts {
		value.parts = append(value.parts, g.instance(part))
	}
	return value
}

// function writes one match with calls of it to program, and what they print to expected.
func (g matchGenerator) function(program, expected *strings.Builder) {
	// Few heads make the clauses overlap.
	for range 2 + g.IntN(8) {
		g.heads = append(g.heads, heads[g.IntN(len(heads))])
	}
	clauses := make([]term, 1+g.IntN(12))
	guarded := make([]bool, len(clauses))
	program.WriteString("let f a b c = match a, b, c with\n")
	for i := range clauses {
		if clauses[i] = g.apply(triple, 1+g.IntN(3), true); g.IntN(6) == 0 {
			clauses[i] = term{either, []term{clauses[i], g.apply(triple, 2, true)}}
		}
		guard := ""
		if guarded[i] = g.IntN(4) == 0; guarded[i] {
			guard = " when guard x"
		}
		fmt.Fprintf(program, "  | %v%s -> \"%d:\" ^ string_of_int (size x)\n", clauses[i], guard, i)
	}
	for range 20 {
		value := g.instance(clauses[g.IntN(len(clauses))])
		fmt.Fprintf(program, "let () = try_on f (%v) (%v) (%v)\n", value.parts[0], value.parts[1], value.parts[2])
		outcome := "fail"
		for i, clause := range clauses {
			var x term
			if !clause.matches(value, &x) {
				continue
			}
			if guarded[i] {
				expected.WriteByte('g')
			}
			if !guarded[i] || x.size()%2 == 0 {
				outcome = fmt.Sprintf("%d:%d", i, x.size())
				break
			}
		}
		expected.WriteString(outcome + "\n")
	}
}

// TestRandomMatches compares compiled matches with trying each clause in turn.
func TestRandomMatches(t *testing.T) {
	for seed := range *matchSeeds {
		var program, expected strings.Builder
		program.WriteString(matchPrelude)
		g := matchGenerator{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
		for range 100 {
			g.function(&program, &expected)
		}
		folder := harness.NewFolder(t, harness.Files{"matches.ml": program.String()})
		for _, level := range []string{"-O0", "-O2"} {
			got, want := strings.Split(folder.Caravan("run", level, "-verify", "matches.ml").Stdout, "\n"), strings.Split(expected.String(), "\n")
			for i := range want {
				if i >= len(got) || got[i] != want[i] {
					t.Fatalf("seed %d at %s: call %d should print %q; the output from there is %.5q", seed, level, i, want[i], got[min(i, len(got)):min(i+3, len(got))])
				}
			}
		}
	}
}
