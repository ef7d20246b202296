package printf

import (
	"strings"

	"caravan/compiler/ir"
	"caravan/compiler/lower/emit"
	"caravan/compiler/lower/prims"
)

// Printer emits the code of formats.
type Printer struct {
	*emit.Function
	Library prims.Library
}

// Call applies a function of the standard library. Inlining it into every format would cost more than it saves.
func (p Printer) Call(unit, name string, result ir.Kind, args ...ir.Var) ir.Var {
	return p.ApplyHinted(emit.Hints{Flags: ir.FlagNeverInlined}, p.Library.LibraryValue(unit, name), result, args...)
}

// output is something to print.
type output struct {
	piece
	// value is a character or a string, of which only the first length bytes count if length is set.
	value, length ir.Var
}

func (p Printer) lengthOf(o output) ir.Var {
	switch {
	case o.length != ir.NoVar:
		return o.length
	case o.form == character:
		return p.Int(1)
	case o.form == literal:
		return p.Int(int64(len(o.text)))
	}
	return p.Op(ir.OpStringLength, ir.Int, o.value)
}

// each renders the pieces in turn and gives them to put. The functions of %a and %t are applied to target, and
// print by themselves unless that is unit.
func (p Printer) each(format Format, target ir.Var, args []ir.Var, put func(output)) {
	for _, piece := range format.pieces {
		o, own := output{piece: piece}, args[:piece.arguments()]
		args = args[len(own):]
		switch piece.form {
		case literal, literalCharacter:
			if piece.form == literalCharacter || len(piece.text) == 1 && !format.pretty {
				o.form, o.value = character, p.Int(int64(piece.text[0]))
			} else {
				o.value = p.String(piece.text)
			}
		case text, character:
			o.value = own[0]
		case quoted:
			quote := output{piece: piece, value: p.Int('"')}
			quote.form = character
			o.value = p.concatenate([]output{quote, {piece: piece, value: p.Call("Stdlib__String", "escaped", ir.String, own[0])}, quote})
		case boolean:
			o.value = p.Op(ir.OpSelect, ir.String, own[0], p.String("true"), p.String("false"))
		case number:
			o.value = p.External(piece.primitive, ir.FlagPure, ir.String, p.specification(piece, own[0]), own[0])
		case action, printer:
			if o.value = p.Apply(own[0], ir.Value, append([]ir.Var{target}, own[1:]...)...); target != p.Int(0) {
				continue
			}
		}
		p.padded(o, put)
	}
}

// specification returns the format that the runtime is to print n by. It leaves out what padded can add.
func (p Printer) specification(number piece, n ir.Var) ir.Var {
	switch {
	case number.numbers == nil:
		return p.String(number.text)
	case number.zeros:
		return p.Op(ir.OpSelect, ir.String, p.Compare(ir.Lt, n, p.Int(0)), p.String(number.text), p.String("%d"))
	}
	return p.String("%d")
}

func (p Printer) padded(o output, put func(output)) {
	if o.form == directive || o.numbers == nil {
		put(o)
		return
	}
	width := max(o.numbers[0], -o.numbers[0])
	missing := p.Op(ir.OpSub, ir.Int, p.Int(width), p.lengthOf(o))
	filler := " "
	if o.zeros {
		filler = "0"
	}
	spaces := output{piece: piece{form: text}, value: p.String(strings.Repeat(filler, int(width)))}
	spaces.length = p.Op(ir.OpSelect, ir.Int, p.Compare(ir.Gt, missing, p.Int(0)), missing, p.Int(0))
	if o.numbers[0] < 0 {
		o, spaces = spaces, o
	}
	put(spaces)
	put(o)
}

// ToChannel prints to an out_channel.
func (p Printer) ToChannel(format Format, channel ir.Var, args []ir.Var) {
	p.each(format, channel, args, func(o output) {
		switch o.form {
		case flush:
			p.External("caml_ml_flush", 0, ir.Int, channel)
		case character:
			p.External("caml_ml_output_char", 0, ir.Int, channel, o.value)
		default:
			p.External("caml_ml_output", 0, ir.Int, channel, o.value, p.Int(0), p.lengthOf(o))
		}
	})
}

// ToBuffer prints to a Buffer.t.
func (p Printer) ToBuffer(format Format, buffer ir.Var, args []ir.Var) {
	p.each(format, buffer, args, func(o output) {
		switch {
		case o.form == flush:
		case o.form == character:
			p.Call("Stdlib__Buffer", "add_char", ir.Int, buffer, o.value)
		case o.length != ir.NoVar:
			p.Call("Stdlib__Buffer", "add_substring", ir.Int, buffer, o.value, p.Int(0), o.length)
		default:
			p.Call("Stdlib__Buffer", "add_string", ir.Int, buffer, o.value)
		}
	})
}

// ToFormatter prints to a Format.formatter. target is what the functions of %a and %t take: the formatter, or unit.
func (p Printer) ToFormatter(format Format, formatter, target ir.Var, args []ir.Var) {
	p.each(format, target, args, func(o output) {
		function, operands := "pp_print_string", []ir.Var{formatter, o.value}
		switch o.form {
		case flush:
			function, operands[1] = "pp_print_flush", p.Int(0)
		case character:
			function = "pp_print_char"
		case directive:
			function, operands = o.text, operands[:1]
			for _, n := range o.numbers {
				operands = append(operands, p.Int(n))
			}
		}
		p.Call("Stdlib__Format", function, ir.Int, operands...)
	})
}

// ThroughFormatter returns what print writes to a new formatter.
func (p Printer) ThroughFormatter(print func(formatter ir.Var)) ir.Var {
	const bufferSize = 64
	buffer := p.Call("Stdlib__Buffer", "create", ir.Value, p.Int(bufferSize))
	formatter := p.Call("Stdlib__Format", "formatter_of_buffer", ir.Value, buffer)
	print(formatter)
	p.Call("Stdlib__Format", "pp_print_flush", ir.Int, formatter, p.Int(0))
	return p.Call("Stdlib__Buffer", "contents", ir.String, buffer)
}

// ToString returns a new string.
func (p Printer) ToString(format Format, args []ir.Var) ir.Var {
	var parts []output
	p.each(format, p.Int(0), args, func(o output) {
		if o.form != flush {
			parts = append(parts, o)
		}
	})
	if len(parts) == 1 && parts[0].form == number {
		return parts[0].value
	}
	return p.concatenate(parts)
}

// Concatenate returns a new string that holds the given strings and characters.
func (p Printer) Concatenate(operands []Operand) ir.Var {
	parts := make([]output, len(operands))
	for i, operand := range operands {
		parts[i] = output{piece: piece{form: text}, value: operand.Value}
		switch constant, isLiteral := p.Literal(operand.Value); {
		case operand.IsCharacter:
			parts[i].form = character
		case isLiteral && len(constant) == 1:
			parts[i].form, parts[i].value = character, p.Int(int64(constant[0]))
		case isLiteral:
			parts[i].form, parts[i].text = literal, constant
		}
	}
	return p.concatenate(parts)
}

// Operand is a string or a character.
type Operand struct {
	Value       ir.Var
	IsCharacter bool
}

func (p Printer) concatenate(parts []output) ir.Var {
	starts := []ir.Var{p.Int(0)}
	for i := range parts {
		parts[i].length = p.lengthOf(parts[i])
		starts = append(starts, p.Op(ir.OpAdd, ir.Int, starts[i], parts[i].length))
	}
	result := p.External("caml_create_bytes", 0, ir.String, starts[len(parts)])
	for i, part := range parts {
		switch {
		case part.form == character:
			p.store(ir.Uint8, result, starts[i], p.Untag(part.value))
		case part.form == literal && len(part.text) <= maxStoredLiteral:
			p.storeLiteral(result, starts[i], part.text)
		default:
			p.External("caml_blit_string", 0, ir.Int, part.value, p.Int(0), result, starts[i], part.length)
		}
	}
	return result
}

// maxStoredLiteral is the longest literal that is written with two stores rather than copied by a call.
const maxStoredLiteral = 16

// storeLiteral writes the widest word that fits at each end of text. The two may overlap.
func (p Printer) storeLiteral(bytes, start ir.Var, text string) {
	for _, access := range []ir.Access{ir.Int64, ir.Int32, ir.Uint16} {
		last := len(text) - access.Size()
		if last < 0 {
			continue
		}
		p.store(access, bytes, start, p.Word(emit.WordOf(text[:access.Size()])))
		if last > 0 {
			p.store(access, bytes, p.Op(ir.OpAdd, ir.Int, start, p.Int(int64(last))), p.Word(emit.WordOf(text[last:])))
		}
		return
	}
}

func (p Printer) store(access ir.Access, bytes, offset, word ir.Var) {
	p.Emit(ir.Instr{Op: ir.OpStore, Imm: int64(access), Args: p.Operands(bytes, offset, word)})
}
