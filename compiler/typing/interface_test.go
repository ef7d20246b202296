package typing_test

import (
	"fmt"
	"strings"
	"testing"

	"caravan/compiler/syntax"
	"caravan/compiler/typed"
	"caravan/compiler/typing"
)

func checkInterface(t *testing.T, text string) *typing.Interface {
	t.Helper()
	reporter := newReporter("case.mli", text)
	signature, _ := syntax.ParseInterface(reporter)
	checked := typing.CheckInterface(config(reporter), signature)
	if reporter.HasErrors() {
		t.Fatal(reporter.Diagnostics()[0])
	}
	return checked
}

func TestCoercionToInterface(t *testing.T) {
	tests := []struct{ name, implementation, declared, want string }{
		{"same fields", "type t let a = 1 let b = 2", "val a : int type t val b : int", "id"},
		{"shadowed value", "let a = 1 let a = 2", "val a : int", "id"},
		{"reordered and dropped", "let a = 1 exception E let b = 2", "val b : int exception E", "{2:id 1:id}"},
		{"external as a value", `external f : int -> int = "%identity" let a = 1`, "val a : int val f : int -> int", "{0:id %identity}"},
		{"external kept", `external f : int -> int = "f" let a = 1`, `external f : int -> int = "f" val a : int`, "id"},
		{"alias kept", "module A = struct end module B = A", "module A : sig end module B = A", "id"},
		{"alias made real", "module A = struct let x = 1 end module B = A", "module B : sig end", "A=0 {alias A:{}}"},
		{
			"functor",
			"module F (X : sig val b : int end) = struct let c = 1 let d = 2 end",
			"module F (X : sig val a : int val b : int end) : sig val d : int end",
			"{0:({1:id} -> {1:id})}",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			reporter := newReporter("case.ml", test.implementation)
			checked := checkImplementation(t, reporter, checkInterface(t, test.declared))
			if checked == nil {
				t.Fatal(reporter.Diagnostics()[0])
			}
			if got := describeCoercion(checked.Coercion); got != test.want {
				t.Errorf("coercion is %s, want %s", got, test.want)
			}
		})
	}
}

func describeCoercion(coercion typed.Coercion) string {
	switch c := coercion.(type) {
	case *typed.StructureCoercion:
		var bound, fields []string
		for _, field := range c.Bound {
			bound = append(bound, fmt.Sprintf("%s=%d ", field.Ident, field.Source))
		}
		for _, field := range c.Fields {
			switch field.Coercion.(type) {
			case *typed.PrimitiveCoercion, *typed.AliasCoercion:
				fields = append(fields, describeCoercion(field.Coercion))
			default:
				fields = append(fields, fmt.Sprintf("%d:%s", field.Source, describeCoercion(field.Coercion)))
			}
		}
		return strings.Join(bound, "") + "{" + strings.Join(fields, " ") + "}"
	case *typed.FunctorCoercion:
		return "(" + describeCoercion(c.Argument) + " -> " + describeCoercion(c.Result) + ")"
	case *typed.PrimitiveCoercion:
		return c.Primitive.Name
	case *typed.AliasCoercion:
		return "alias " + c.Path.String() + ":" + describeCoercion(c.Coercion)
	}
	return "id"
}

func TestMismatchIsReportedAtTheDefinition(t *testing.T) {
	reporter := newReporter("case.ml", "let a = 1\nlet b = 'b' (* ERROR \"does not match its .mli\" *)")
	checkImplementation(t, reporter, checkInterface(t, "val a : int val b : int"))
	compareDiagnostics(t, reporter)
}

func TestInterfaceSettlesWeakVariables(t *testing.T) {
	reporter := newReporter("case.ml", "let id x = x let f = id id let hidden = id id")
	checkImplementation(t, reporter, checkInterface(t, "val f : int -> int"))
	compareDiagnostics(t, reporter)
}
