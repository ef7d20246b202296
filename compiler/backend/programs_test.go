package backend_test

import (
	"fmt"
	"strings"
	"testing"

	"caravan/compiler/backend/native"
)

func TestMain(m *testing.M) { native.Main(m) }

// repeat joins count copies of pattern, with each # replaced by the copy's number.
func repeat(count int, pattern, separator string) string {
	copies := make([]string, count)
	for i := range copies {
		copies[i] = strings.ReplaceAll(pattern, "#", fmt.Sprint(i))
	}
	return strings.Join(copies, separator)
}

const prelude = `unit @T @T.init
func @T.show -> value
b0(n)
  w:word = untag(n)
  u = external @show_word(w)
  return(u)
`

func TestPrograms(t *testing.T) {
	for _, test := range []struct{ name, text, want string }{
		{"over-application", `
data @T.curried closure @T.first with
func @T.first -> value group @T.first
b0(a, b)
  d = sub(a, b)
  c = closure @T.second(d)
  return(c)
func @T.second -> value env group @T.second
b0(` + repeat(11, "x#", ", ") + `, env)
  d = field.1(env)
  r = mul(d, x10)
  return(r)
func @T.init -> value
b0()
  r = apply(10, 3, ` + repeat(11, "#", ", ") + `, @T.curried)
  u = call @T.show(r)
  p = apply(9, 4, 0, @T.curried)
  s = apply(` + repeat(10, "#", ", ") + `, p)
  v = call @T.show(s)
  return(v)`, "70\n45\n"},

		{"a closure too large for the nursery, with two members", `
func @T.even -> value env group @T.even @T.odd
b0(x, env)
  other = sibling.1(env)
  r = apply(x, other)
  return(r)
func @T.odd -> value env group @T.even @T.odd
b0(x, env)
  box = field.300(env)
  n = field.0(box)
  r = add(n, x)
  return(r)
func @T.init -> value
b0()
  box = alloc.0(40)
  even, odd = closure @T.even(` + repeat(300, "box", ", ") + `)
  g = external @caml_gc_full_major(0)
  r = apply(2, even)
  u = call @T.show(r)
  return(u)`, "42\n"},

		{"a global keeps its value alive", `
global @T.cell _
func @T.init -> value
b0()
  box = alloc.0(5)
  setglobal @T.cell(box)
  g = external @caml_gc_full_major(0)
  again = getglobal @T.cell()
  n = field.0(again)
  u = call @T.show(n)
  return(u)`, "5\n"},

		{"a counter that nothing reads does not share the word that takes dead stores", `
global @T.unread _
data @T.counter block mutable 0 0
func @T.init -> value
b0()
  box = alloc.0(5)
  setglobal @T.unread(box)
  old:int = field.0 mutable(@T.counter)
  new:int = add(old, 1)
  setfield nobarrier(@T.counter, new)
  g = external @caml_gc_full_major(0)
  n = field.0(box)
  u = call @T.show(n)
  return(u)`, "5\n"},

		{"tail calls with more arguments than registers", `
func @T.ping -> value
b0(n, ` + repeat(20, "x#", ", ") + `)
  done = cmp.eq(n, 0)
  branch(done) b1 b2
b1()
  return(x0)
b2()
  m = sub(n, 1)
  r = call @T.ping(m, x19, ` + repeat(19, "x#", ", ") + `)
  return(r)
func @T.init -> value
b0()
  r = call @T.ping(1000003, ` + repeat(20, "#", ", ") + `)
  u = call @T.show(r)
  return(u)`, "17\n"},

		{"endless recursion with large frames raises", `
func @T.dive -> value
b0(n)
  ` + repeat(200, "x# = opaque(n)", "\n  ") + `
  r = call @T.dive(n)
  all = alloc.0(r, ` + repeat(200, "x#", ", ") + `)
  return(all)
func @T.init -> value
b0()
  r = call @T.dive(1)
  catch() b1 b2
b1()
  return(r)
b2()
  e = caught()
  same = cmp.eq(e, @exn:Stack_overflow)
  u = call @T.show(same)
  return(u)`, "1\n"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := native.Run(t, "l=100k", native.CompileText(t, prelude+test.text)); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
