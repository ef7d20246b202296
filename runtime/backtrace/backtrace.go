// Package backtrace turns return addresses into source positions, through the tables that the linker wrote.
package backtrace

import (
	"bytes"
	"iter"
	"sort"
	"strconv"

	"caravan/runtime/abi"
	"caravan/runtime/memory"
)

// Slot is one line of a backtrace: twice the index of a location, plus 1 if the place raises rather than calls.
type Slot int

// Position is what a Slot stands for.
type Position struct {
	File, Function                   string
	Line, Column, EndLine, EndColumn int
	IsRaise, IsInlined               bool
}

func table[T any](span abi.Span) []T { return memory.Slice[T](uintptr(span.Address), int(span.Count)) }

// Find returns the innermost slot for a return address, if it has a position.
func Find(program *abi.Program, returnAddress uintptr, isRaise bool) (Slot, bool) {
	sites := table[abi.Site](program.Sites)
	i := sort.Search(len(sites), func(i int) bool { return uintptr(sites[i].ReturnAddress) >= returnAddress })
	if i == len(sites) || uintptr(sites[i].ReturnAddress) != returnAddress {
		return 0, false
	}
	slot := Slot(2 * sites[i].Location)
	if isRaise {
		slot++
	}
	return slot, true
}

func (s Slot) location(program *abi.Program) abi.Location {
	return table[abi.Location](program.Locations)[s/2]
}

// Caller returns the call through which s was inlined, if it was.
func (s Slot) Caller(program *abi.Program) (Slot, bool) {
	caller := Slot(s.location(program).Caller)
	return 2 * (caller - 1), caller != 0
}

// WithCallers yields s and then the calls through which it was inlined.
func (s Slot) WithCallers(program *abi.Program) iter.Seq[Slot] {
	return func(yield func(Slot) bool) {
		for more := true; more && yield(s); {
			s, more = s.Caller(program)
		}
	}
}

// Position looks s up.
func (s Slot) Position(program *abi.Program) Position {
	l := s.location(program)
	return Position{
		File: name(program, l.File), Function: name(program, l.Function),
		Line: int(l.Line), Column: int(l.Column), EndLine: int(l.EndLine), EndColumn: int(l.EndColumn),
		IsRaise: s%2 == 1, IsInlined: l.Caller != 0,
	}
}

func name(program *abi.Program, offset uint32) string {
	text, _, _ := bytes.Cut(table[byte](program.Names)[offset:], []byte{0})
	return string(text)
}

// Format writes a backtrace as Printexc does, for programs that do not link that module.
func Format(program *abi.Program, slots []Slot) string {
	var text []byte
	for _, outer := range slots {
		for slot := range outer.WithCallers(program) {
			text = append(text, slot.Position(program).line(len(text) == 0)...)
		}
	}
	return string(text)
}

func (p Position) line(first bool) string {
	verb := "Called from"
	switch {
	case p.IsRaise && first:
		verb = "Raised at"
	case p.IsRaise:
		verb = "Re-raised at"
	case first:
		verb = "Raised by primitive operation at"
	}
	inlined, lines := "", "line "+strconv.Itoa(p.Line)
	if p.IsInlined {
		inlined = " (inlined)"
	}
	if p.EndLine != p.Line {
		lines = "lines " + strconv.Itoa(p.Line) + "-" + strconv.Itoa(p.EndLine)
	}
	return verb + " " + p.Function + ` in file "` + p.File + `"` + inlined + ", " + lines +
		", characters " + strconv.Itoa(p.Column) + "-" + strconv.Itoa(p.EndColumn) + "\n"
}
