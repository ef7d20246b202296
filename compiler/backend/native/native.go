// Package native lets the tests of the back end and the linker run hand-made IR. It is only for tests.
package native

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"caravan/compiler/backend"
	"caravan/compiler/ir"
	"caravan/compiler/link"
	"caravan/compiler/obj"
	"caravan/runtime/abi"
	"caravan/runtime/machine"
	"caravan/runtime/prims/direct"
)

// The test binary is its own runtime: the linker copies it, and the copy finds a program in this descriptor.
var descriptor = abi.Descriptor{
	Magic:      abi.DescriptorMagic,
	Version:    abi.DescriptorVersion,
	Routines:   &machine.Routines,
	Primitives: []*[]abi.Primitive{&machine.Primitives, &testPrimitives},
	Direct:     []*abi.DirectPrimitive{&machine.Direct[0], &direct.Primitives[0]},
}

var testPrimitives = []abi.Primitive{
	{Name: "show_word", Func: showWord},
	{Name: "show_float", Func: showFloat},
}

func showWord(_ *machine.Domain, n int64) int64 {
	fmt.Println(n)
	return 1
}

func showFloat(_ *machine.Domain, x float64) int64 {
	fmt.Println(x)
	return 1
}

// Main must be called from TestMain.
func Main(m *testing.M) {
	if descriptor.Program.Initialisers.Address != 0 {
		machine.Run(&descriptor.Program)
	}
	m.Run()
}

// Must returns a function that gives result, or fails the test with err.
func Must[T any](result T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
}

// Runtime returns the executable to link with. It has the primitives show_word and show_float.
func Runtime(t *testing.T) []byte { return Must(os.ReadFile(Must(os.Executable())(t)))(t) }

// Compile verifies and compiles a unit, and passes the object file through its encoding.
func Compile(t *testing.T, unit *ir.Unit) *obj.File {
	t.Helper()
	for _, f := range unit.Funcs {
		f.Tidy()
	}
	if err := ir.Verify(unit); err != nil {
		t.Fatal(err)
	}
	return Must(obj.Decode(backend.Compile(unit, backend.Options{Workers: 2}).Encode()))(t)
}

// CompileText compiles the text form of a unit.
func CompileText(t *testing.T, text string) *obj.File {
	t.Helper()
	return Compile(t, Must(ir.Parse(text))(t))
}

// stress has the runtime collect every so many bytes, and verify the heap.
const stress = "50000"

// Run links and runs a program, and returns all that it prints.
func Run(t *testing.T, parameters string, files ...*obj.File) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "program")
	if err := os.WriteFile(path, Must(link.Link(Runtime(t), files, link.Options{}))(t), 0o755); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, path)
	command.Env = []string{"OCAMLRUNPARAM=" + parameters, "CARAVAN_GC_STRESS=" + stress}
	output, err := command.CombinedOutput()
	if err != nil {
		return fmt.Sprintf("%s%v\n", output, err)
	}
	return string(output)
}
