package library

import (
	"fmt"
	"testing"

	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/syntax"
)

func TestUnitNamesSplit(t *testing.T) {
	for _, names := range [][2]string{{"Money", "Rate"}, {"Fun_", "Rate"}, {"A", "B__C"}} {
		wrapper, member, ok := SplitUnit(UnitName(names[0], names[1]))
		if !ok || [2]string{wrapper, member} != names {
			t.Errorf("%v came back as %q, %q, %v", names, wrapper, member, ok)
		}
	}
	if _, _, ok := SplitUnit("Snake__case"); ok {
		t.Error("Snake__case was taken for a member of Snake")
	}
}

func TestUses(t *testing.T) {
	imports := Imports{}
	for _, unit := range []string{"Base__Text", "Base__List", "Clock", "Money", "Money__Rate", "Text"} {
		imports.Add(unit)
	}
	scope := Scope{
		Siblings: map[string]bool{"Self": true, "Rate": true},
		Import:   func(name string) *Import { return imports[name] },
	}
	for text, want := range map[string]string{
		"let x = Rate.x + List.x + Self.x":      "[Rate]",
		"let x = Base.Text.x + Clock.Inner.x":   "[Base.Text Clock]",
		"open Base let x = List.x + Text.x":     "[Base.List Base.Text]",
		"open Base":                             "[Base]",
		"let x = Base.Text.x module B = Base":   "[Base]",
		"let x = Money.Rate.x":                  "[Money.Rate]",
		"let x = Money.Rate.x + Money.Other.x":  "[Money]",
		"open Money let x = y":                  "[Money]",
		"module Clock = struct end open Clock":  "[]",
		"let x = Base.(Text.x) + Base.Text.two": "[Base.Text]",
	} {
		structure, ok := syntax.ParseImplementation(diag.NewReporter(source.NewFile("self.ml", []byte(text)), diag.State{}))
		if !ok {
			t.Fatalf("%s does not parse", text)
		}
		if got := fmt.Sprint(scope.Uses("Self", syntax.Dependencies(structure))); got != want {
			t.Errorf("%s uses %s, want %s", text, got, want)
		}
	}
}
