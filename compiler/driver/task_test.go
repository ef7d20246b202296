package driver

import (
	"testing"

	"caravan/compiler/diag"
	"caravan/compiler/source"
)

func TestFaultNamesItsStageAndDefinition(t *testing.T) {
	file := source.NewFile("a.ml", []byte("let x = 1\nlet y = 2"))
	work := &task{compilation: &compilation{pool: newPool(1)}, path: file.Name, reporter: diag.NewReporter(file, diag.State{})}
	work.run(func() {
		work.enter("lowering")
		work.reporter.Doing = file.LineSpan(1)
		panic("broken")
	})
	if want := "internal error while lowering the definition at a.ml:2: broken"; work.err == nil || work.err.Error() != want {
		t.Errorf("got %v, want %s", work.err, want)
	}
}
