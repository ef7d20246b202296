package explain

import (
	"cmp"
	"fmt"
	"io"
	"strings"
)

// position has the form that editors parse.
func (e Entry) position() string {
	lines := fmt.Sprint("line ", e.Line)
	if e.EndLine != e.Line {
		lines = fmt.Sprintf("lines %d-%d", e.Line, e.EndLine)
	}
	return fmt.Sprintf(`File "%s", %s, characters %d-%d`, e.File, lines, e.Column, e.EndColumn)
}

// Headline says what happened.
func (e Entry) Headline() string {
	switch e.Outcome {
	case Allocated:
		return fmt.Sprintf("allocates a %s of %d words", e.Allocation, e.Words)
	case Inlined:
		return "inlined " + e.Callee
	case Specialised:
		return "calls a specialised copy of " + e.Callee
	}
	return "calls " + cmp.Or(e.Callee, "a closure")
}

// Detail says why, and in which copy of the code. It may be empty.
func (e Entry) Detail() string {
	var parts []string
	switch {
	case e.Outcome == Inlined:
		parts = append(parts, e.Reason)
	case e.Outcome != Allocated:
		parts = append(parts, "not inlined, as "+e.Reason)
	}
	if c := e.Costs; c != nil {
		parts[0] += fmt.Sprintf(" (size %d, growth %d, benefit %d, threshold %d)", e.Size, c.Growth, c.Benefit, c.Threshold)
	} else if e.Size > 0 {
		parts[0] += fmt.Sprintf(" (size %d)", e.Size)
	}
	if len(e.Via) > 0 {
		parts = append(parts, "inside "+strings.Join(e.Via, " > "))
	}
	if host := e.elsewhere(); host != "" {
		parts = append(parts, "as part of "+host)
	}
	if e.Count > 1 {
		parts = append(parts, fmt.Sprint(e.Count, " times"))
	}
	return strings.Join(parts, "; ")
}

// Sentence is the headline with its detail.
func (e Entry) Sentence() string { return strings.TrimSuffix(e.Headline()+": "+e.Detail(), ": ") }

// totals counts the entries by outcome.
func totals(entries []Entry) string {
	count := map[Outcome]int{}
	for _, e := range entries {
		count[e.Outcome]++
	}
	return fmt.Sprintf("%d inlined, %d specialised, %d called, %d allocated", count[Inlined], count[Specialised], count[Called], count[Allocated])
}

// WriteText writes each position with its source and what happened there.
func (r *Report) WriteText(w io.Writer) error {
	var out strings.Builder
	for _, file := range r.files() {
		last := ""
		for _, e := range file.Entries {
			if position := e.position(); position != last {
				last = position
				fmt.Fprintf(&out, "%s, in %s:%s\n", position, e.Function, strings.TrimRight(" "+file.excerpt(e), " "))
			}
			fmt.Fprintf(&out, "  %s\n", e.Sentence())
		}
	}
	fmt.Fprintln(&out, totals(r.Entries))
	_, err := io.WriteString(w, out.String())
	return err
}
