// Package explain turns the optimiser's notes into a report for people and tools: what was decided about each call, and
// which allocations are left, at source positions.
package explain

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"caravan/compiler/opt"
	"caravan/compiler/opt/simplify"
)

// Report is a list of entries in source order.
type Report struct {
	Entries []Entry `json:"entries"`
	// Sources has the text of the files that could be read.
	Sources map[string]string `json:"-"`
}

// Outcome says what became of the code at a position.
type Outcome string

// The outcomes.
const (
	Inlined     Outcome = "inlined"
	Specialised Outcome = "specialised"
	Called      Outcome = "called"
	Allocated   Outcome = "allocated"
)

// Entry is one call or allocation. Lines count from 1, and columns are bytes from 0.
type Entry struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"end_line"`
	EndColumn int    `json:"end_column"`
	// Function is the source function around the position, and Host the one that this copy of the code ended up in.
	Function string `json:"function"`
	Host     string `json:"host"`
	// Via names the inlined functions of other modules between the position and the entry's subject, outermost first.
	Via     []string `json:"via,omitempty"`
	Outcome Outcome  `json:"outcome"`
	// Callee is empty if it is not known.
	Callee string `json:"callee,omitempty"`
	Reason string `json:"reason,omitempty"`
	Size   int    `json:"size,omitempty"`
	Costs  *Costs `json:"costs,omitempty"`
	// Allocation says what sort of block is made, and Words how large it is with its header.
	Allocation string `json:"allocation,omitempty"`
	Words      int    `json:"words,omitempty"`
	// Count is how many times the same holds, in the copies of the host.
	Count int `json:"count"`
}

// Costs are the figures of a call that was weighed: it is inlined if Growth is at most Threshold plus Benefit.
type Costs struct {
	Growth    int `json:"growth"`
	Benefit   int `json:"benefit"`
	Threshold int `json:"threshold"`
}

// New makes the report on the notes that pass a filter. read returns a source file.
func New(notes []opt.Note, filter Filter, read func(path string) ([]byte, error)) *Report {
	r := &Report{Entries: []Entry{}, Sources: map[string]string{}}
	names, seen, tried := newNamer(notes), map[string]int{}, map[string]bool{}
	for _, note := range notes {
		e := newEntry(note, names)
		if !filter.passes(e) {
			continue
		}
		key := fmt.Sprint(e.position(), e.Function, e.Host, e.Sentence())
		if _, again := seen[key]; !again {
			seen[key], r.Entries = len(r.Entries), append(r.Entries, e)
		}
		r.Entries[seen[key]].Count++
		if !tried[e.File] {
			tried[e.File] = true
			// A line directive may name a file that is not there.
			if text, err := read(e.File); err == nil {
				r.Sources[e.File] = string(text)
			}
		}
	}
	slices.SortStableFunc(r.Entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column),
			cmp.Compare(b.EndLine, a.EndLine), cmp.Compare(b.EndColumn, a.EndColumn), cmp.Compare(a.elsewhere(), b.elsewhere()))
	})
	return r
}

func newEntry(note opt.Note, names *namer) Entry {
	at := note.Place
	e := Entry{File: at.File, Line: int(at.Line), Column: int(at.Column), EndLine: int(at.EndLine), EndColumn: int(at.EndColumn),
		Function: names.name(note.Function), Host: names.name(note.Host)}
	for _, function := range note.Via {
		e.Via = append(e.Via, names.name(function))
	}
	e.Via = slices.Compact(e.Via)
	if note.Allocation != nil {
		e.Outcome, e.Allocation, e.Words = Allocated, note.Allocation.What, note.Allocation.Words
		return e
	}
	d := note.Decision
	e.Outcome, e.Callee, e.Reason, e.Size = Called, names.name(d.Callee), d.Reason.String(), d.Size
	if d.Reason.Inlines() {
		e.Outcome = Inlined
	} else if d.Specialised {
		e.Outcome = Specialised
	}
	if d.Reason == simplify.Profitable || d.Reason == simplify.TooLarge || d.Reason == simplify.RarelyRun {
		e.Costs = &Costs{d.Growth, d.Benefit, d.Threshold}
	}
	return e
}

// elsewhere returns the host if that is neither the function that the code was written in nor one around it.
func (e Entry) elsewhere() string {
	if e.Host == e.Function || strings.Contains(e.Host, ".") && strings.HasPrefix(e.Function, e.Host+".") {
		return ""
	}
	return e.Host
}

// WriteJSON writes the report as one object.
func (r *Report) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(r)
}
