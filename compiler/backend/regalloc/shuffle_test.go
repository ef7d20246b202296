package regalloc

import (
	"math/rand/v2"
	"testing"

	"caravan/compiler/backend/mir"
)

// The allocator as a whole is tested by running random programs, in package backend.

func TestShuffleActsAtOnce(t *testing.T) {
	const registers, slots, scratch = 5, 4, mir.Reg(9)
	a := New(&mir.Registers{Order: [mir.Banks][]mir.Reg{{0, 1, 2, 3, 4}}, Scratch: scratch})
	a.f = &mir.Func{}
	var places []mir.Loc
	for r := range mir.Reg(registers) {
		places = append(places, r.Loc())
	}
	for slot := range slots {
		places = append(places, mir.At(mir.InSlot, slot))
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		a.f.Reset()
		a.shuffle.reset()
		want, busy := map[mir.Loc]mir.Loc{}, mir.RegSet(0)
		for to, from := range random.Perm(len(places)) {
			switch random.IntN(8) {
			case 0:
				continue
			case 1:
				want[places[to]], busy = places[to], busy|places[to].Reg().Set()
				continue
			case 2:
				from = random.IntN(len(places))
			}
			want[places[to]] = places[from]
			a.shuffle.add(places[to], places[from])
		}
		a.perform(busy)

		holds := map[mir.Loc]mir.Loc{}
		for _, place := range places {
			holds[place] = place
		}
		for _, move := range a.f.Moves {
			holds[move.To] = holds[move.From]
		}
		for to, from := range want {
			if holds[to] != from {
				t.Fatalf("after %v, %d holds %d, not %d", a.f.Moves, to, holds[to], from)
			}
		}
	}
}
