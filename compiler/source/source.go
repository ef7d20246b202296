// Package source holds source files and positions within them.
package source

import (
	"sort"
	"strings"
	"sync"
)

// Pos is a byte offset into a File.
type Pos int32

// MaxSize is the size of the largest file that a Pos can address.
const MaxSize = 1<<31 - 2

// Span is the half-open byte range [Start, End). The zero Span means "no position".
type Span struct {
	Start, End Pos
}

// IsZero reports whether s is the absent span.
func (s Span) IsZero() bool { return s == Span{} }

// To returns the span from the start of s to the end of last.
func (s Span) To(last Span) Span { return Span{s.Start, last.End} }

// Position is a Pos as people see it, after line directives.
type Position struct {
	Filename string
	Line     int // from 1
	Column   int // in bytes, from 0
}

// File is one source text. Once parsed it is safe for concurrent use.
type File struct {
	Name    string
	Content string

	indexOnce  sync.Once
	lineStarts []Pos
	directives []directive
}

// A directive renumbers the lines from the offset `at` onwards.
type directive struct {
	at       Pos
	filename string
	line     int
}

// NewFile returns a file with the given display name and content.
func NewFile(name string, content []byte) *File {
	return &File{Name: name, Content: string(content)}
}

// AddLineDirective records that the line starting at `at` is the given line of filename.
// Directives must be added in source order; repeats are ignored, so a file can be scanned twice.
func (f *File) AddLineDirective(at Pos, filename string, line int) {
	if n := len(f.directives); n > 0 && f.directives[n-1].at >= at {
		return
	}
	f.directives = append(f.directives, directive{at, filename, line})
}

// Position resolves pos, honouring line directives.
func (f *File) Position(pos Pos) Position {
	index := f.LineIndex(pos)
	position := Position{Filename: f.Name, Line: index + 1, Column: int(pos - f.lineStarts[index])}
	if i := sort.Search(len(f.directives), func(i int) bool { return f.directives[i].at > pos }); i > 0 {
		d := f.directives[i-1]
		position.Filename = d.filename
		position.Line = d.line + index - f.LineIndex(d.at)
	}
	return position
}

// LineIndex returns the physical line that holds pos, counted from 0.
func (f *File) LineIndex(pos Pos) int {
	starts := f.lines()
	return max(0, sort.Search(len(starts), func(i int) bool { return starts[i] > pos })-1)
}

// LineSpan returns the extent of a physical line, without its line ending.
func (f *File) LineSpan(index int) Span {
	starts := f.lines()
	start, end := starts[index], Pos(len(f.Content))
	if index+1 < len(starts) {
		end = starts[index+1]
	}
	return Span{start, start + Pos(len(strings.TrimRight(f.Content[start:end], "\r\n")))}
}

// Text returns the source text of span.
func (f *File) Text(span Span) string { return f.Content[span.Start:span.End] }

func (f *File) lines() []Pos {
	f.indexOnce.Do(func() {
		f.lineStarts = make([]Pos, 1, strings.Count(f.Content, "\n")+1)
		for offset := 0; ; {
			length := strings.IndexByte(f.Content[offset:], '\n')
			if length < 0 {
				return
			}
			offset += length + 1
			f.lineStarts = append(f.lineStarts, Pos(offset))
		}
	})
	return f.lineStarts
}
