package driver

import (
	"slices"
	"sync"
)

// pool limits how many tasks run at once. The earliest waiting task goes next, so that units are finished, and their
// memory freed, before later ones are begun.
type pool struct {
	mu      sync.Mutex
	free    int
	waiting []waiter // latest first
}

type waiter struct {
	rank int
	turn chan struct{}
}

func newPool(size int) *pool { return &pool{free: max(size, 1)} }

func (p *pool) acquire(rank int) {
	p.mu.Lock()
	if p.free > 0 {
		p.free--
		p.mu.Unlock()
		return
	}
	turn := make(chan struct{})
	at, _ := slices.BinarySearchFunc(p.waiting, rank, func(w waiter, rank int) int { return rank - w.rank })
	p.waiting = slices.Insert(p.waiting, at, waiter{rank, turn})
	p.mu.Unlock()
	<-turn
}

func (p *pool) release() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.waiting) - 1; last >= 0 {
		close(p.waiting[last].turn)
		p.waiting = p.waiting[:last]
	} else {
		p.free++
	}
}

// await lets another task run until done is closed.
func (p *pool) await(rank int, done <-chan struct{}) {
	select {
	case <-done:
	default:
		p.release()
		<-done
		p.acquire(rank)
	}
}
