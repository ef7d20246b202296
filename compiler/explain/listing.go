package explain

import (
	"strings"
	"unicode/utf8"
)

// maxExcerpt is the most characters of source that are quoted for an entry.
const maxExcerpt = 48

// listing is the entries of one file, with its lines if it could be read.
type listing struct {
	Name    string
	Entries []Entry
	lines   []string
}

func (r *Report) files() []listing {
	var files []listing
	for _, e := range r.Entries {
		if len(files) == 0 || files[len(files)-1].Name != e.File {
			files = append(files, listing{Name: e.File, lines: strings.Split(strings.TrimSuffix(r.Sources[e.File], "\n"), "\n")})
		}
		file := &files[len(files)-1]
		file.Entries = append(file.Entries, e)
	}
	return files
}

// line returns the text of a line, or nothing for one that a line directive made up.
func (l listing) line(number int) string {
	if number < 1 || number > len(l.lines) {
		return ""
	}
	return strings.TrimSuffix(l.lines[number-1], "\r")
}

// excerpt returns the start of an entry's source.
func (l listing) excerpt(e Entry) string {
	text := l.line(e.Line)
	if e.EndLine == e.Line {
		text = text[:min(len(text), max(e.EndColumn, 0))]
	}
	text = text[min(len(text), max(e.Column, 0)):]
	characters := []rune(readable(text[:min(len(text), utf8.UTFMax*(maxExcerpt+1))]))
	if len(characters) > maxExcerpt || len(characters) > 0 && e.EndLine != e.Line {
		return string(characters[:min(len(characters), maxExcerpt)]) + " ..."
	}
	return string(characters)
}

// readable replaces the bytes of a file that is not in UTF-8.
func readable(text string) string { return strings.ToValidUTF8(text, string(utf8.RuneError)) }
