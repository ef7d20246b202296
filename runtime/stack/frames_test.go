package stack

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"caravan/runtime/abi"
	"caravan/runtime/memory"
	"caravan/runtime/value"
)

// builder pushes random frames whose live slots hold 2, 4, 6 and so on, and whose other slots hold a decoy.
type builder struct {
	random *rand.Rand
	text   []byte
	fiber  Fiber
	live   int
}

const decoy = 1 << 40

func (b *builder) push(word uintptr) {
	if b.fiber.SP-8 < b.fiber.Limit {
		b.fiber.Resize(2 * b.fiber.Size())
	}
	b.fiber.SP -= 8
	*memory.At[uintptr](b.fiber.SP) = word
}

// returnAddress adds a descriptor, and a call site of any form that leads to it.
func (b *builder) returnAddress(immediate uint32) uintptr {
	site := len(b.text)
	b.text = binary.LittleEndian.AppendUint32(append(b.text, abi.DescriptorOpcode), immediate)
	if form := b.random.IntN(5); form > 0 {
		stub := site
		if site = len(b.text); form > 2 {
			b.text = append(b.text, abi.ClearCarryOpcode)
		}
		if form%2 == 0 {
			b.text = append(b.text, abi.ShortJumpIfCarryOpcode, byte(stub-len(b.text)-2))
		} else {
			b.text = binary.LittleEndian.AppendUint32(append(b.text, abi.LongJumpIfCarryOpcode, 0x82), uint32(stub-len(b.text)-6))
		}
	}
	return memory.Address(&b.text[site])
}

func (b *builder) pushFrames(count int) {
	for range count {
		frame := abi.Frame{Words: b.random.IntN(1 << b.random.IntN(8))}
		for slot := frame.Words - 1; slot >= 0; slot-- {
			if b.random.IntN(2) == 0 {
				b.push(decoy)
				continue
			}
			b.live++
			b.push(uintptr(2 * b.live))
			if slot > abi.InlineWordsMask && slot == frame.Words-frame.Residents-1 {
				frame.Residents++
			} else {
				frame.Slots = append(frame.Slots, slot)
			}
		}
		immediate, inline := frame.Inline()
		if start := len(b.text); !inline {
			b.text = frame.AppendLong(b.text)
			immediate = abi.LongImmediate(start - len(b.text))
		}
		b.push(b.returnAddress(immediate))
	}
}

func collectInto(found *[]int) func(*value.Value) {
	return func(slot *value.Value) {
		if slot.IsBlock() && *slot != 0 {
			*found = append(*found, int(*slot)/2)
		}
	}
}

func TestScanningStopsAtWatermarksOnlyInMinorCollections(t *testing.T) {
	b := builder{random: rand.New(rand.NewPCG(7, 8)), text: memory.Slice[byte](memory.Map(1<<20), 1<<20)[:0]}
	b.fiber.Resize(InitialBytes)
	WatermarkStub = b.returnAddress(0)
	for round := range 5 {
		before := b.live
		b.pushFrames(300)
		var recent, all []int
		b.fiber.VisitRecent(collectInto(&recent))
		b.fiber.VisitAll(collectInto(&all))
		slices.Sort(all)
		if len(all) != b.live || all[0] != 1 || all[len(all)-1] != b.live {
			t.Fatalf("round %d: a full scan found %d of %d slots", round, len(all), b.live)
		}
		if fresh := b.live - before; len(recent) < fresh || len(recent) > fresh+fresh/2 {
			t.Fatalf("round %d: a minor scan visited %d slots, of which %d are new", round, len(recent), fresh)
		}
	}
}
