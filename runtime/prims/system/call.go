package system

import (
	"syscall"
	"unsafe"

	"caravan/runtime/machine"
)

// Call makes a system call, inside Blocking if it may wait. Go's scheduler is told only if another domain could need
// it meanwhile: that costs a tenth of a quick call, and a lone domain keeps its thread in any case.
func Call(trap uintptr, descriptor int, data unsafe.Pointer, first, second int) (int, error) {
	var result uintptr
	var errno syscall.Errno
	if machine.Parallel() {
		result, _, errno = syscall.Syscall6(trap, uintptr(descriptor), uintptr(data), uintptr(first), uintptr(second), 0, 0)
	} else {
		result, _, errno = syscall.RawSyscall6(trap, uintptr(descriptor), uintptr(data), uintptr(first), uintptr(second), 0, 0)
	}
	if errno != 0 {
		return -1, errno
	}
	return int(result), nil
}

// inCurrentDirectory is the descriptor that stands for the current directory.
const inCurrentDirectory = -100

// callOnPath is Call for a path that has no NUL.
func callOnPath(trap uintptr, path string, first, second int) (int, error) {
	terminated := append(append(make([]byte, 0, 256), path...), 0)
	return Call(trap, inCurrentDirectory, unsafe.Pointer(&terminated[0]), first, second)
}
