package memory

import "sync/atomic"

// Prefaulter takes the page faults of fresh memory on another thread, ahead of its use. In a virtual machine a fault
// on a huge page can take milliseconds.
type Prefaulter struct{ busy atomic.Bool }

// Busy reports whether the last request is unfinished.
func (p *Prefaulter) Busy() bool { return p.busy.Load() }

// Start touches the ranges in the background, without changing them. They must stay mapped.
func (p *Prefaulter) Start(ranges ...[]byte) {
	p.busy.Store(true)
	go func() {
		for _, bytes := range ranges {
			for i := 0; i < len(bytes); i += PageBytes {
				atomic.AddUint32(At[uint32](Address(&bytes[i])), 0)
			}
		}
		p.busy.Store(false)
	}()
}
