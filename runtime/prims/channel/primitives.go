package channel

import (
	"syscall"

	"caravan/runtime/abi"
	"caravan/runtime/machine"
	"caravan/runtime/memory"
	"caravan/runtime/prims/system"
	"caravan/runtime/value"
)

// Primitives lists the package's primitives.
var Primitives = []abi.Primitive{
	{Name: "caml_ml_open_descriptor_in", Func: openInput},
	{Name: "caml_ml_open_descriptor_out", Func: openOutput},
	{Name: "caml_ml_out_channels_list", Func: outputChannels},
	{Name: "caml_ml_close_channel", Func: closeChannel},
	{Name: "caml_ml_set_channel_name", Func: setName},
	{Name: "caml_ml_set_binary_mode", Func: setBinary},
	{Name: "caml_ml_is_binary_mode", Func: isBinary},
	{Name: "caml_ml_set_buffered", Func: setBuffered},
	{Name: "caml_ml_is_buffered", Func: isBuffered},
	{Name: "caml_channel_descriptor", Func: descriptorOf},
	{Name: "caml_terminfo_rows", Func: terminalRows},
	{Name: "caml_sys_isatty", Func: isTerminal},

	{Name: "caml_ml_flush", Func: flush},
	{Name: "caml_ml_output", Func: OutputBytes},
	{Name: "caml_ml_output_bytes", Func: OutputBytes},
	{Name: "caml_ml_output_char", Func: OutputChar},
	{Name: "caml_ml_output_int", Func: outputInt},
	{Name: "caml_ml_output_bigarray", Func: outputBigarray},
	{Name: "caml_ml_input", Func: InputBytes},
	{Name: "caml_ml_input_char", Func: InputChar},
	{Name: "caml_ml_input_int", Func: inputInt},
	{Name: "caml_ml_input_bigarray", Func: inputBigarray},
	{Name: "caml_ml_input_scan_line", Func: scanLine},

	{Name: "caml_ml_channel_size", Func: sizeAsInt},
	{Name: "caml_ml_channel_size_64", Func: sizeAsInt64},
	{Name: "caml_ml_pos_in", Func: positionAsInt},
	{Name: "caml_ml_pos_out", Func: positionAsInt},
	{Name: "caml_ml_pos_in_64", Func: positionAsInt64},
	{Name: "caml_ml_pos_out_64", Func: positionAsInt64},
	{Name: "caml_ml_seek_in", Func: seekInputToInt},
	{Name: "caml_ml_seek_out", Func: seekOutputToInt},
	{Name: "caml_ml_seek_in_64", Func: seekInputToInt64},
	{Name: "caml_ml_seek_out_64", Func: seekOutputToInt64},
}

// Linux has no text mode.
func setBinary(_ *machine.Domain, _, _ value.Value) value.Value { return value.Unit }
func isBinary(*machine.Domain, value.Value) value.Value         { return value.True }

func descriptorOf(d *machine.Domain, handle value.Value) value.Value {
	if descriptor := stateOf(handle).descriptor; descriptor != closed {
		return value.Int(descriptor)
	}
	return system.Fail(d, syscall.EBADF)
}

func bigarrayBytes(array, start, length value.Value) []byte {
	return memory.Slice[byte](uintptr(array.Word(abi.BigarrayData))+uintptr(start.Int()), length.Int())
}

func sizeAsInt(d *machine.Domain, handle value.Value) value.Value {
	return value.Int(int(size(d, handle)))
}

func sizeAsInt64(d *machine.Domain, handle value.Value) value.Value {
	return d.NewBoxed(abi.CustomInt64, size(d, handle))
}

func positionAsInt(d *machine.Domain, handle value.Value) value.Value {
	return value.Int(int(position(d, handle)))
}

func positionAsInt64(d *machine.Domain, handle value.Value) value.Value {
	return d.NewBoxed(abi.CustomInt64, position(d, handle))
}

func seekInputToInt(d *machine.Domain, handle, position value.Value) value.Value {
	return seekInput(d, handle, int64(position.Int()))
}

func seekOutputToInt(d *machine.Domain, handle, position value.Value) value.Value {
	return seekOutput(d, handle, int64(position.Int()))
}

func seekInputToInt64(d *machine.Domain, handle, position value.Value) value.Value {
	return seekInput(d, handle, position.Int64())
}

func seekOutputToInt64(d *machine.Domain, handle, position value.Value) value.Value {
	return seekOutput(d, handle, position.Int64())
}
