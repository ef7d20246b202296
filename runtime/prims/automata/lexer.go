// Package automata runs the tables that ocamllex and ocamlyacc generate.
package automata

import (
	"caravan/runtime/abi"
	"caravan/runtime/machine"
	"caravan/runtime/memory"
	"caravan/runtime/value"
)

// Primitives lists the package's primitives.
var Primitives = []abi.Primitive{
	{Name: "caml_new_lex_engine", Func: scanWithCaptures},
	{Name: "caml_parse_engine", Func: parse},
	{Name: "caml_set_parser_trace", Func: setTrace},
}

// shorts is a string that holds 16-bit numbers.
type shorts value.Value

func (s shorts) at(i int) int { return int(*memory.At[int16](uintptr(s) + uintptr(2*i))) }

// sparseRows is a compressed table of a row for each state and a column for each character.
type sparseRows struct{ base, accept, otherwise, entries, owners shorts }

func (t *sparseRows) lookUp(state, char int) int {
	if i := t.base.at(state) + char; t.owners.at(i) == state {
		return t.entries.at(i)
	}
	return t.otherwise.at(state)
}

// lexerTables is laid out as Lexing.lex_tables. The entries of captures are offsets in programs.
type lexerTables struct {
	moves, captures sparseRows
	programs        value.Value
}

// lexerBuffer is laid out as the start of Lexing.lexbuf.
type lexerBuffer struct {
	_, text, length, _                        value.Value
	start, position, lastPosition, lastAction value.Value
	atEnd, cells                              value.Value
}

const endOfInput = 256

// enter returns the state to run from. A negative one resumes after a refill.
func (b *lexerBuffer) enter(state int) int {
	if state < 0 {
		return -state - 1
	}
	b.start, b.lastPosition, b.lastAction = b.position, b.position, value.Int(-1)
	return state
}

// backtrack returns the action of the longest match.
func (b *lexerBuffer) backtrack(d *machine.Domain) value.Value {
	if b.position = b.lastPosition; b.lastAction == value.Int(-1) {
		return EmptyToken(d)
	}
	return b.lastAction
}

// EmptyToken is how the assembly that runs rules without captures fails.
func EmptyToken(d *machine.Domain) value.Value { return d.Failwith("lexing: empty token") }

// scanWithCaptures runs rules that bind parts of their match. It returns an action, or a negative state if the buffer
// needs more input.
func scanWithCaptures(d *machine.Domain, tables, from, buffer value.Value) value.Value {
	t, b := memory.At[lexerTables](uintptr(tables)), memory.At[lexerBuffer](uintptr(buffer))
	for state := b.enter(from.Int()); ; {
		if base := t.moves.base.at(state); base < 0 {
			t.run(t.captures.base.at(state), b.cells, value.Int(-1))
			return value.Int(-base - 1)
		}
		if action := t.moves.accept.at(state); action >= 0 {
			t.run(t.captures.accept.at(state), b.cells, value.Int(-1))
			b.lastPosition, b.lastAction = b.position, value.Int(action)
		}
		char := endOfInput
		if position := b.position.Int(); position < b.length.Int() {
			char, b.position = int(b.text.BytesAt(position, 1)[0]), value.Int(position+1)
		} else if !b.atEnd.Bool() {
			return value.Int(-state - 1)
		}
		next := t.moves.lookUp(state, char)
		if next < 0 {
			return b.backtrack(d)
		}
		if program := t.captures.lookUp(state, char); program > 0 {
			t.run(program, b.cells, b.position)
		}
		if state = next; char == endOfInput {
			b.atEnd = value.False
		}
	}
}

// run carries out a list of moves between cells, each a target and a source. The source none stands for fresh.
func (t *lexerTables) run(offset int, cells, fresh value.Value) {
	const none = 0xff
	for ; ; offset += 2 {
		move := t.programs.BytesAt(offset, 2)
		switch {
		case move[0] == none:
			return
		case move[1] == none:
			cells.Init(int(move[0]), fresh)
		default:
			cells.Init(int(move[0]), cells.Field(int(move[1])))
		}
	}
}
