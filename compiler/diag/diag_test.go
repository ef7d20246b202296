package diag

import (
	"strings"
	"testing"

	"caravan/compiler/ast"
	"caravan/compiler/source"
)

func TestWarningSpecs(t *testing.T) {
	for _, test := range []struct {
		spec           string
		warning        Warning
		enabled, fatal bool
	}{
		{"", PartialMatch, true, false},
		{"", FragileMatch, false, false},
		{"+a-4", FragileMatch, false, false},
		{"-a+30..40", UnusedOpen, true, false},
		{"@8", PartialMatch, true, true},
		{"Ae", UnusedOpen, true, false},
		{"-unused-var", UnusedVar, false, false},
		{"fragile-match", FragileMatch, true, false},
	} {
		state := DefaultState()
		if err := state.ParseWarnings(test.spec); err != nil {
			t.Fatal(err)
		}
		if state.Enabled(test.warning) != test.enabled || state.IsError(test.warning) != test.fatal {
			t.Errorf("%q: wrong state for warning %d", test.spec, test.warning)
		}
	}
	for _, spec := range []string{"+", "8", "+9..3", "+1..", "+a,"} {
		if err := new(State).ParseWarnings(spec); err == nil {
			t.Errorf("%q: accepted", spec)
		}
	}
}

func TestAlertSpecs(t *testing.T) {
	state := DefaultState()
	if err := state.ParseAlerts("-all+mine++mine"); err != nil {
		t.Fatal(err)
	}
	if state.AlertEnabled("deprecated") || !state.AlertEnabled("mine") || !state.AlertIsError("mine") {
		t.Error("the settings were not applied in order")
	}
	if err := state.ParseWarnings("+3"); err != nil || !state.AlertEnabled("deprecated") {
		t.Error("warning 3 does not control the deprecated alert")
	}
}

func TestWarningAttributeIsScoped(t *testing.T) {
	spec := &ast.ConstantExpr{Value: ast.Constant{Kind: ast.StringConstant, Text: "-8"}}
	attrs := ast.Attributes{{Name: ast.Name{Text: "ocaml.warning"}, Payload: ast.Payload{Structure: ast.Structure{&ast.EvalItem{Expr: spec}}}}}
	r := NewReporter(nil, DefaultState())
	finished := r.Guard(func() {
		r.Enter(attrs)
		r.Warnf(PartialMatch, source.Span{}, "hidden")
		Failf(source.Span{}, "stop")
	})
	r.Warnf(PartialMatch, source.Span{}, "shown")
	r.Warnf(PartialMatch, source.Span{}, "shown")
	if all := r.Diagnostics(); finished || len(all) != 2 || all[0].Text != "stop" || all[1].Text != "shown" {
		t.Errorf("got %v", all)
	}
}

func TestRender(t *testing.T) {
	file := source.NewFile("a.ml", []byte("let é = n + 0.5\r\nlet b = f\n  x in\n"))
	r := NewReporter(file, DefaultState())
	r.Warnf(PartialMatch, source.Span{Start: 26, End: 31}, "partial")
	r.Report(Errorf(source.Span{Start: 13, End: 16}, "wrong\ntype").WithNote(source.Span{}, "why").WithHint("use +."))
	for renderer, want := range map[Renderer]string{
		{}: `File "a.ml", line 1, characters 13-16:
1 | let é = n + 0.5
                ^^^
Error: wrong
       type
  why
Hint: use +.
File "a.ml", lines 2-3, characters 8-3:
2 | ........f
3 |   x...
Warning 8 [partial-match]: partial
`,
		{JSON: true}: `{"severity":"error","location":{"file":"a.ml","line":1,"column":13,"end_line":1,"end_column":16},"message":"wrong\ntype","notes":[{"message":"why"}],"hints":["use +."]}
{"severity":"warning","warning":8,"warning_name":"partial-match","location":{"file":"a.ml","line":2,"column":8,"end_line":3,"end_column":3},"message":"partial"}
`,
	} {
		var got strings.Builder
		if err := renderer.Render(&got, r.Diagnostics()); err != nil || got.String() != want {
			t.Errorf("got %v\n%swant\n%s", err, &got, want)
		}
	}
}

func TestDidYouMean(t *testing.T) {
	candidates := []string{"length", "map", "mapi", "max", "x"}
	for name, want := range map[string]string{"lenght": "Did you mean length?", "mat": "Did you mean map or max?", "y": "", "filter": ""} {
		if got := DidYouMean(name, candidates); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
