// Package channel holds OCaml's buffered channels.
package channel

import (
	"container/list"
	"io"
	"sync"
	"syscall"
	"unsafe"

	"caravan/runtime/machine"
	"caravan/runtime/prims/system"
	"caravan/runtime/value"
)

// Custom is the kind of a channel's block, whose field 1 is the address of its state.
const Custom = value.CustomPrimitives

// bufferBytes is OCaml's size, which shows in how much one call reads and in how two channels interleave.
const bufferBytes = 64 << 10

// closed is the descriptor of a closed channel. System calls on it fail as they should.
const closed = -1

type buffer = [bufferBytes]byte

type state struct {
	buffer *buffer
	// An input channel's unread bytes are buffer[next:filled], and an output channel's unwritten ones buffer[:next].
	next, filled int
	// room is how far next may move on output with nothing else to do: 0 if the channel is closed or unbuffered.
	room       int
	offset     int64 // of the descriptor
	descriptor int
	unbuffered bool
	name       string
	lock       sync.Mutex

	// These belong to the registry.
	handles int
	listed  *list.Element
}

// The offsets in a channel's state that assembly uses to transfer a few bytes, when there is only one domain.
const (
	BufferOffset = unsafe.Offsetof(state{}.buffer)
	NextOffset   = unsafe.Offsetof(state{}.next)
	FilledOffset = unsafe.Offsetof(state{}.filled)
	RoomOffset   = unsafe.Offsetof(state{}.room)
)

var (
	pins machine.Pins[state]
	// registry holds the output channels that are to be flushed at exit, newest first, and the buffers that none is using.
	registry struct {
		sync.Mutex
		outputs list.List
		buffers bufferPool
	}
)

func stateOf(handle value.Value) *state { return pins.Get(handle.Word(1)) }

func open(d *machine.Domain, descriptor int, output bool) value.Value {
	s := &state{descriptor: descriptor}
	offset, _ := system.Call(syscall.SYS_LSEEK, descriptor, nil, io.SeekCurrent, 0) // a pipe starts at -1, as in OCaml
	s.offset = int64(offset)
	registry.Lock()
	defer registry.Unlock()
	s.buffer = registry.buffers.take(d)
	if output {
		s.room, s.listed = bufferBytes, registry.outputs.PushFront(s)
	}
	return s.newHandle(d)
}

func openInput(d *machine.Domain, descriptor value.Value) value.Value {
	return open(d, descriptor.Int(), false)
}

func openOutput(d *machine.Domain, descriptor value.Value) value.Value {
	return open(d, descriptor.Int(), true)
}

// newHandle needs the registry's lock.
func (s *state) newHandle(d *machine.Domain) value.Value {
	const weight = 1 << 10 // most channels are closed, and have given up their buffer, before they die
	s.handles++
	handle := d.NewCustom(Custom, 1)
	handle.SetWord(1, pins.Pin(s))
	d.OnDeath(handle, weight, dropHandle)
	return handle
}

func dropHandle(handle value.Value) {
	registry.Lock()
	defer registry.Unlock()
	s := stateOf(handle)
	if s.handles--; s.handles > 0 {
		return
	}
	pins.Unpin(handle.Word(1))
	if s.descriptor != closed && s.name != "" {
		system.Warn("channel opened on file '" + s.name + "' dies without being closed")
	}
	if s.listed == nil || s.next == 0 {
		s.retire()
	} else if s.name != "" {
		system.Warn("(moreover, it has unflushed data)")
	}
}

// retire empties a channel for good. It needs the registry's lock.
func (s *state) retire() {
	if s.listed != nil {
		registry.outputs.Remove(s.listed)
	}
	if s.buffer != nil {
		registry.buffers.give(s.buffer)
	}
	s.buffer, s.listed, s.descriptor = nil, nil, closed
	s.next, s.filled, s.room, s.offset = 0, 0, 0, 0
}

func outputChannels(d *machine.Domain, _ value.Value) value.Value {
	registry.Lock()
	defer registry.Unlock()
	channels := value.EmptyList
	for element := registry.outputs.Back(); element != nil; element = element.Prev() {
		channels = d.Block(0, element.Value.(*state).newHandle(d), channels)
	}
	return channels
}

// Access is one primitive's use of a channel. Any of its methods may let the collector run, which leaves every Value
// but Kept stale. Those that return false have raised.
type Access struct {
	// Kept is a value that stays valid.
	Kept value.Value

	*state
	d      *machine.Domain
	handle value.Value
	locked bool
}

// Acquire takes the channel for this domain until Release.
func (a *Access) Acquire(d *machine.Domain, handle value.Value) {
	a.state, a.d, a.handle = stateOf(handle), d, handle
	if a.Kept == 0 {
		a.Kept = value.Unit
	}
	a.takeLock()
}

func (a *Access) takeLock() {
	if a.locked = machine.Parallel(); a.locked {
		a.d.Lock(&a.lock, &a.handle, &a.Kept)
	}
}

// Release lets other domains use the channel.
func (a *Access) Release() {
	if a.locked {
		a.lock.Unlock()
	}
}

func (a *Access) blocking(call func()) { a.d.Blocking(call, &a.handle, &a.Kept) }

// survive reports whether a failed transfer is to be tried again, from a state that signal handlers may have changed.
func (a *Access) survive(err error) bool {
	switch err {
	case syscall.EINTR:
		a.Release()
		defer a.takeLock()
		return a.d.Poll(&a.handle, &a.Kept)
	case syscall.EAGAIN:
		a.d.RaiseConstant(machine.SysBlockedIO)
	default:
		system.Fail(a.d, err)
	}
	return false
}

func (a *Access) seek(offset int64, whence int) (reached int64, ok bool) {
	reached, err := syscall.Seek(a.descriptor, offset, whence)
	if err != nil {
		system.Fail(a.d, err)
	}
	return reached, err == nil
}

func closeChannel(d *machine.Domain, handle value.Value) value.Value {
	var a Access
	a.Acquire(d, handle)
	defer a.Release()
	descriptor := a.descriptor
	if descriptor == closed {
		return value.Unit
	}
	registry.Lock()
	a.retire()
	registry.Unlock()
	var err error
	if a.blocking(func() { _, err = system.Call(syscall.SYS_CLOSE, descriptor, nil, 0, 0) }); err != nil {
		return system.Fail(d, err)
	}
	return value.Unit
}

func size(d *machine.Domain, handle value.Value) int64 {
	var a Access
	a.Acquire(d, handle)
	defer a.Release()
	end, ok := a.seek(0, io.SeekEnd)
	if ok {
		a.seek(a.offset, io.SeekStart)
	}
	return end
}

func setName(d *machine.Domain, handle, name value.Value) value.Value {
	a := Access{Kept: name}
	a.Acquire(d, handle)
	defer a.Release()
	a.name = a.Kept.Text()
	return value.Unit
}

func isTerminal(_ *machine.Domain, handle value.Value) value.Value {
	var settings syscall.Termios
	return value.Bool(control(handle, syscall.TCGETS, unsafe.Pointer(&settings)))
}

// terminalRows returns -1 for what is not a terminal. OCaml's compiler libraries declare it.
func terminalRows(_ *machine.Domain, handle value.Value) value.Value {
	var window struct{ rows, _, _, _ uint16 }
	if !control(handle, syscall.TIOCGWINSZ, unsafe.Pointer(&window)) {
		return value.Int(-1)
	}
	return value.Int(int(window.rows))
}

func control(handle value.Value, request uintptr, result unsafe.Pointer) bool {
	_, _, errno := syscall.RawSyscall(syscall.SYS_IOCTL, uintptr(stateOf(handle).descriptor), request, uintptr(result))
	return errno == 0
}
