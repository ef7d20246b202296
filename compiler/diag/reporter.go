package diag

import (
	"fmt"
	"slices"

	"caravan/compiler/ast"
	"caravan/compiler/source"
)

// Reporter collects the diagnostics of one source file. It is not safe for concurrent use.
type Reporter struct {
	File *source.File
	// State is the warning state in force. A delayed check saves it and puts it back when it runs.
	State State
	// Doing is the definition that a phase began last, for the report of a fault.
	Doing source.Span

	diagnostics []*Diagnostic
	errors      int
	seen        map[reportKey]bool
}

// reportKey identifies repeats, which arise when a phrase is checked twice.
type reportKey struct {
	file *source.File
	span source.Span
	text string
}

// NewReporter returns a reporter for file, starting in the given state.
func NewReporter(file *source.File, state State) *Reporter {
	return &Reporter{File: file, State: state}
}

// Report records d. A warning or alert is dropped or made fatal as State says.
func (r *Reporter) Report(d *Diagnostic) {
	enabled, fatal := true, d.Severity == SeverityError
	switch {
	case d.Code == followOn:
		enabled = !r.HasErrors()
	case d.Alert != "":
		enabled, fatal = r.State.AlertEnabled(d.Alert), r.State.AlertIsError(d.Alert)
	case d.Warning != 0:
		enabled, fatal = r.State.Enabled(d.Warning), r.State.IsError(d.Warning)
	}
	if d.File == nil {
		d.File = r.File
	}
	key := reportKey{d.File, d.Span, d.Text}
	if !enabled || r.seen[key] {
		return
	}
	if r.seen == nil {
		r.seen = map[reportKey]bool{}
	}
	r.seen[key] = true
	d.Severity = SeverityWarning
	if fatal {
		d.Severity = SeverityError
		r.errors++
	}
	r.diagnostics = append(r.diagnostics, d)
}

// Errorf records an error and carries on.
func (r *Reporter) Errorf(span source.Span, format string, args ...any) {
	r.Report(Errorf(span, format, args...))
}

// Enabled reports whether w would be reported now, so that callers can skip costly checks.
func (r *Reporter) Enabled(w Warning) bool { return r.State.Enabled(w) }

// Warnf records the warning w if it is enabled.
func (r *Reporter) Warnf(w Warning, span source.Span, format string, args ...any) {
	if r.Enabled(w) {
		r.Report(&Diagnostic{Warning: w, Span: span, Text: fmt.Sprintf(format, args...)})
	}
}

// Alert records the alert called name, such as "deprecated", if it is enabled.
func (r *Reporter) Alert(name string, span source.Span, text string) {
	r.Report(&Diagnostic{Alert: name, Span: span, Text: text})
}

// Guard runs work, records the error that it fails with, if any, and reports whether it finished.
// After a failure the warning state is as it was before.
func (r *Reporter) Guard(work func()) bool {
	saved := r.State
	failure := Catch(work)
	if failure != nil {
		r.State = saved
		r.Report(failure)
	}
	return failure == nil
}

// HasErrors reports whether an error or a fatal warning was recorded.
func (r *Reporter) HasErrors() bool { return r.errors > 0 }

// Diagnostics returns what was recorded, in source order within each file.
func (r *Reporter) Diagnostics() []*Diagnostic {
	rank := map[*source.File]int{}
	for i, d := range slices.Backward(r.diagnostics) {
		rank[d.File] = i
	}
	sorted := slices.Clone(r.diagnostics)
	slices.SortStableFunc(sorted, func(a, b *Diagnostic) int {
		if a.File != b.File {
			return rank[a.File] - rank[b.File]
		}
		return int(a.Span.Start - b.Span.Start)
	})
	return sorted
}

// Enter applies the warning attributes among attrs and returns the state to Restore afterwards:
//
//	defer r.Restore(r.Enter(attrs))
func (r *Reporter) Enter(attrs ast.Attributes) State {
	saved := r.State
	for _, attr := range attrs {
		r.Apply(attr)
	}
	return saved
}

// Restore puts back an earlier state.
func (r *Reporter) Restore(saved State) { r.State = saved }

// Apply changes the state if attr is [@warning], [@warnerror] or [@alert] with a specification.
func (r *Reporter) Apply(attr *ast.Attribute) {
	var apply func(*State, string) error
	spec, isString := attr.Payload.StringLiteral()
	switch {
	case attr.Is("warning"):
		apply = (*State).ParseWarnings
	case attr.Is("warnerror"):
		apply = (*State).ParseWarnError
	case attr.Is("alert") && isString:
		apply = (*State).ParseAlerts
	case attr.Is("ppwarning") && isString:
		r.Warnf(Preprocessor, attr.Payload.Expr().Loc(), "%s", spec)
		return
	default:
		return
	}
	state := r.State
	if !isString {
		r.Warnf(AttributePayload, attr.Span, "the attribute %q is ignored because of its payload.\nIt takes one string.", attr.Name.Text)
	} else if err := apply(&state, spec); err != nil {
		r.Warnf(AttributePayload, attr.Span, "the attribute %q is ignored because of its payload.\n%v", attr.Name.Text, err)
	} else {
		r.State = state
	}
}
