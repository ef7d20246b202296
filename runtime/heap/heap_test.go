package heap

import (
	"math/rand/v2"
	"testing"

	"caravan/runtime/abi"
	"caravan/runtime/memory"
	"caravan/runtime/value"
)

const testNurseryBytes = 8 << 20

// model is a random graph in the heap, beside a description of it that the collector cannot disturb.
// Field 0 of each block is its number.
type model struct {
	random   *rand.Rand
	promoter Promoter
	next     uintptr
	children [][]int
	roots    []value.Value
}

func (m *model) allocYoung() {
	words := 1 + m.random.IntN(1<<m.random.IntN(6))
	if m.random.IntN(200) == 0 {
		words = m.random.IntN(3000) + 1
	}
	block := value.Value(m.next + 8)
	m.next += uintptr(8*words + 8)
	block.SetHeader(abi.Header(words, 0))
	block.Init(0, value.Int(len(m.children)))
	children := make([]int, words-1)
	for i := range children {
		block.Init(i+1, value.Unit)
		children[i] = -1
		if child := m.roots[m.random.IntN(len(m.roots))]; child.IsBlock() && m.random.IntN(words) == 0 {
			block.Init(i+1, child)
			children[i] = child.Field(0).Int()
		}
	}
	m.children = append(m.children, children)
	m.roots[m.random.IntN(len(m.roots))] = block
}

func (m *model) mutate() {
	m.next = memory.YoungBase
	for range 2000 {
		m.allocYoung()
	}
	m.promoter.VisitAll(m.roots)
	m.promoter.Finish()
}

// check compares the heap with the description, and returns the words that are reachable.
func (m *model) check(t *testing.T) (words int) {
	t.Helper()
	seen := map[int]value.Value{}
	var visit func(block value.Value)
	visit = func(block value.Value) {
		number := block.Field(0).Int()
		if other, found := seen[number]; found {
			if other != block {
				t.Fatalf("block %d was copied twice", number)
			}
			return
		}
		seen[number] = block
		words += block.Size() + 1
		if !Contains(block) || block.Size() != len(m.children[number])+1 {
			t.Fatalf("block %d at %#x has been freed or overwritten", number, block)
		}
		for i, want := range m.children[number] {
			if child := block.Field(i + 1); want >= 0 && child.Field(0).Int() == want {
				visit(child)
			} else if want >= 0 || child != value.Unit {
				t.Fatalf("field %d of block %d has changed", i+1, number)
			}
		}
	}
	for _, root := range m.roots {
		if root.IsBlock() {
			visit(root)
		}
	}
	return words
}

// More than 255 cycles run, so that the cycle numbers in the marks wrap around.
func TestCyclesKeepExactlyWhatIsReachable(t *testing.T) {
	if !memory.MapAt(memory.YoungBase, testNurseryBytes) {
		t.Fatal("cannot map the nursery")
	}
	defer memory.Unmap(memory.YoungBase, testNurseryBytes)
	Poisoning = true
	m := model{random: rand.New(rand.NewPCG(3, 4)), roots: make([]value.Value, 200)}
	memory.Fill(m.roots, value.Unit)
	for range 270 {
		m.mutate()
		reachable := m.check(t)
		for Sweep() {
		}
		m.promoter.Reset()
		StartMarking()
		var marker Marker
		for _, root := range m.roots {
			marker.Add(root)
		}
		marker.Mark(100)
		m.mutate()
		for !marker.Mark(1000) {
		}
		if marker.Words != reachable {
			t.Fatalf("marked %d words of a snapshot of %d", marker.Words, reachable)
		}
		m.promoter.Reset()
		StartSweeping()
	}
	if _, peak := Size(); peak > Allocated()/4 {
		t.Errorf("the heap reached %d bytes, so little of the %d allocated was reused", peak, Allocated())
	}
}

func TestSizeClassesWasteAtMostAnEighth(t *testing.T) {
	for words := 1; words <= maxSmallWords; words++ {
		need, room := uintptr(8*words+8), slotBytes[classOf[words]]
		if room < need || room > need+need/8 || words < exactClasses && int(classOf[words]) != words {
			t.Errorf("%d words go in class %d, of %d bytes", words, classOf[words], room)
		}
	}
}

func TestPagesAreFoundLowestFirst(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	m := pageMap{free: make([]uint64, 16)}
	memory.Fill(m.free, ^uint64(0))
	var taken []span
	for range 5000 {
		if len(taken) > 0 && random.IntN(5) < 2 {
			i := random.IntN(len(taken))
			m.give(taken[i])
			taken = append(taken[:i], taken[i+1:]...)
			continue
		}
		count, want, run := 1+random.IntN(80), uintptr(0), 0
		for page := 0; page < m.count() && want == 0; page++ {
			if run++; m.inUse(pageAddress(page)) {
				run = 0
			} else if run == count {
				want = pageAddress(page + 1 - count)
			}
		}
		if got := m.take(count); got != want {
			t.Fatalf("took %d pages at %#x, want %#x", count, got, want)
		} else if got != 0 {
			taken = append(taken, span{start: got, pages: uint32(count)})
		}
	}
}
