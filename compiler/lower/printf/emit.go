package printf

import (
	"caravan/compiler/ir"
	"caravan/compiler/lower/emit"
	"caravan/compiler/lower/prims"
)

// Printer emits the code of formats.
type Printer struct {
	*emit.Function
	Library prims.Library
}

func (p Printer) call(unit, name string, result ir.Kind, args ...ir.Var) ir.Var {
	return p.ApplyHinted(emit.Hints{Flags: ir.FlagNeverInlined}, p.Library.LibraryValue(unit, name), result, args...)
}

// each renders the pieces in turn and gives put each string or character, or the result of the function of a %a or
// a %t, which is applied to target.
func (p Printer) each(format Format, target ir.Var, args []ir.Var, put func(pieceForm, ir.Var)) {
	for _, piece := range format.pieces {
		v, rest := ir.NoVar, args[piece.arguments():]
		switch piece.form {
		case literal:
			if len(piece.text) == 1 {
				piece.form, v = character, p.Int(int64(piece.text[0]))
			} else {
				v = p.String(piece.text)
			}
		case text, character:
			v = args[0]
		case escaped:
			v = p.call("Stdlib__String", "escaped", ir.String, args[0])
		case boolean:
			v = p.Op(ir.OpSelect, ir.String, args[0], p.String("true"), p.String("false"))
		case number:
			v = p.External(piece.primitive, ir.FlagPure, ir.String, p.String(piece.text), args[0])
		case action:
			v = p.Apply(args[0], ir.Value, target)
		case printer:
			v = p.Apply(args[0], ir.Value, target, args[1])
		}
		put(piece.form, v)
		args = rest
	}
}

// ToChannel prints to an out_channel.
func (p Printer) ToChannel(format Format, channel ir.Var, args []ir.Var) {
	p.each(format, channel, args, func(form pieceForm, v ir.Var) {
		switch form {
		case action, printer:
		case flush:
			p.External("caml_ml_flush", 0, ir.Int, channel)
		case character:
			p.External("caml_ml_output_char", 0, ir.Int, channel, v)
		default:
			p.External("caml_ml_output", 0, ir.Int, channel, v, p.Int(0), p.Op(ir.OpStringLength, ir.Int, v))
		}
	})
}

// ToBuffer prints to a Buffer.t.
func (p Printer) ToBuffer(format Format, buffer ir.Var, args []ir.Var) {
	p.each(format, buffer, args, func(form pieceForm, v ir.Var) {
		switch form {
		case action, printer, flush:
		case character:
			p.call("Stdlib__Buffer", "add_char", ir.Int, buffer, v)
		default:
			p.call("Stdlib__Buffer", "add_string", ir.Int, buffer, v)
		}
	})
}

// ToString returns a new string.
func (p Printer) ToString(format Format, args []ir.Var) ir.Var {
	type part struct {
		form                 pieceForm
		value, start, length ir.Var
	}
	var parts []part
	total := p.Int(0)
	p.each(format, p.Int(0), args, func(form pieceForm, v ir.Var) {
		if form == flush {
			return
		}
		length := p.Int(1)
		if form != character {
			length = p.Op(ir.OpStringLength, ir.Int, v)
		}
		parts = append(parts, part{form, v, total, length})
		total = p.Op(ir.OpAdd, ir.Int, total, length)
	})
	if len(parts) == 1 && parts[0].form == number {
		return parts[0].value
	}
	result := p.External("caml_create_bytes", 0, ir.String, total)
	for _, part := range parts {
		if part.form == character {
			p.Emit(ir.Instr{Op: ir.OpStore, Imm: int64(ir.Uint8), Args: p.Operands(result, part.start, p.Untag(part.value))})
		} else {
			p.External("caml_blit_string", 0, ir.Int, part.value, p.Int(0), result, part.start, part.length)
		}
	}
	return result
}
