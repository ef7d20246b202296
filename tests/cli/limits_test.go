package cli

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"caravan/compiler/syntax"
	"caravan/tests/harness"
)

// limited runs a program after shell commands that restrict it.
func limited(f *harness.Folder, limits, program string, args ...string) harness.Result {
	f.T.Helper()
	return f.Run("/bin/sh", append([]string{"-c", limits + `; exec "$@"`, "sh", program}, args...)...)
}

// doubling repeats a definition 60 times, with its number and that of the one before.
func doubling(format string) string {
	var text strings.Builder
	for i := range 60 {
		fmt.Fprintf(&text, format+"\n", i+1, i)
	}
	return text.String()
}

func TestLimitsAreRefusedInPlace(t *testing.T) {
	nested := func(opener, middle, closer string) string {
		return strings.Repeat(opener, syntax.MaxNesting+1) + middle + strings.Repeat(closer, syntax.MaxNesting+1)
	}
	for name, text := range map[string]string{
		"parentheses":   "let x = " + nested("(", "1", ")"),
		"functions":     "let x = " + nested("fun x -> ", "1", ""),
		"modules":       nested("module M = struct ", "", "end "),
		"type":          "type t = " + nested("(", "int", ")"),
		"pattern":       "let " + nested("[", "x", "]") + " = []",
		"list":          "let x = [" + strings.Repeat("1;", syntax.MaxChain+1) + "]",
		"operators":     "let x = 1" + strings.Repeat("+1", syntax.MaxChain+1),
		"schemes":       "let f0 x = (x, x)\n" + doubling("let f%d x = f%[2]d (f%[2]d x)"),
		"local schemes": "let () = let f0 x = (x, x) in\n" + doubling("let f%d x = f%[2]d (f%[2]d x) in") + "()",
		"abbreviations": "type 'a t0 = 'a * 'a\ntype 'a u0 = 'a * 'a\n" + doubling("type 'a t%d = 'a t%[2]d t%[2]d") +
			doubling("type 'a u%d = 'a u%[2]d u%[2]d") + "let f (x : int t60) : int u60 = x",
		"module types": "module type S0 = sig type t end\n" + doubling("module type S%d = sig module A : S%[2]d module B : S%[2]d end") +
			"module F (X : S60) : S60 = struct include X end",
		"functor results": "module F0 (X : sig end) = struct type t = A end\n" +
			doubling("module F%d (X : sig end) = struct module A = F%[2]d (X) module B = F%[2]d (X) end"),
	} {
		t.Run(name, func(t *testing.T) {
			f := harness.NewFolder(t, files{"a.ml": text})
			// The cap on processor time is far above what is needed: it only turns a hang into a failure.
			result := limited(f, "ulimit -d 1500000; ulimit -t 6", harness.Compiler(t), "compile", "-O3", "a.ml")
			located := regexp.MustCompile(`(?s)^File "a.ml", lines? \d.*Error: [^\n]*too (large|deeply)`)
			if result.Code != 1 || !located.MatchString(result.Stderr) || strings.Count(result.Stderr, "Error") != 1 {
				t.Errorf("exit %d:\n%.600s", result.Code, result.Stderr)
			}
		})
	}
}
