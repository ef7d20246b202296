package ir

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// String returns the text form of the unit, which Parse reads. It leaves out source positions.
func (u *Unit) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "unit %s %s\n", u.Name.text(), u.Init.text())
	for _, g := range u.Globals {
		fmt.Fprintf(&out, "global %s %s\n", g.Name.text(), g.Value)
	}
	for _, d := range u.Data {
		fmt.Fprintln(&out, d)
	}
	for _, f := range u.Funcs {
		fmt.Fprint(&out, "\n", f)
	}
	return out.String()
}

func (s Symbol) text() string {
	if s == "" || strings.ContainsAny(string(s), " \t\n\";(),") {
		return "@" + strconv.Quote(string(s))
	}
	return "@" + string(s)
}

// String returns a constant's text, or _ for a variable.
func (c VarInfo) String() string {
	switch {
	case c.Form == Variable:
		return "_"
	case c.Form == Address && c.Bits != 0:
		return strconv.FormatInt(c.Bits, 10) + c.Sym.text()
	case c.Form == Address:
		return c.Sym.text()
	case c.Kind == Float:
		return strconv.FormatFloat(math.Float64frombits(uint64(c.Bits)), 'g', -1, 64) + "d"
	case c.Kind == Word:
		return strconv.FormatInt(c.Bits, 10) + "w"
	}
	return strconv.FormatInt(c.Bits, 10)
}

func (d *Data) String() string {
	words := []string{"data", d.Name.text(), formNames[d.Form]}
	words = appendIf(words, d.Mutable, "mutable")
	words = appendIf(words, d.Opaque, "opaque")
	words = appendIf(words, d.Form == BlockData, strconv.Itoa(int(d.Tag)))
	words = appendIf(words, d.Form == StringData, strconv.Quote(d.Bytes))
	for _, code := range d.Code {
		words = append(words, code.text())
	}
	words = appendIf(words, d.Form == ClosureData, "with")
	for _, field := range d.Fields {
		words = append(words, field.String())
	}
	return strings.Join(words, " ")
}

func appendIf(words []string, cond bool, word string) []string {
	if cond {
		return append(words, word)
	}
	return words
}

func (f *Func) String() string {
	words := []string{"func", f.Name.text(), "->"}
	for _, kind := range f.Results {
		words = append(words, kind.String())
	}
	words = appendIf(words, f.Env != NoVar, "env")
	words = appendIf(words, f.Stub, "stub")
	words = appendIf(words, f.Functor, "functor")
	words = appendIf(words, f.NoPoll, "nopoll")
	words = appendIf(words, f.Inline != Default, "inline "+hintNames[f.Inline])
	words = appendIf(words, f.Specialise != Default, "specialise "+hintNames[f.Specialise])
	words = appendIf(words, len(f.Group) > 0, "group")
	for _, member := range f.Group {
		words = append(words, member.text())
	}
	var out strings.Builder
	fmt.Fprintln(&out, strings.Join(words, " "))
	for _, b := range f.Blocks {
		fmt.Fprintf(&out, "b%d(%s)", b.ID, f.list(b.Params, f.definition))
		if b.Cold {
			out.WriteString(" cold")
		}
		out.WriteByte('\n')
		for i := range b.Instrs {
			fmt.Fprintf(&out, "  %s\n", f.InstrString(&b.Instrs[i]))
		}
		fmt.Fprintf(&out, "  %s\n", f.exitString(b))
	}
	return out.String()
}

func (f *Func) operand(v Var) string {
	if v > NoVar && int(v) < len(f.Vars) && f.IsConst(v) {
		return f.Vars[v].String()
	}
	return fmt.Sprintf("v%d", v)
}

func (f *Func) definition(v Var) string {
	if f.Kind(v) == Value {
		return f.operand(v)
	}
	return f.operand(v) + ":" + f.Kind(v).String()
}

func (f *Func) list(vars []Var, show func(Var) string) string {
	words := make([]string, len(vars))
	for i, v := range vars {
		words[i] = show(v)
	}
	return strings.Join(words, ", ")
}

// InstrString returns the text of one of f's instructions.
func (f *Func) InstrString(in *Instr) string {
	var results []Var
	for i := range Var(in.Results) {
		results = append(results, in.Dst+i)
	}
	words := appendIf(nil, len(results) > 0, f.list(results, f.definition)+" =")
	head := in.Op.String()
	if names := in.Op.immNames(); names != nil {
		head += "." + names[in.Imm]
	} else if in.Imm != 0 || in.Aux != 0 || in.Op == OpField || in.Op == OpAlloc || in.Op == OpCapture {
		head += "." + strconv.FormatInt(in.Imm, 10)
		if in.Aux != 0 {
			head += "." + strconv.Itoa(int(in.Aux))
		}
	}
	words = append(words, head)
	for i, name := range flagNames {
		words = appendIf(words, in.Flags&(1<<i) != 0, name)
	}
	words = appendIf(words, in.Sym != "", in.Sym.text())
	return strings.Join(words, " ") + "(" + f.list(in.Args, f.operand) + ")"
}

func (f *Func) exitString(b *Block) string {
	words := []string{b.Exit.String() + "(" + f.list(b.Args, f.operand) + ")"}
	for i, succ := range b.Succs {
		if b.Exit == Switch && i < len(b.Cases) {
			words = append(words, strconv.FormatInt(b.Cases[i], 10))
		}
		words = append(words, fmt.Sprintf("b%d", succ.ID))
	}
	return strings.Join(words, " ")
}
