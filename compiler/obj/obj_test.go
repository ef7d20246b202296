package obj

import (
	"reflect"
	"strings"
	"testing"

	"caravan/compiler/ir"
	"caravan/compiler/wire"
)

func sampleTables() *Tables {
	return &Tables{
		Relocs: []Reloc{{Offset: 1, Target: 2, Kind: Relative32}},
		Lines:  []Line{{Offset: 5, Frame: 2}},
		Stack:  []StackChange{{Offset: 5, Size: 16}},
	}
}

func sample() *File {
	return &File{
		Name: "A", Init: "A.init", Mentions: []ir.Symbol{"B"}, CVI: Digest{1}, CVX: Digest{2},
		Assumed: []Assumption{{Unit: "B", CVI: Digest{3}}},
		Symbols: []ir.Symbol{"A.init", "A", "B.f"},
		Atoms: []Atom{
			{Section: Text, Align: 4, CodeSize: 6, Bytes: []byte{0xe8, 0, 0, 0, 0, 0xc3}, Packed: sampleTables().Pack(&wire.Writer{})},
			{Section: Roots, Align: 3, Bytes: []byte{1, 0, 0, 0, 0, 0, 0, 0}, Packed: new(Tables).Pack(&wire.Writer{})},
		},
		Frames: []Frame{{Scope: 0, Ordinal: 0}, {Scope: 2, Ordinal: 7, Caller: 1}},
		Scopes: []Scope{{Name: "A.init", Places: []ir.Place{{File: "a.ml", Line: 3, Column: 1, EndLine: 4, EndColumn: 9}}}},
	}
}

func TestRoundTrip(t *testing.T) {
	for _, want := range []*File{sample(), {Name: "Empty"}} {
		got, err := Decode(want.Encode())
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	}
}

func TestHeaderOutlivesItsData(t *testing.T) {
	want := sample()
	data := want.Encode()
	got, err := DecodeHeader(data)
	clear(data)
	if want.Symbols, want.Atoms, want.Frames, want.Scopes = nil, nil, nil, nil; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

func TestTables(t *testing.T) {
	f, want := sample(), sampleTables()
	if got, err := new(Unpacker).Unpack(f, &f.Atoms[0]); err != nil || !reflect.DeepEqual(&got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	want.Relocs[0].Offset = 3
	f.Atoms[0].Packed = want.Pack(&wire.Writer{})
	if _, err := new(Unpacker).Unpack(f, &f.Atoms[0]); err == nil {
		t.Error("a relocation outside its atom was accepted")
	}
}

func TestRefusesTruncation(t *testing.T) {
	data := sample().Encode()
	for size := range data {
		if _, err := Decode(data[:size]); err == nil {
			t.Errorf("the first %d bytes were accepted", size)
		}
	}
}

func TestPrintsCallWithTargetAndPosition(t *testing.T) {
	if got, want := sample().String(), "call <B.f>  ; B.f#7 in A.init#0"; !strings.Contains(got, want) {
		t.Errorf("no %q in:\n%s", want, got)
	}
}
