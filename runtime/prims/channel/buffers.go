package channel

import (
	"caravan/runtime/machine"
	"caravan/runtime/memory"
)

const (
	buffersPerMapping = 16
	// maxWarmBuffers is about how many channels are opened between two collections.
	maxWarmBuffers = 64
)

// bufferPool keeps buffers outside Go's heap, where they are touched only as far as they are used and need no collector.
type bufferPool struct {
	// The pages of the cold ones are not in memory.
	warm, cold []*buffer
}

func (p *bufferPool) take(d *machine.Domain) *buffer {
	from := &p.warm
	if len(p.warm) == 0 {
		d.NoteGarbage(bufferBytes) // a collection may find channels that were dropped
		if from = &p.cold; len(p.cold) == 0 && !p.grow() {
			return new(buffer) // the last of a limited address space is Go's
		}
	}
	last := len(*from) - 1
	taken := (*from)[last]
	*from = (*from)[:last]
	return taken
}

func (p *bufferPool) grow() bool {
	start := memory.Map(buffersPerMapping * bufferBytes)
	if start == 0 {
		return false
	}
	for i := range uintptr(buffersPerMapping) {
		p.cold = append(p.cold, memory.At[buffer](start+i*bufferBytes))
	}
	return true
}

func (p *bufferPool) give(b *buffer) {
	if len(p.warm) < maxWarmBuffers {
		p.warm = append(p.warm, b)
		return
	}
	memory.Release(memory.Address(b), bufferBytes)
	p.cold = append(p.cold, b)
}
