// Package diag describes, collects and prints errors, warnings and alerts.
//
// A phase stops at an error by calling Fail or Failf, which unwind to the nearest Catch or
// Reporter.Guard. Warnings go to the unit's Reporter, which knows which ones are enabled.
package diag

import (
	"fmt"

	"caravan/compiler/source"
)

// Severity says whether a diagnostic fails the compilation.
type Severity uint8

// The severities. A warning made fatal by -warn-error has SeverityError.
const (
	SeverityError Severity = iota
	SeverityWarning
)

// Code classifies the errors that other parts of the compiler, or tools, react to.
type Code string

// UnboundModule reports that no module is called Diagnostic.Subject.
const UnboundModule Code = "unbound-module"

// TooLarge reports that a limit on the size of types was reached. Checking does not go on after it.
const TooLarge Code = "too-large"

// followOn marks a failure that an earlier error explains.
const followOn Code = "follow-on"

// FollowOn returns a failure that a Reporter drops if it has an error already.
func FollowOn(span source.Span) *Diagnostic {
	return &Diagnostic{Code: followOn, Span: span, Text: "This depends on a definition that has an error"}
}

// Diagnostic is one message to the user. The zero Severity is an error.
type Diagnostic struct {
	Severity Severity
	Code     Code         // may be empty
	Subject  string       // the name that Code is about
	Warning  Warning      // set for a warning
	Alert    string       // set for an alert, such as "deprecated"
	File     *source.File // the Reporter fills this in if it is nil
	Span     source.Span  // zero for the file as a whole
	Text     string       // may have several lines
	Notes    []Note
	Hints    []string // printed after "Hint: "
}

// Note adds detail to a diagnostic, perhaps about another place.
type Note struct {
	File *source.File // nil for the diagnostic's own file
	Span source.Span  // zero for no place
	Text string
}

// Errorf returns an error diagnostic without reporting it.
func Errorf(span source.Span, format string, args ...any) *Diagnostic {
	return &Diagnostic{Span: span, Text: fmt.Sprintf(format, args...)}
}

// Error implements error.
func (d *Diagnostic) Error() string { return d.Text }

// WithNote adds a note and returns d.
func (d *Diagnostic) WithNote(span source.Span, format string, args ...any) *Diagnostic {
	d.Notes = append(d.Notes, Note{Span: span, Text: fmt.Sprintf(format, args...)})
	return d
}

// WithHint adds a hint, unless it is empty, and returns d.
func (d *Diagnostic) WithHint(hint string) *Diagnostic {
	if hint != "" {
		d.Hints = append(d.Hints, hint)
	}
	return d
}

// Fail abandons the current work; the nearest Catch or Reporter.Guard receives d.
func Fail(d *Diagnostic) { panic(d) }

// Failf is Fail(Errorf(...)).
func Failf(span source.Span, format string, args ...any) { Fail(Errorf(span, format, args...)) }

// Catch runs work and returns the diagnostic that it failed with, or nil. Other panics pass through.
func Catch(work func()) (failure *Diagnostic) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Diagnostic:
			failure = cause
		default:
			panic(cause)
		}
	}()
	work()
	return nil
}

// Count writes a number of things for a message.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
