package random

import (
	_ "embed"
	"strings"
)

// Support is the module that every program opens.
//
//go:embed support.ml
var Support string

type form uint8

const (
	base form = iota
	tuple
	option
	result // the parts are the types of Ok and Error
	list
	array
	ref
	sequence
	delayed
	object   // a cell, as Support defines it
	function // the last part is the result
)

// typ is an OCaml type. Two are the same if their texts are.
type typ struct {
	form  form
	parts []*typ
	text  string
	// A base type has constants, the first the simplest, and a way to turn # into an int.
	constants []string
	digest    string
}

func baseType(text, digest string, constants ...string) *typ {
	return &typ{text: text, digest: digest, constants: constants}
}

var (
	intType = baseType("int", "#", "0", "1", "2", "3", "(-1)", "7", "8", "63", "255", "(-128)", "1000003", "max_int", "min_int",
		"0x7fffffff", "0x80000000", "(-0x80000001)", "(max_int - 1)")
	boolType  = baseType("bool", "Bool.to_int #", "false", "true")
	unitType  = baseType("unit", "let () = # in 0", "()")
	floatType = baseType("float", "of_float #", "0.", "1.", "(-0.)", "0.5", "(-2.25)", "3.", "1e300", "5e-324", "nan", "infinity")
	int64Type = baseType("int64", "let v = # in Int64.to_int v + Bool.to_int (v < 0L)", "0L", "1L", "(-1L)", "10L", "Int64.max_int",
		"Int64.min_int", "0x100000000L")
	int32Type  = baseType("int32", "Int32.to_int #", "0l", "1l", "(-1l)", "77l", "Int32.max_int", "Int32.min_int")
	stringType = baseType("string", "of_string #", `""`, `"a"`, `"ab"`, `"caravan"`, `"caravans"`, `"caravanserai"`)
	shapeType  = baseType("shape", "of_shape 4 #", "Dot", "Blank", "(Line 4)", "(Disc (1.5, 2))", "(Pair (Dot, Line 1))")
	rowType    = baseType("row", "let r = # in r.key + of_float r.weight + of_string r.name", `{ key = 0; weight = 0.; name = "" }`)
	pointType  = baseType("point", "let p = # in of_float p.x + 3 * of_float p.y", "{ x = 0.; y = 1. }")
	tagType    = baseType("tag", "of_tag #", "(`Off : tag)", "(`On : tag)", "(`Count 3 : tag)", "(`Mass nan : tag)")
	tokenType  = baseType("token", "of_token #", "{ serial = Sys.opaque_identity 0 }", "{ serial = Sys.opaque_identity 5 }")
	hooksType  = baseType("hooks", "let h = # in tick (); h.act (h.before 1)", "{ before = succ; act = pred }")

	baseTypes = []*typ{intType, intType, intType, intType, boolType, unitType, floatType, floatType, floatType, int64Type, int32Type,
		stringType, shapeType, rowType, pointType, tagType, tokenType, hooksType}
)

func compound(f form, parts ...*typ) *typ {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.text
	}
	text := texts[0] + " " + [...]string{option: "option", list: "list", array: "array", ref: "ref", sequence: "Seq.t", delayed: "Lazy.t", object: "cell", function: ""}[f]
	switch f {
	case tuple:
		text = "(" + strings.Join(texts, " * ") + ")"
	case function:
		text = "(" + strings.Join(texts, " -> ") + ")"
	case result:
		text = "(" + strings.Join(texts, ", ") + ") result"
	}
	return &typ{form: f, parts: parts, text: text}
}

// arrow returns the type of a function, in the one way that it is written however it is curried.
func arrow(params []*typ, outcome *typ) *typ {
	if len(params) == 0 {
		return outcome
	}
	parts := append(params[:len(params):len(params)], outcome)
	if outcome.form == function {
		parts = append(parts[:len(params)], outcome.parts...)
	}
	return compound(function, parts...)
}

// after returns the type of a function once it has had some arguments.
func (t *typ) after(given int) *typ {
	last := len(t.parts) - 1
	return arrow(t.parts[given:last], t.parts[last])
}

// isComparable reports whether polymorphic comparison of t is quick and never raises.
func (t *typ) isComparable() bool {
	for _, part := range t.parts {
		if !part.isComparable() {
			return false
		}
	}
	return t.form < sequence && t != shapeType && t != hooksType
}

func (t *typ) simplest() string {
	var text string
	switch t.form {
	case base:
		return t.constants[0]
	case tuple:
		texts := make([]string, len(t.parts))
		for i, part := range t.parts {
			texts[i] = part.simplest()
		}
		text = strings.Join(texts, ", ")
	case ref:
		text = "ref " + t.parts[0].simplest()
	case delayed:
		text = "lazy " + t.parts[0].simplest()
	case result:
		text = "Error " + t.parts[1].simplest()
	case object:
		text = "new plain " + t.parts[0].simplest()
	case function:
		text = "fun _ -> " + t.after(1).simplest()
	default:
		text = [...]string{option: "None", list: "[]", array: "[||]", sequence: "Seq.empty"}[t.form]
	}
	return "(" + text + " : " + t.text + ")"
}

// digestOf returns an int expression that depends on all of the value of an expression.
func (t *typ) digestOf(value string) string {
	value = "(" + value + ")"
	inner := func() string { return t.parts[0].digestOf("v") }
	var text string
	switch t.form {
	case base:
		text = strings.Replace(t.digest, "#", value, 1)
	case tuple:
		var names, steps []string
		for i, part := range t.parts {
			name := "p" + string(rune('a'+i))
			names, steps = append(names, name), append(steps, "let "+name+" = "+part.digestOf(name)+" in ")
		}
		text = "let " + strings.Join(names, ", ") + " = " + value + " in " + strings.Join(steps, "") + strings.Join(names, " + 5 * ")
	case option:
		text = "match " + value + " with None -> 1 | Some v -> " + inner()
	case result:
		text = "match " + value + " with Error v -> 1 + " + t.parts[1].digestOf("v") + " | Ok v -> " + inner()
	case list, array, sequence:
		library := [...]string{list: "List", array: "Array", sequence: "Seq"}[t.form]
		text = library + ".fold_left (fun n v -> tick (); 3 * n + " + inner() + ") 1 " + value
	case ref:
		text = t.parts[0].digestOf("!" + value)
	case delayed:
		text = t.parts[0].digestOf("Lazy.force " + value)
	case object:
		text = t.parts[0].digestOf(value + "#step 1")
	case function:
		text = t.after(1).digestOf("let f = " + value + " in f " + t.parts[0].simplest())
	}
	return "(" + text + ")"
}
