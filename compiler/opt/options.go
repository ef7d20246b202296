// Package opt is the optimiser: one simplifier and a short table of passes over the IR, under four policies.
package opt

import (
	"io"

	"caravan/compiler/ir"
	"caravan/compiler/opt/policy"
	"caravan/compiler/opt/summary"
)

// Level is an optimisation policy.
type Level = policy.Level

// The levels.
const (
	O0      = policy.O0
	Classic = policy.Classic
	O2      = policy.O2
	O3      = policy.O3
)

// Transformations lists the names that Options.Disable takes.
func Transformations() []string { return policy.Names() }

// Options configure the optimisation of one unit.
type Options struct {
	Level Level
	// Imports returns the summary of another unit, or nil if there is none. It is asked only for the units that the
	// source mentions and for the standard library's, and must give nil for any other.
	Imports func(unit ir.Symbol) *summary.Summary
	// Opaque exports an empty summary.
	Opaque bool
	// Inline scales the inlining threshold as ocamlopt's -inline does; 0 is the level's default.
	Inline float64
	// MaxDepth and Rounds override the level's inlining depth and its number of simplifier rounds if not 0.
	MaxDepth, Rounds int
	// Verify checks the IR after every pass.
	Verify bool
	// Disable names transformations to switch off; Transformations lists them.
	Disable []string
	// Dump names the passes after which the IR is written to DumpTo: "lower", "all", or a pass's name.
	Dump   []string
	DumpTo io.Writer
	// Explain asks for Result.Notes.
	Explain bool
}

// ExpandsFormats reports whether lowering is to turn constant Printf formats into code.
func (o *Options) ExpandsFormats() bool {
	p := policy.New(o.Level, o.Disable)
	return p.Does(policy.Formats)
}

// SpecialisesSearches reports whether lowering is to give Hashtbl and List.assoc code for compound keys.
func (o *Options) SpecialisesSearches() bool {
	p := policy.New(o.Level, o.Disable)
	return p.Does(policy.Searches) && p.Does(policy.Functors)
}

// Warning reports an attribute that could not be obeyed, under OCaml's warning number.
type Warning struct {
	Number int
	Place  ir.Place
	Text   string
}

// Result is what optimisation gives beside the rewritten unit.
type Result struct {
	// Summary is the contents of the unit's .cvx file.
	Summary []byte
	// Used lists the units whose summaries were read.
	Used     []ir.Symbol
	Warnings []Warning
	Notes    []Note
}
