package driver

import (
	"runtime"
	"runtime/debug"
	"sync"

	"golang.org/x/sys/unix"
)

// preferHugePages marks the addresses that the process's heap will grow into, and hands them back to it untouched.
// Page faults otherwise take a third of a large link. It takes a few milliseconds itself.
var preferHugePages = sync.OnceFunc(func() {
	const heapBytes = 256 << 20
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	_ = unix.Madvise(make([]byte, heapBytes), unix.MADV_HUGEPAGE) // only advice
	runtime.GC()
})
