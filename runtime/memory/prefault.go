package memory

import (
	"sync/atomic"
	"time"
)

// A touch that is quicker than noFault found its page there. Clearing a huge page takes well under slowFault, unless the
// host of a virtual machine has to find the memory first.
const noFault, slowFault = 20 * time.Microsecond, time.Millisecond

// Prefaulter takes the page faults of fresh memory on another thread, ahead of its use.
type Prefaulter struct {
	busy atomic.Bool
	// slowness counts the slow faults less the others.
	slowness atomic.Int64
}

// Busy reports whether the last request is unfinished.
func (p *Prefaulter) Busy() bool { return p.busy.Load() }

// IsSlow reports whether most faults on huge pages have been slow.
func (p *Prefaulter) IsSlow() bool { return p.slowness.Load() > 1 }

// Start touches the ranges in the background, without changing them. They must stay mapped.
func (p *Prefaulter) Start(ranges ...[]byte) {
	p.busy.Store(true)
	go func() {
		for _, bytes := range ranges {
			for i := 0; i < len(bytes); i += PageBytes {
				p.touch(Address(&bytes[i]))
			}
		}
		p.busy.Store(false)
	}()
}

func (p *Prefaulter) touch(address uintptr) {
	if address%HugePageBytes != 0 {
		atomic.AddUint32(At[uint32](address), 0)
		return
	}
	start := time.Now()
	atomic.AddUint32(At[uint32](address), 0)
	if taken := time.Since(start); taken > slowFault {
		p.slowness.Add(1)
	} else if taken > noFault {
		p.slowness.Add(-1)
	}
}
