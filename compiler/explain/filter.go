package explain

import (
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Filter chooses entries. An empty list stands for all.
type Filter struct {
	// Functions are names with as much of their path as the user cares to give. Each stands for the function or module,
	// what is defined in it, and what was inlined into it.
	Functions []string
	Lines     []Lines
	// Nested keeps the calls that were inlined within other modules' inlined code, which rarely explain anything.
	Nested bool
}

// Lines is a range of lines, in any file if File is empty.
type Lines struct {
	File        string
	First, Last int
}

// ParseLines reads [FILE:]FIRST[-LAST].
func ParseLines(text string) (Lines, error) {
	colon := strings.LastIndexByte(text, ':')
	file, numbers := text[:max(colon, 0)], text[colon+1:]
	from, to, isRange := strings.Cut(numbers, "-")
	if !isRange {
		to = from
	}
	first, firstErr := strconv.Atoi(from)
	last, lastErr := strconv.Atoi(to)
	if firstErr != nil || lastErr != nil || first < 1 || last < first {
		return Lines{}, errors.New("expected a line or a range, such as 12, 12-20 or cart.ml:12")
	}
	return Lines{file, first, last}, nil
}

func (f Filter) passes(e Entry) bool {
	isNamed := func(name string) bool {
		return strings.Contains("."+e.Function+".", "."+name+".") || strings.Contains("."+e.Host+".", "."+name+".")
	}
	holds := func(l Lines) bool {
		return l.First <= e.EndLine && e.Line <= l.Last &&
			(l.File == "" || strings.HasSuffix("/"+filepath.Clean(e.File), "/"+filepath.Clean(l.File)))
	}
	return (f.Nested || e.Outcome != Inlined || len(e.Via) == 0) &&
		(len(f.Functions) == 0 || slices.ContainsFunc(f.Functions, isNamed)) &&
		(len(f.Lines) == 0 || slices.ContainsFunc(f.Lines, holds))
}
