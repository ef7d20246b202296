package main

import (
	"strings"
	"testing"

	"caravan/tests/harness"
)

func TestProgram(t *testing.T) {
	if got, want := (shape{template: "${n}: <<${p}-${i} >>."}).program(2), "2: 0-1 1-2 ."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEveryShapeCompiles(t *testing.T) {
	f := harness.NewFolder(t, nil)
	args := []string{"compile", "-O3", "-verify"}
	for _, s := range shapes() {
		name := strings.ReplaceAll(s.name, "-", "_") + "_shape.ml"
		f.Write(harness.Files{name: s.program(12)})
		args = append(args, name)
	}
	f.Caravan(args...)
}
