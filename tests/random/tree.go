// Package random makes well-typed, terminating OCaml programs of several modules from a seed, aimed at what the optimiser
// does, and shrinks one that shows a fault.
package random

import (
	"fmt"
	"strings"
)

// node is a piece of source text. One with a type is an expression, which a shrinker may replace.
type node struct {
	typ      *typ
	template string // each % stands for a child
	children []*node
}

func leaf(t *typ, format string, args ...string) *node {
	for _, arg := range args {
		format = strings.Replace(format, "#", arg, 1)
	}
	return &node{typ: t, template: format}
}

func tree(t *typ, template string, children ...*node) *node {
	if strings.Count(template, "%") != len(children) {
		panic(fmt.Sprintf("%q does not take %d parts", template, len(children)))
	}
	return &node{t, template, children}
}

func (n *node) write(out *strings.Builder) {
	if n.typ != nil && strings.ContainsAny(n.template, " -%!") {
		out.WriteByte('(')
		defer out.WriteByte(')')
	}
	for i, text := range strings.Split(n.template, "%") {
		if out.WriteString(text); i < len(n.children) {
			n.children[i].write(out)
		}
	}
}

// Program is a generated program.
type Program struct{ modules []*module }

type module struct {
	name  string
	items []*node
}

// File is one source file.
type File struct{ Name, Text string }

// Files returns the program's sources, in the order in which they must be linked. They need Support first.
func (p *Program) Files() (files []File) {
	for _, m := range p.modules {
		var out strings.Builder
		out.WriteString("open Support\n")
		for _, item := range m.items {
			item.write(&out)
			out.WriteByte('\n')
		}
		files = append(files, File{strings.ToLower(m.name) + ".ml", out.String()})
	}
	return files
}

// Shrink makes the program as small as it can while fails still holds of it. A step may make it ill-formed, and fails
// must then say no.
func (p *Program) Shrink(fails func() bool) {
	for progress := true; progress; {
		progress = false
		for i := len(p.modules) - 1; i >= 0; i-- {
			m := p.modules[i]
			for j := len(m.items) - 1; j >= 0; j-- {
				all := m.items
				if m.items = append(all[:j:j], all[j+1:]...); fails() {
					progress = true
				} else {
					m.items = all
				}
			}
		}
		for _, m := range p.modules {
			for _, item := range m.items {
				progress = item.shrink(fails) || progress
			}
		}
	}
}

func (n *node) shrink(fails func() bool) (progress bool) {
	if len(n.children) == 0 {
		return false
	}
	if n.typ != nil {
		original := *n
		candidates := []*node{leaf(n.typ, n.typ.simplest())}
		for _, child := range n.children {
			if child.typ != nil && child.typ.text == n.typ.text {
				candidates = append(candidates, child)
			}
		}
		for _, candidate := range candidates {
			if *n = *candidate; fails() {
				n.shrink(fails)
				return true
			}
		}
		*n = original
	}
	for _, child := range n.children {
		progress = child.shrink(fails) || progress
	}
	return progress
}
