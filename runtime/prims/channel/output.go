package channel

import (
	"encoding/binary"
	"io"
	"syscall"
	"unsafe"

	"caravan/runtime/machine"
	"caravan/runtime/prims/system"
	"caravan/runtime/value"
)

// drain writes some of the buffer, unless a signal comes first.
func (a *Access) drain() bool {
	var written int
	var err error
	a.blocking(func() {
		written, err = system.Call(syscall.SYS_WRITE, a.descriptor, unsafe.Pointer(a.buffer), a.next, 0)
		if err == syscall.EAGAIN { // a pipe takes a short write whole or not at all
			written, err = syscall.Write(a.descriptor, a.buffer[:1])
		}
	})
	if err != nil {
		if err == syscall.EBADF || err == syscall.EPIPE {
			a.next = 0 // it can never be written, and would stop the channel from closing
		}
		return a.survive(err)
	}
	a.offset += int64(written)
	a.next = copy(a.buffer[:], a.buffer[written:a.next])
	return true
}

func (a *Access) flush() bool {
	for a.next > 0 {
		if !a.drain() {
			return false
		}
	}
	return true
}

// put takes a prefix of data, which it does not read after a collection, and returns its length.
func (a *Access) put(data []byte) (taken int, ok bool) {
	if a.descriptor == closed {
		return 0, a.survive(syscall.EBADF)
	}
	if a.next == 0 && len(data) >= bufferBytes && !machine.Parallel() {
		if written, err := syscall.Write(a.descriptor, data[:len(data)&^(bufferBytes-1)]); err == nil {
			a.offset += int64(written)
			return written, true
		}
	}
	taken = copy(a.buffer[a.next:], data)
	a.next += taken
	return taken, a.next < bufferBytes || a.drain()
}

// Write outputs data that lies outside the OCaml heap.
func (a *Access) Write(data []byte) bool {
	for len(data) > 0 {
		taken, ok := a.put(data)
		if !ok {
			return false
		}
		data = data[taken:]
	}
	return !a.unbuffered || a.flush()
}

func write(d *machine.Domain, handle, owner value.Value, data []byte) value.Value {
	a := Access{Kept: owner}
	a.Acquire(d, handle)
	defer a.Release()
	a.Write(data)
	return value.Unit
}

// OutputChar is output_char.
func OutputChar(d *machine.Domain, handle, char value.Value) value.Value {
	return write(d, handle, value.Unit, []byte{byte(char.Int())})
}

func outputInt(d *machine.Domain, handle, n value.Value) value.Value {
	var data [4]byte
	binary.BigEndian.PutUint32(data[:], uint32(n.Int()))
	return write(d, handle, value.Unit, data[:])
}

// OutputBytes is output, unchecked.
func OutputBytes(d *machine.Domain, handle, bytes, start, length value.Value) value.Value {
	a := Access{Kept: bytes}
	a.Acquire(d, handle)
	defer a.Release()
	for from, end := start.Int(), start.Int()+length.Int(); from < end; {
		taken, ok := a.put(a.Kept.BytesAt(from, end-from))
		if !ok {
			return value.Unit
		}
		from += taken
	}
	if a.unbuffered {
		a.flush()
	}
	return value.Unit
}

func outputBigarray(d *machine.Domain, handle, array, start, length value.Value) value.Value {
	return write(d, handle, array, bigarrayBytes(array, start, length))
}

func flush(d *machine.Domain, handle value.Value) value.Value {
	var a Access
	a.Acquire(d, handle)
	defer a.Release()
	a.flush()
	return value.Unit
}

func setBuffered(d *machine.Domain, handle, buffered value.Value) value.Value {
	var a Access
	a.Acquire(d, handle)
	defer a.Release()
	if a.unbuffered = !buffered.Bool(); a.unbuffered {
		a.room = 0
		a.flush()
	} else if a.descriptor != closed {
		a.room = bufferBytes
	}
	return value.Unit
}

func isBuffered(_ *machine.Domain, handle value.Value) value.Value {
	return value.Bool(!stateOf(handle).unbuffered)
}

func seekOutput(d *machine.Domain, handle value.Value, position int64) value.Value {
	var a Access
	a.Acquire(d, handle)
	defer a.Release()
	if a.flush() {
		if _, ok := a.seek(position, io.SeekStart); ok {
			a.offset = position
		}
	}
	return value.Unit
}

// position serves both directions, since an output channel is never filled.
func position(d *machine.Domain, handle value.Value) int64 {
	var a Access
	a.Acquire(d, handle)
	defer a.Release()
	return a.offset + int64(a.next-a.filled)
}
