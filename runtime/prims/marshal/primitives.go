package marshal

import (
	"sync"

	"caravan/runtime/abi"
	"caravan/runtime/machine"
	"caravan/runtime/prims/channel"
	"caravan/runtime/value"
)

// Primitives lists the package's primitives.
var Primitives = []abi.Primitive{
	{Name: "caml_output_value", Func: toChannel},
	{Name: "caml_output_value_to_bytes", Func: toString},
	{Name: "caml_output_value_to_string", Func: toString},
	{Name: "caml_output_value_to_buffer", Func: toBuffer},
	{Name: "caml_input_value", Func: fromChannel},
	{Name: "caml_input_value_from_bytes", Func: fromString},
	{Name: "caml_input_value_from_string", Func: fromString},
	{Name: "caml_marshal_data_size", Func: dataSize},
	{Name: "caml_obj_reachable_words", Func: reachableWords},
}

// workspace is the buffers and tables of one call. One is kept for the next, unless it has grown large.
type workspace struct {
	encoder encoder
	decoder decoder
}

const maxKeptBytes = 16 << 20

var (
	kept     *workspace
	keptLock sync.Mutex
)

func exchangeKept(w *workspace) (previous *workspace) {
	if machine.Parallel() {
		keptLock.Lock()
		previous, kept = kept, w
		keptLock.Unlock()
		return previous
	}
	previous, kept = kept, w
	return previous
}

func borrow() *workspace {
	if w := exchangeKept(nil); w != nil {
		return w
	}
	return new(workspace)
}

func (w *workspace) giveBack(d *machine.Domain) {
	e, r := &w.encoder, &w.decoder
	size := cap(e.out) + cap(r.input) + 8*cap(r.seen) + stretchBytes/2*cap(e.seen.stretches) + 16*(cap(e.pending.outer)+cap(r.pending.outer))
	if size > maxKeptBytes || exchangeKept(w) != nil {
		d.NoteGarbage(2 * size)
	}
}

func toString(d *machine.Domain, v, flags value.Value) value.Value {
	w := borrow()
	defer w.giveBack(d)
	return d.CopyBytes(w.encoder.encode(d, v, flags))
}

func toBuffer(d *machine.Domain, buffer, start, length, v, flags value.Value) value.Value {
	w := borrow()
	defer w.giveBack(d)
	data := w.encoder.encode(d, v, flags)
	if len(data) > length.Int() {
		return d.Failwith("Marshal.to_buffer: buffer overflow")
	}
	return value.Int(copy(buffer.Bytes()[start.Int():], data))
}

func toChannel(d *machine.Domain, handle, v, flags value.Value) value.Value {
	w := borrow()
	defer w.giveBack(d)
	if data := w.encoder.encode(d, v, flags); data != nil {
		var output channel.Access
		output.Acquire(d, handle)
		defer output.Release()
		output.Write(data)
	}
	return value.Unit
}

func fromString(d *machine.Domain, text, start value.Value) value.Value {
	const function = "input_val_from_string: "
	if start.Int() < 0 || start.Int() > text.Length()-leastHeaderBytes {
		return d.Failwith(function + "bad length")
	}
	input := text.Bytes()[start.Int():]
	headerBytes, dataBytes, problem := measure(input)
	switch {
	case problem != "":
		return d.Failwith(function + problem)
	case headerBytes+dataBytes > len(input):
		return d.Failwith(function + "bad length")
	}
	w := borrow()
	defer w.giveBack(d)
	return w.decoder.decode(d, input[:headerBytes], input[headerBytes:][:dataBytes])
}

func fromChannel(d *machine.Domain, handle value.Value) value.Value {
	w := borrow()
	defer w.giveBack(d)
	var source channel.Access
	source.Acquire(d, handle)
	defer source.Release()
	r := &w.decoder
	switch r.input = source.Append(r.input[:0], leastHeaderBytes); {
	case len(r.input) == 0:
		return d.RaiseConstant(machine.EndOfFile)
	case len(r.input) < leastHeaderBytes:
		return d.Failwith("input_value: truncated object")
	}
	headerBytes, dataBytes, problem := measure(r.input)
	if problem != "" {
		return d.Failwith("input_value: " + problem)
	}
	// The buffer grows with what arrives, not with what the header claims.
	for total := headerBytes + dataBytes; len(r.input) < total; {
		part := source.Next(total - len(r.input))
		if len(part) == 0 {
			return d.Failwith("input_value: truncated object")
		}
		r.input = append(reserve(r.input, len(part)), part...)
	}
	return r.decode(d, r.input[:headerBytes], r.input[headerBytes:])
}

func dataSize(d *machine.Domain, text, start value.Value) value.Value {
	headerBytes, dataBytes, problem := measure(text.BytesAt(start.Int(), leastHeaderBytes))
	if problem != "" {
		return d.Failwith("Marshal.data_size: " + problem)
	}
	return value.Int(headerBytes - leastHeaderBytes + dataBytes)
}

func reachableWords(d *machine.Domain, v value.Value) value.Value {
	w := borrow()
	defer w.giveBack(d)
	return value.Int(w.encoder.reachableWords(v))
}
