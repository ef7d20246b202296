package machine

import (
	"math/bits"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"unsafe"

	"caravan/runtime/value"
)

const (
	standardSignals = 32
	signalCount     = 65
	// wakeSignal interrupts the system call of a domain when another thread has received a signal.
	wakeSignal = 63

	handlerDefault = 0
	handlerIgnore  = 1
	// SA_SIGINFO, SA_RESTORER and SA_ONSTACK. Unlike Go's handlers, these do not restart system calls.
	handlerFlags = 0x4 | 0x0400_0000 | 0x0800_0000
)

// portableSignals are the signals that Sys numbers from -1 down.
var portableSignals = [...]syscall.Signal{
	syscall.SIGABRT, syscall.SIGALRM, syscall.SIGFPE, syscall.SIGHUP, syscall.SIGILL, syscall.SIGINT, syscall.SIGKILL,
	syscall.SIGPIPE, syscall.SIGQUIT, syscall.SIGSEGV, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2,
	syscall.SIGCHLD, syscall.SIGCONT, syscall.SIGSTOP, syscall.SIGTSTP, syscall.SIGTTIN, syscall.SIGTTOU,
	syscall.SIGVTALRM, syscall.SIGPROF, syscall.SIGBUS, syscall.SIGPOLL, syscall.SIGSYS, syscall.SIGTRAP,
	syscall.SIGURG, syscall.SIGXCPU, syscall.SIGXFSZ,
}

// These have bit n-1 for signal n. A signal is blocked while its handler runs.
var (
	pendingSignals uint64
	blockedSignals atomic.Uint64
)

var signalHandlers struct {
	sync.Mutex
	closures []Value // by signal, once any has been installed
}

type signalAction struct{ handler, flags, restorer, mask uint64 }

// inheritedActions is filled in at the executable's entry point.
var inheritedActions [standardSignals]signalAction

func setDisposition(signal int, handler uint64) (previous uint64, errno syscall.Errno) {
	action, old := signalAction{handler: handler, flags: handlerFlags, restorer: signalReturnCode}, signalAction{}
	_, _, errno = syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(&action)),
		uintptr(unsafe.Pointer(&old)), 8, 0, 0)
	return old.handler, errno
}

// restoreSignals undoes Go's handlers, which swallow some signals and answer others with a dump of the goroutines.
func restoreSignals() {
	for _, signal := range portableSignals {
		if signal != syscall.SIGURG {
			_, _ = setDisposition(int(signal), inheritedActions[signal].handler) // two of them cannot be set
		}
	}
}

func installSignalHandler(d *Domain, number, behaviour Value) Value {
	signal := number.Int()
	if signal < 0 && -signal <= len(portableSignals) {
		signal = int(portableSignals[-signal-1])
	}
	if signal <= 0 || signal >= signalCount || signal == wakeSignal {
		return d.InvalidArgument("Sys.signal: unavailable signal")
	}
	signalHandlers.Lock()
	defer signalHandlers.Unlock()
	handler := uint64(behaviour.Int())
	if behaviour.IsBlock() {
		handler = signalHandlerCode
		d.prepareForSignals()
	}
	previous, errno := setDisposition(signal, handler)
	if errno != 0 {
		return d.SysError("Invalid argument")
	}
	result := value.Int(handlerDefault)
	switch previous {
	case handlerIgnore:
		result = value.Int(handlerIgnore)
	case signalHandlerCode:
		result = d.Block(0, signalHandlers.closures[signal])
	}
	if behaviour.IsBlock() {
		signalHandlers.closures[signal] = behaviour.Field(0)
	}
	return result
}

// prepareForSignals keeps d on one thread, so that the handler knows which one to wake.
func (d *Domain) prepareForSignals() {
	if signalHandlers.closures == nil {
		signalHandlers.closures = slices.Repeat([]Value{value.Unit}, signalCount)
		_, _ = setDisposition(wakeSignal, signalHandlerCode) // a valid signal
	}
	if d.thread == 0 {
		runtime.LockOSThread()
		d.thread = syscall.Gettid()
	}
}

// runSignalHandlers returns false if one of them raised.
func (d *Domain) runSignalHandlers() bool {
	for !d.Raising() {
		due := atomic.LoadUint64(&pendingSignals) &^ blockedSignals.Load()
		if due == 0 {
			return true
		}
		bit := due & -due
		if atomic.AndUint64(&pendingSignals, ^bit)&bit == 0 {
			continue
		}
		signal := bits.TrailingZeros64(bit) + 1
		signalHandlers.Lock()
		closure := signalHandlers.closures[signal]
		signalHandlers.Unlock()
		if i := slices.Index(portableSignals[:], syscall.Signal(signal)); i >= 0 {
			signal = -1 - i
		}
		blockedSignals.Or(bit)
		d.Call(closure, value.Int(signal))
		blockedSignals.And(^bit)
	}
	return false
}
