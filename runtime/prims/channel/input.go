package channel

import (
	"bytes"
	"encoding/binary"
	"io"
	"syscall"

	"caravan/runtime/machine"
	"caravan/runtime/value"
)

// refill moves the unread bytes to the front and reads more after them, unless a signal comes first.
func (a *Access) refill() (atEnd, ok bool) {
	if a.descriptor == closed {
		return false, a.survive(syscall.EBADF)
	}
	a.filled, a.next = copy(a.buffer[:], a.buffer[a.next:a.filled]), 0
	var count int
	var err error
	if a.blocking(func() { count, err = syscall.Read(a.descriptor, a.buffer[a.filled:]) }); err != nil {
		return false, a.survive(err)
	}
	a.offset += int64(count)
	a.filled += count
	return count == 0, true
}

// Next consumes up to limit bytes, which are valid until the channel is used again. It returns none only at the end of
// the input, after raising, or for a limit of 0.
func (a *Access) Next(limit int) []byte {
	for a.next == a.filled {
		if limit == 0 {
			return nil
		}
		if atEnd, ok := a.refill(); atEnd || !ok {
			return nil
		}
	}
	data := a.buffer[a.next:][:min(limit, a.filled-a.next)]
	a.next += len(data)
	return data
}

// Append consumes count bytes and appends them to data. It stops short at the end of the input, or after raising.
func (a *Access) Append(data []byte, count int) []byte {
	for count > 0 {
		part := a.Next(count)
		if len(part) == 0 {
			break
		}
		data, count = append(data, part...), count-len(part)
	}
	return data
}

// InputChar is input_char.
func InputChar(d *machine.Domain, handle value.Value) value.Value {
	var a Access
	a.Acquire(d, handle)
	defer a.Release()
	if data := a.Next(1); len(data) > 0 {
		return value.Int(int(data[0]))
	}
	return d.RaiseConstant(machine.EndOfFile)
}

func inputInt(d *machine.Domain, handle value.Value) value.Value {
	var a Access
	a.Acquire(d, handle)
	defer a.Release()
	var room [4]byte
	if len(a.Append(room[:0], len(room))) < len(room) {
		return d.RaiseConstant(machine.EndOfFile)
	}
	return value.Int(int(int32(binary.BigEndian.Uint32(room[:]))))
}

// InputBytes is input, unchecked.
func InputBytes(d *machine.Domain, handle, target, start, length value.Value) value.Value {
	a := Access{Kept: target}
	a.Acquire(d, handle)
	defer a.Release()
	data := a.Next(length.Int())
	return value.Int(copy(a.Kept.BytesAt(start.Int(), len(data)), data))
}

func inputBigarray(d *machine.Domain, handle, array, start, length value.Value) value.Value {
	target := bigarrayBytes(array, start, length)
	a := Access{Kept: array}
	a.Acquire(d, handle)
	defer a.Release()
	return value.Int(copy(target, a.Next(len(target))))
}

// scanLine returns the length of the next line with its newline, or minus the number of bytes that can be had if the
// input or the buffer ends first.
func scanLine(d *machine.Domain, handle value.Value) value.Value {
	var a Access
	a.Acquire(d, handle)
	defer a.Release()
	for {
		unread := a.filled - a.next
		if unread > 0 {
			if at := bytes.IndexByte(a.buffer[a.next:a.filled], '\n'); at >= 0 {
				return value.Int(at + 1)
			}
		}
		if unread == bufferBytes {
			return value.Int(-unread)
		}
		if atEnd, ok := a.refill(); atEnd || !ok {
			return value.Int(-unread)
		}
	}
}

func seekInput(d *machine.Domain, handle value.Value, position int64) value.Value {
	var a Access
	a.Acquire(d, handle)
	defer a.Release()
	if start := a.offset - int64(a.filled); a.filled > 0 && start <= position && position <= a.offset {
		a.next = int(position - start)
	} else if _, ok := a.seek(position, io.SeekStart); ok {
		a.offset, a.next, a.filled = position, 0, 0
	}
	return value.Unit
}
