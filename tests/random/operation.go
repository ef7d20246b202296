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
		add("("+pick(g, "% land 255", "% lsr 3", "% lsr 40")+") "+pick(g, "/", "mod")+" "+pick(g, t.constants...), t)
		add("int_of_float (Float.rem % 1e18)", floatType)
		add("Hashtbl.hash (%, Some %)", t, boolType)
		add("Int64.to_int %", int64Type)
		add("Int32.to_int %", int32Type)
		add("Hashtbl.hash %", pick(g, intType, stringType))
		add("Char.code %.[% land 7]", stringType, t)
		add("Effect.perform (Ask %)", t)
		add("%.key", rowType)
		add("tick (); %."+pick(g, "before", "act")+" %", hooksType, t)
		add("measure Count %", t)
		add("measure Mass %", floatType)
		add("measure Code %", int64Type)
		add("measure_any (if % then Any (Mass, %) else Any (Count, 3))", boolType, floatType)
		add("scaled ?by:% %", compound(option, t), t)
		add("Seq.length %", from(sequence))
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
		add("compare % % "+pick(g, "=", "<", ">=", "<>")+" "+pick(g, "0", "0", "1", "(-2)"), other, other)
		add("(% < %) "+pick(g, "=", "<>", "<")+" "+pick(g, "true", "false"), intType, intType)
		add("List.mem % %", other, from(list))
		add("Seq."+pick(g, "exists", "for_all")+" % %", to(t, other), from(sequence))
		add("not %", t)
		if g.oneIn(4) {
			return tree(t, "% "+pick(g, "&&", "||")+" %", g.expr(t, depth-1), g.expr(t, depth-1))
		}
	case t == floatType:
		binary("% # %", "+.", "+.", "-.", "*.", "/.")
		add(pick(g, "-. %", "Float.abs %", "sqrt %", "twice Mass %"), t)
		add("float_of_int %", intType)
		add("Int64.float_of_bits (Int64.logand % 0xbfefffffffffffffL)", int64Type)
		add("%.weight", rowType)
		add("%.y", pointType)
	case t == int64Type || t == int32Type:
		library := "I" + t.text[1:]
		binary(library+".# % %", "add", "sub", "mul", "div", "rem", "logand", "logxor")
		add(library+"."+pick(g, "shift_left", "shift_right", "shift_right_logical")+" % (% land 31)", t, intType)
		add(library+".of_int %", intType)
		add(library+".of_int ("+library+".to_int ("+library+"."+pick(g, "shift_right", "shift_right_logical")+" ("+
			pick(g, "%", library+".logand % "+pick(g, t.constants...))+") "+pick(g, "0", "1", "2", "31")+"))", t)
		add("let x = % in "+library+".(logor (shift_left x 13) (shift_right_logical x "+pick(g, "19", "19", "18")+"))", t)
	case t == stringType:
		add("string_of_int %", intType)
		add(`Printf.sprintf "\037x:\0373d" % %`, intType, intType)
	case t == unitType:
		add("note %", intType)
		add("% := %", from(ref), other)
		add("%.weight <- %", rowType, floatType)
		add("%.before <- %", hooksType, to(intType, intType))
		add("%.(% land 1) <- %", from(array), intType, other)
		add("List.iter % %", to(t, other), from(list))
		add("Array.iteri % %", to(t, intType, other), from(array))
		add("Seq.iter % %", to(t, other), from(sequence))
		add("(% : "+from(object).text+")#set %", from(object), other)
	case t.form == list:
		add("List.map % %", to(t.parts[0], other), from(list))
		add("List.filter % %", to(boolType, t.parts[0]), t)
		add("List.init (% land 3) %", intType, to(t.parts[0], intType))
		add("List.of_seq %", compound(sequence, t.parts[0]))
	case t.form == array:
		add("Array.map % %", to(t.parts[0], other), from(array))
		add("Array.make (% land 3) %", intType, t.parts[0])
	case t.form == sequence:
		g.pipelines(t, other, add)
	case t.form == object:
		add("Oo.copy %", t)
	case t.form == option:
		add("( let* ) % %", from(option), to(t, other))
		add("Option.map % %", to(t.parts[0], other), from(option))
		add("Option.join %", compound(option, t))
		add("Result.to_option %", compound(result, t.parts[0], other))
		add("List.find_opt % %", to(boolType, t.parts[0]), compound(list, t.parts[0]))
		add("Seq.find_map % %", to(t, other), from(sequence))
	case t.form == result:
		add("Result.bind % %", compound(result, other, t.parts[1]), to(t, other))
		add("Result.map_error % %", to(t.parts[1], other), compound(result, t.parts[0], other))
		add("Result.join %", compound(result, t, t.parts[1]))
		add("Option.to_result ~none:% %", t.parts[1], compound(option, t.parts[0]))
	}
	if len(choices) == 0 || g.oneIn(3) {
		choices = nil
		add("List.fold_left % % %", to(t, t, other), t, from(list))
		add("Array.fold_left % % %", to(t, t, other), t, from(array))
		add("Seq.fold_left % % %", to(t, t, other), t, from(sequence))
		add("!%", compound(ref, t))
		add("%.(% land 1)", compound(array, t), intType)
		add("Lazy.force %", compound(delayed, t))
		add("(% : "+compound(object, t).text+")#get", compound(object, t))
		add("(% : "+compound(object, t).text+")#step %", compound(object, t), intType)
		add("fst %", compound(tuple, t, other))
		if t.isComparable() {
			binary("# % %", "min", "max")
		}
	}
	chosen := pick(g, choices...)
	operands := make([]*node, len(chosen.types))
	for i, operand := range chosen.types {
		if operand.form == sequence && depth > -2 && g.oneIn(2) {
			// The optimiser fuses stages that follow one another directly.
			operands[i] = g.operation(operand, depth-1)
		} else {
			operands[i] = g.expr(operand, depth-1)
		}
	}
	return g.operate(t, chosen.template, operands...)
}

// pipelines offers the sources and stages that give the sequence t.
func (g *generator) pipelines(t, other *typ, add func(template string, types ...*typ)) {
	element, others := t.parts[0], compound(sequence, other)
	to := func(outcome *typ, params ...*typ) *typ { return arrow(params, outcome) }
	add("Seq.init (% land 3) %", intType, to(element, intType))
	add("Array.to_seq %", compound(array, element))
	add("Seq.take 4 (Seq.iterate % %)", to(element, element), element)
	add("Seq.take 4 (Seq.unfold % %)", to(compound(option, compound(tuple, element, other)), other), other)
	add("Seq.cons % %", element, t)
	add("Seq.map % %", to(element, other), others)
	add("Seq.mapi % %", to(element, intType, other), others)
	add("Seq.filter_map % %", to(compound(option, element), other), others)
	add("Seq.scan % % %", to(element, element, other), element, others)
	add("Seq.map2 % % %", to(element, other, element), others, t)
	add("Seq.map "+pick(g, "fst", "snd")+" (Seq.zip % %)", t, t)
	// A sequence can reach itself through a reference, so fuel must bound the nesting.
	add("let inner = % in Seq.flat_map (fun x -> tick (); inner x) %", to(t, other), others)
	add("Seq.concat %", compound(sequence, t))
	add("Seq.memoize %", t)
	for _, stage := range []string{"append", "append", "interleave"} {
		add("Seq."+stage+" % %", t, t)
	}
	for _, stage := range []string{"filter", "take_while", "drop_while"} {
		add("Seq."+stage+" % %", to(boolType, element), t)
	}
	for _, stage := range []string{"take", "drop"} {
		add("Seq."+stage+" (% land 3) %", intType, t)
	}
}
