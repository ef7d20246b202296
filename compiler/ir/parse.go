package ir

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var tokenPattern = regexp.MustCompile(`;.*|(?:\d*@)?"(?:[^"\\]|\\.)*"|[()]|[^\s(),;]+`)

// Parse reads the text form of a unit. A semicolon starts a comment. Variables may have any name that starts with a
// letter, and blocks any name that starts with b.
func Parse(text string) (*Unit, error) {
	p := &parser{unit: &Unit{}}
	for number, line := range strings.Split(text, "\n") {
		p.words = slices.DeleteFunc(tokenPattern.FindAllString(line, -1), func(w string) bool { return w[0] == ';' })
		if len(p.words) == 0 {
			continue
		}
		if p.line(); p.err == nil && len(p.words) > 0 {
			p.err = fmt.Errorf("unexpected %q", p.words[0])
		}
		if p.err != nil {
			return nil, fmt.Errorf("line %d: %w", number+1, p.err)
		}
	}
	return p.unit, nil
}

type parser struct {
	unit   *Unit
	words  []string
	err    error
	fn     *Func
	hasEnv bool
	block  *Block
	blocks map[string]*Block
	vars   map[string]Var
}

func (p *parser) check(err error) {
	if p.err == nil && err != nil {
		p.err, p.words = err, nil
	}
}

func (p *parser) peek() string {
	if len(p.words) == 0 {
		return ""
	}
	return p.words[0]
}

func (p *parser) next() string {
	if len(p.words) == 0 {
		p.check(errors.New("the line ends early"))
		return "?"
	}
	word := p.words[0]
	p.words = p.words[1:]
	return word
}

func (p *parser) accept(word string) bool { return p.peek() == word && p.next() == word }

func (p *parser) named(names []string, word string) int {
	index := slices.Index(names, word)
	if index < 0 {
		p.check(fmt.Errorf("expected one of %v, found %q", names, word))
	}
	return max(index, 0)
}

func (p *parser) number(word string) int64 {
	n, err := strconv.ParseInt(word, 10, 64)
	p.check(err)
	return n
}

func (p *parser) text(word string) string {
	if !strings.HasPrefix(word, `"`) {
		return word
	}
	text, err := strconv.Unquote(word)
	p.check(err)
	return text
}

func (p *parser) symbol(word string) Symbol { return Symbol(p.text(strings.TrimPrefix(word, "@"))) }

func (p *parser) constant(word string) VarInfo {
	switch last := len(word) - 1; {
	case word == "_":
		return VarInfo{}
	case word[0] == '@':
		return AddressConst(p.symbol(word))
	case strings.Contains(word, "@"):
		offset, sym, _ := strings.Cut(word, "@")
		return VarInfo{Form: Address, Sym: p.symbol(sym), Bits: p.number(offset)}
	case word[last] == 'w':
		return WordConst(p.number(word[:last]))
	case word[last] == 'd':
		x, err := strconv.ParseFloat(word[:last], 64)
		p.check(err)
		return FloatConst(x)
	}
	return IntConst(p.number(word))
}

func (p *parser) line() {
	switch {
	case p.accept("unit"):
		p.unit.Name, p.unit.Init = p.symbol(p.next()), p.symbol(p.next())
	case p.accept("global"):
		p.unit.Globals = append(p.unit.Globals, &Global{Name: p.symbol(p.next()), Value: p.constant(p.next())})
	case p.accept("data"):
		p.data()
	case p.accept("func"):
		p.header()
	case p.fn == nil:
		p.check(errors.New("code outside a function"))
	case p.block == nil:
		p.label()
	case slices.Contains(exitNames, p.peek()):
		p.exit()
	default:
		p.instr()
	}
}

func (p *parser) data() {
	d := &Data{Name: p.symbol(p.next()), Form: DataForm(p.named(formNames, p.next()))}
	d.Mutable, d.Opaque = p.accept("mutable"), p.accept("opaque")
	switch d.Form {
	case BlockData:
		d.Tag = uint8(p.number(p.next()))
	case StringData:
		d.Bytes = p.text(p.next())
	case ClosureData:
		for p.peek() != "" && !p.accept("with") {
			d.Code = append(d.Code, p.symbol(p.next()))
		}
	}
	for p.peek() != "" {
		d.Fields = append(d.Fields, p.constant(p.next()))
	}
	p.unit.Data = append(p.unit.Data, d)
}

func (p *parser) header() {
	f := NewFunc(p.symbol(p.next()))
	p.fn, p.block, p.blocks, p.vars = f, nil, map[string]*Block{}, map[string]Var{}
	p.unit.Funcs = append(p.unit.Funcs, f)
	p.accept("->")
	for slices.Contains(kindNames[:], p.peek()) {
		f.Results = append(f.Results, Kind(p.named(kindNames[:], p.next())))
	}
	p.hasEnv, f.Stub, f.Functor, f.NoPoll = p.accept("env"), p.accept("stub"), p.accept("functor"), p.accept("nopoll")
	if p.accept("inline") {
		f.Inline = Hint(p.named(hintNames, p.next()))
	}
	if p.accept("specialise") {
		f.Specialise = Hint(p.named(hintNames, p.next()))
	}
	for p.accept("group"); p.peek() != ""; {
		f.Group = append(f.Group, p.symbol(p.next()))
	}
}

func (p *parser) blockNamed(name string) *Block {
	if len(p.blocks) == 0 {
		p.blocks[name] = p.fn.Blocks[0]
	} else if p.blocks[name] == nil {
		p.blocks[name] = p.fn.NewBlock()
	}
	return p.blocks[name]
}

func (p *parser) define(word string) Var {
	name, kind, hasKind := strings.Cut(word, ":")
	v := p.fn.NewVar(Value)
	if hasKind {
		p.fn.Vars[v].Kind = Kind(p.named(kindNames[:], kind))
	}
	p.vars[name] = v
	return v
}

func (p *parser) use(word string) Var {
	if v, ok := p.vars[word]; ok {
		return v
	}
	return p.fn.Const(p.constant(word))
}

func (p *parser) list(item func(string) Var) (vars []Var) {
	p.named([]string{"("}, p.next())
	for p.err == nil && !p.accept(")") {
		vars = append(vars, item(p.next()))
	}
	return vars
}

func (p *parser) label() {
	p.block = p.blockNamed(p.next())
	p.block.Params = p.list(p.define)
	p.block.Cold = p.accept("cold")
	if n := len(p.block.Params); p.block.ID == 0 && p.hasEnv && n > 0 {
		p.fn.Env = p.block.Params[n-1]
	}
}

func (p *parser) instr() {
	var in Instr
	if slices.Contains(p.words, "=") {
		in.Dst = Var(len(p.fn.Vars))
		for p.err == nil && !p.accept("=") {
			p.define(p.next())
			in.Results++
		}
	}
	head := strings.Split(p.next(), ".")
	op := slices.IndexFunc(signatures[:], func(s signature) bool { return s.name == head[0] })
	if op <= 0 {
		p.check(fmt.Errorf("unknown operation %q", head[0]))
		return
	}
	in.Op = Op(op)
	head = append(head, "0", "0")
	if names := in.Op.immNames(); names != nil {
		in.Imm = int64(p.named(names, head[1]))
	} else {
		in.Imm, in.Aux = p.number(head[1]), int32(p.number(head[2]))
	}
	for slices.Contains(flagNames, p.peek()) {
		in.Flags |= 1 << p.named(flagNames, p.next())
	}
	if p.peek() != "(" {
		in.Sym = p.symbol(p.next())
	}
	in.Args = p.list(p.use)
	p.block.Instrs = append(p.block.Instrs, in)
}

func (p *parser) exit() {
	b := p.block
	b.Exit = Exit(p.named(exitNames, p.next()))
	b.Args = p.list(p.use)
	for p.peek() != "" {
		if word := p.next(); word[0] == 'b' {
			b.Succs = append(b.Succs, p.blockNamed(word))
		} else {
			b.Cases = append(b.Cases, p.number(word))
		}
	}
	p.block = nil
}
