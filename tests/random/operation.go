package random

import "strings"

// operation returns a use of an operator or a library function that gives a t.
func (g *generator) operation(t *typ, depth int) *node {
	other := g.handyType()
	from := func(f form) *typ { return compound(f, other) }
	to := func(outcome *typ, params ...*typ) *typ { return arrow(params, outcome) }
	type choice struct {
		template string
		types    []*typ
	}
	var choices []choice
	add := func(template string, types ...*typ) { choices = append(choices, choice{template, types}) }
	binary := func(template string, operators ...string) {
		for _, operator := range operators {
			add(strings.Replace(template, "#", operator, 1), t, t)
		}
	}
	switch {
	case t == intType:
		binary("% # %", "+", "+", "-", "*", "/", "mod", "land", "lor", "lxor")
		add("% "+pick(g, "lsl", "lsr", "asr")+" (% land 63)", t, t)
		add("% "+pick(g, "/", "mod", "*")+" "+pick(g, t.constants...), t)
		add("Int64.to_int %", int64Type)
		add("Int32.to_int %", int32Type)
		add("Hashtbl.hash %", pick(g, intType, stringType))
		add("Char.code %.[% land 7]", stringType, t)
		add("Effect.perform (Ask %)", t)
		add("%.key", rowType)
		add("measure Count %", t)
		add("measure Mass %", floatType)
		add("measure Code %", int64Type)
		add("let seen = % in "+other.digestOf("seen"), other)
		if other.isComparable() {
			add("compare % %", other, other)
		}
	case t == boolType:
		if !other.isComparable() {
			other = intType
		}
		for _, operator := range []string{"=", "<>", "<", "<=", ">", ">="} {
			add("% "+operator+" %", other, other)
		}
		add("compare % % "+pick(g, "=", "<", ">=", "<>")+" 0", other, other)
		add("List.mem % %", other, from(list))
		add("not %", t)
		if g.oneIn(4) {
			return tree(t, "% "+pick(g, "&&", "||")+" %", g.expr(t, depth-1), g.expr(t, depth-1))
		}
	case t == floatType:
		binary("% # %", "+.", "+.", "-.", "*.", "/.")
		add(pick(g, "-. %", "Float.abs %", "sqrt %", "twice Mass %"), t)
		add("float_of_int %", intType)
		add("%.weight", rowType)
		add("%.y", pointType)
	case t == int64Type || t == int32Type:
		library := "I" + t.text[1:]
		binary(library+".# % %", "add", "sub", "mul", "div", "rem", "logand", "logxor")
		add(library+"."+pick(g, "shift_left", "shift_right", "shift_right_logical")+" % (% land 31)", t, intType)
		add(library+".of_int %", intType)
	case t == stringType:
		add("string_of_int %", intType)
	case t == unitType:
		add("note %", intType)
		add("% := %", from(ref), other)
		add("%.weight <- %", rowType, floatType)
		add("%.(% land 1) <- %", from(array), intType, other)
		add("List.iter % %", to(t, other), from(list))
		add("Array.iteri % %", to(t, intType, other), from(array))
	case t.form == list:
		add("List.map % %", to(t.parts[0], other), from(list))
		add("List.filter % %", to(boolType, t.parts[0]), t)
		add("List.init (% land 3) %", intType, to(t.parts[0], intType))
		add("List.of_seq %", compound(sequence, t.parts[0]))
	case t.form == array:
		add("Array.map % %", to(t.parts[0], other), from(array))
		add("Array.make (% land 3) %", intType, t.parts[0])
	case t.form == sequence:
		add("Seq.map % %", to(t.parts[0], other), from(sequence))
		add("Seq.filter % %", to(boolType, t.parts[0]), t)
		add("Seq.init (% land 3) %", intType, to(t.parts[0], intType))
		add("Seq.take 2 %", t)
	case t.form == option:
		add("( let* ) % %", from(option), to(t, other))
		add("List.find_opt % %", to(boolType, t.parts[0]), compound(list, t.parts[0]))
	case t.form == result:
		add("Result.bind % %", from(result), to(t, other))
	}
	if len(choices) == 0 || g.oneIn(3) {
		choices = nil
		add("List.fold_left % % %", to(t, t, other), t, from(list))
		add("Array.fold_left % % %", to(t, t, other), t, from(array))
		add("Seq.fold_left % % %", to(t, t, other), t, from(sequence))
		add("!%", compound(ref, t))
		add("%.(% land 1)", compound(array, t), intType)
		add("Lazy.force %", compound(delayed, t))
		add("fst %", compound(tuple, t, other))
		if t.isComparable() {
			binary("# % %", "min", "max")
		}
	}
	chosen := pick(g, choices...)
	return g.with(t, depth, chosen.template, chosen.types...)
}
