package passes

import (
	"testing"

	"caravan/compiler/ir"
)

func TestArmsThatReadTheSameFieldAreShared(t *testing.T) {
	unit, err := ir.Parse(`unit @T @T.f
func @T.f -> value
b0(x)
  tag:int = blocktag(x)
  switch(tag) 0 b1 1 b2 2 b3 b4
b1()
  a = field.0(x)
  return(a)
b2()
  b = field.1(x)
  return(b)
b3()
  c = field.0(x)
  return(c)
b4()
  d:int = field.0(x)
  return(d)
`)
	if err != nil {
		t.Fatal(err)
	}
	f := unit.Funcs[0]
	straighten(f)
	if arms := f.Blocks[0].Succs; arms[0] != arms[2] || arms[0] == arms[1] || arms[0] == arms[3] {
		t.Errorf("got\n%s", f)
	}
}
