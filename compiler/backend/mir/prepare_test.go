package mir

import (
	"slices"
	"testing"
)

type shape struct {
	flags Flags
	succs []BlockID
}

func to(succs ...BlockID) shape { return shape{succs: succs} }

func calling(succs ...BlockID) shape { return shape{Calls | Recursive, succs} }

func prepared(shapes ...shape) *Func {
	f := &Func{}
	f.Reset()
	for range shapes {
		f.NewBlock()
	}
	for b, s := range shapes {
		f.Start(BlockID(b))
		f.Add(Instr{Op: FirstTargetOp, Flags: s.flags})
		f.End(s.succs...)
	}
	f.Prepare()
	return f
}

func blocksWhere(f *Func, holds func(Block) bool) (found []int) {
	for b, block := range f.Blocks {
		if holds(block) {
			found = append(found, b)
		}
	}
	return found
}

func TestStackChecks(t *testing.T) {
	for name, test := range map[string]struct {
		shapes []shape
		want   []int
	}{
		"a leaf has none":                 {[]shape{to(1), to()}, nil},
		"a base case has none":            {[]shape{to(1), to(2, 3), to(), calling()}, []int{3}},
		"two calling sides share one":     {[]shape{to(1), to(2, 3), calling(), calling()}, []int{1}},
		"a loop is checked on the way in": {[]shape{to(1), to(2), to(3, 4), calling(2), to()}, []int{1}},
	} {
		if got := blocksWhere(prepared(test.shapes...), func(b Block) bool { return b.Checks }); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestLoopsAndColdCode(t *testing.T) {
	f := prepared(to(1), to(2, 6), to(3), to(4, 5), to(3), to(1), to(7, 8), to(), shape{flags: Raises})
	var depths []int32
	for _, block := range f.Blocks {
		depths = append(depths, block.Depth)
	}
	if want := []int32{0, 1, 1, 2, 2, 1, 0, 0, 0}; !slices.Equal(depths, want) {
		t.Errorf("depths %v, want %v", depths, want)
	}
	if cold := blocksWhere(f, func(b Block) bool { return b.Cold }); !slices.Equal(cold, []int{8}) {
		t.Errorf("cold blocks %v", cold)
	}
}

func TestCriticalEdgesAreSplitAndDeadBlocksDropped(t *testing.T) {
	f := prepared(to(1, 3), to(3), to(3), to())
	if got := f.Succs(0); len(f.Blocks) != 4 || !slices.Equal(got, []BlockID{2, 1}) || f.Last(1).Op != Jump {
		t.Errorf("%d blocks, and the entry leads to %v", len(f.Blocks), got)
	}
}
