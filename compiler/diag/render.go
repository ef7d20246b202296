package diag

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"caravan/compiler/source"
)

// Renderer prints diagnostics, by default in the form that editors know from OCaml.
type Renderer struct {
	Color bool // use terminal colours
	JSON  bool // print one JSON object per line instead
}

// Render writes diagnostics to w in one call, so that concurrent units do not interleave.
func (r Renderer) Render(w io.Writer, diagnostics []*Diagnostic) error {
	var out strings.Builder
	for _, d := range diagnostics {
		if !r.JSON {
			r.writeText(&out, d)
		} else if err := json.NewEncoder(&out).Encode(jsonFor(d)); err != nil {
			return err
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// A style is the parameter of an ANSI "select graphic rendition" sequence.
type style string

const (
	locationStyle style = "1"
	errorStyle    style = "1;31"
	warningStyle  style = "1;35"
	hintStyle     style = "1;34"
)

func (r Renderer) paint(s style, text string) string {
	if !r.Color {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

func (d *Diagnostic) heading() string {
	fatal := d.Severity == SeverityError
	switch {
	case d.Alert != "" && fatal:
		return "Error (alert " + d.Alert + ")"
	case d.Alert != "":
		return "Alert " + d.Alert
	case d.Warning != 0 && fatal:
		return fmt.Sprintf("Error (warning %d [%s])", d.Warning, d.Warning.Name())
	case d.Warning != 0:
		return fmt.Sprintf("Warning %d [%s]", d.Warning, d.Warning.Name())
	case fatal:
		return "Error"
	}
	return "Warning"
}

func (d *Diagnostic) fileOf(note Note) *source.File {
	if note.File == nil && !note.Span.IsZero() {
		return d.File
	}
	return note.File
}

func (r Renderer) writeText(out *strings.Builder, d *Diagnostic) {
	emphasis, heading, text := errorStyle, d.heading(), strings.TrimRight(d.Text, "\n")
	if d.Severity == SeverityWarning {
		emphasis = warningStyle
	}
	if heading == "Error" {
		text = indent(text, len("Error: "))
	}
	r.writePlace(out, d.File, d.Span, emphasis)
	fmt.Fprintf(out, "%s: %s\n", r.paint(emphasis, heading), text)
	for _, note := range d.Notes {
		r.writePlace(out, d.fileOf(note), note.Span, emphasis)
		fmt.Fprintf(out, "  %s\n", indent(note.Text, 2))
	}
	for _, hint := range d.Hints {
		fmt.Fprintf(out, "%s: %s\n", r.paint(hintStyle, "Hint"), indent(hint, len("Hint: ")))
	}
}

func indent(text string, width int) string {
	return strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", width))
}

// place is a span as tools see it. Lines count from 1 and columns, in bytes, from 0.
type place struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"end_line"`
	EndColumn int    `json:"end_column"`
}

func placeOf(file *source.File, span source.Span) *place {
	if file == nil {
		return nil
	}
	start, end := file.Position(span.Start), file.Position(span.End)
	return &place{start.Filename, start.Line, start.Column, end.Line, end.Column}
}

func (r Renderer) writePlace(out *strings.Builder, file *source.File, span source.Span, emphasis style) {
	at := placeOf(file, span)
	if at == nil {
		return
	}
	text := fmt.Sprintf(`File "%s", line %d`, at.File, at.Line)
	if at.EndLine != at.Line {
		text = fmt.Sprintf(`File "%s", lines %d-%d`, at.File, at.Line, at.EndLine)
	}
	if !span.IsZero() {
		text += fmt.Sprintf(", characters %d-%d", at.Column, at.EndColumn)
	}
	fmt.Fprintf(out, "%s:\n", r.paint(locationStyle, text))
	if !span.IsZero() && span.Start <= span.End && int(span.End) <= len(file.Content) {
		r.writeExcerpt(out, file, span, emphasis)
	}
}

const (
	excerptLines = 10  // a longer excerpt loses its middle
	excerptWidth = 200 // bytes shown of one line
	ellipsis     = "..."
)

func (r Renderer) writeExcerpt(out *strings.Builder, file *source.File, span source.Span, emphasis style) {
	first, last := file.LineIndex(span.Start), file.LineIndex(span.End)
	numberWidth := len(strconv.Itoa(file.Position(span.End).Line))
	for index := first; index <= last; index++ {
		if index == first+excerptLines/2 && last-first >= excerptLines {
			out.WriteString(ellipsis + "\n")
			index = last - excerptLines/2 + 1
		}
		line := file.LineSpan(index)
		before, marked, after := splitLine(file, line, span)
		gutter := fmt.Sprintf("%*d | ", numberWidth, file.Position(line.Start).Line)
		if first != last {
			before, after = cover(before, '.'), cover(after, '.')
		}
		if before+marked+after == "" && first == last {
			return
		}
		fmt.Fprintf(out, "%s%s%s%s\n", gutter, before, marked, after)
		if first == last {
			carets := strings.Repeat("^", max(1, utf8.RuneCountInString(marked)))
			fmt.Fprintf(out, "%s%s\n", cover(gutter+before, ' '), r.paint(emphasis, carets))
		}
	}
}

// splitLine returns the printable text of line before, within and after span, shortened if it is very long.
func splitLine(file *source.File, line, span source.Span) (before, marked, after string) {
	clamp := func(pos source.Pos) source.Pos { return min(max(pos, line.Start), line.End) }
	start, end := clamp(span.Start), clamp(span.End)
	before, marked, after = file.Content[line.Start:start], file.Content[start:end], file.Content[end:line.End]
	if line.End-line.Start > excerptWidth {
		const part = excerptWidth / 3
		if len(before) > part {
			before = ellipsis + before[len(before)-part:]
		}
		if len(marked) > part {
			marked = marked[:part/2] + ellipsis + marked[len(marked)-part/2:]
		}
		if len(after) > part {
			after = after[:part] + ellipsis
		}
	}
	return printable(before), printable(marked), printable(after)
}

// printable replaces control characters and invalid UTF-8, which could upset a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' {
			return utf8.RuneError
		}
		return r
	}, text)
}

// cover replaces each character with filler, keeping tabs so that columns line up.
func cover(text string, filler rune) string {
	return strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return filler
	}, text)
}

type jsonDiagnostic struct {
	Severity    string     `json:"severity"`
	Code        Code       `json:"code,omitempty"`
	Warning     Warning    `json:"warning,omitempty"`
	WarningName string     `json:"warning_name,omitempty"`
	Alert       string     `json:"alert,omitempty"`
	Location    *place     `json:"location,omitempty"`
	Message     string     `json:"message"`
	Notes       []jsonNote `json:"notes,omitempty"`
	Hints       []string   `json:"hints,omitempty"`
}

type jsonNote struct {
	Location *place `json:"location,omitempty"`
	Message  string `json:"message"`
}

func jsonFor(d *Diagnostic) jsonDiagnostic {
	record := jsonDiagnostic{
		Severity: "error", Code: d.Code, Warning: d.Warning, WarningName: d.Warning.Name(), Alert: d.Alert,
		Location: placeOf(d.File, d.Span), Message: d.Text, Hints: d.Hints,
	}
	if d.Severity == SeverityWarning {
		record.Severity = "warning"
	}
	for _, note := range d.Notes {
		record.Notes = append(record.Notes, jsonNote{placeOf(d.fileOf(note), note.Span), note.Text})
	}
	return record
}
