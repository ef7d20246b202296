package opt

import (
	"fmt"
	"strings"
	"testing"

	"caravan/compiler/ir"
)

func TestFaultNamesPassAndFunction(t *testing.T) {
	// Nothing may read a field of no operand, so simplifying this must fail.
	unit, err := ir.Parse(`unit @A @A.init
func @A.init -> int
b0()
  done:int = call @A.broken()
  return(0)
func @A.broken -> int
b0()
  x:int = field.0()
  return(x)`)
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if fault := fmt.Sprint(recover()); !strings.Contains(fault, "in the pass simplify on A.broken") {
			t.Errorf("got the fault %q", fault)
		}
	}()
	Optimise(unit, Options{Level: O2})
}
