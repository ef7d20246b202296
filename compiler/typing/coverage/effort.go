package coverage

import (
	"caravan/compiler/diag"
	"caravan/compiler/source"
)

// effort bounds one check. A match on a tuple of booleans can pose any satisfiability problem.
type effort struct {
	// left counts the rows that may still be split.
	left int
	span source.Span
}

// effortFor allows for comparing every case with every other, and a fixed amount beside.
func effortFor(cases int, span source.Span) *effort {
	return &effort{2_000_000 + 8*cases*cases, span}
}

// cellsPerRow is how many cells can be walked or made in the time that splitting one row takes.
const cellsPerRow = 8

// spend fails once the effort is used up.
func (e *effort) spend(rows int) {
	if e.left -= rows; e.left < 0 {
		failure := diag.Errorf(e.span, "This match is too large to check: its cases overlap in too many ways")
		failure.Code = diag.TooLarge
		diag.Fail(failure.WithHint("Divide it into several matches."))
	}
}

// split is the function split, and pays for the rows and for later walks over the alternatives that they have taken.
func (e *effort) split(rows []row) *column {
	c := split(rows)
	cost := len(c.rows)
	for _, r := range c.rows {
		if r.choices != nil {
			cost += int(r.choices.length) / cellsPerRow
		}
	}
	e.spend(cost)
	return c
}

// suffices runs a check that the program can do without, and reports whether it finished.
func (e *effort) suffices(check func()) bool {
	failure := diag.Catch(check)
	if failure != nil && failure.Code != diag.TooLarge {
		diag.Fail(failure)
	}
	return failure == nil
}
