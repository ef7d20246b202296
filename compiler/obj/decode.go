package obj

import (
	"math"
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/wire"
)

const maxAlign = 6

// Decode reads a .cvo file and checks that every index in it is in range, apart from those in the atoms' tables.
// The result refers to data.
func Decode(data []byte) (*File, error) {
	r, err := wire.Open(Format, data)
	if err != nil {
		return nil, err
	}
	f := &File{
		Name: ir.Symbol(r.String()), Init: ir.Symbol(r.String()),
		Mentions: readSymbols(&r), After: readSymbols(&r),
		CVI: readDigest(&r), CVX: readDigest(&r),
	}
	f.Assumed = makeList[Assumption](&r)
	for i := range f.Assumed {
		f.Assumed[i] = Assumption{Unit: ir.Symbol(r.String()), CVI: readDigest(&r), CVX: readDigest(&r)}
	}
	f.Symbols = readSymbols(&r)
	f.Frames = makeList[Frame](&r)
	for i := range f.Frames {
		f.Frames[i] = Frame{
			Scope:   SymbolID(r.Index(len(f.Symbols))),
			Ordinal: int32(r.Index(math.MaxInt32)),
			Caller:  FrameID(r.Index(i + 1)),
		}
	}
	f.readAtoms(&r)
	f.readScopes(&r)
	if err := r.Err(); err != nil {
		return nil, err
	}
	return f, nil
}

func makeList[T any](r *wire.Reader) []T {
	if n := r.Count(); n > 0 {
		return make([]T, n)
	}
	return nil
}

func readSymbols(r *wire.Reader) []ir.Symbol {
	symbols := makeList[ir.Symbol](r)
	for i := range symbols {
		symbols[i] = ir.Symbol(r.String())
	}
	return symbols
}

func readDigest(r *wire.Reader) (digest Digest) {
	if copy(digest[:], r.Bytes()) != len(digest) {
		r.Fail()
	}
	return digest
}

func (f *File) readAtoms(r *wire.Reader) {
	f.Atoms = makeList[Atom](r)
	if len(f.Atoms) > len(f.Symbols) {
		r.Fail()
	}
	f.ByName = slices.Grow(f.ByName, len(f.Atoms))
	for i := range f.Atoms {
		atom := &f.Atoms[i]
		atom.Section = Section(r.Index(int(Roots) + 1))
		atom.Align = uint8(r.Index(maxAlign + 1))
		atom.Bytes = r.Bytes()
		atom.Entry, atom.CodeSize = int32(r.Index(len(atom.Bytes)+1)), int32(r.Index(len(atom.Bytes)+1))
		if atom.Section == Text && atom.Entry > atom.CodeSize || atom.Section != Text && atom.CodeSize != 0 {
			r.Fail()
		}
		atom.Packed = r.Bytes()
		f.ByName = append(f.ByName, SymbolID(r.Index(len(f.Atoms))))
	}
}

func (f *File) readScopes(r *wire.Reader) {
	f.Scopes = makeList[Scope](r)
	places := makeList[ir.Place](r)
	for i := range f.Scopes {
		scope := &f.Scopes[i]
		scope.Name = ir.Symbol(r.String())
		scope.Places = carve(r, &places)
		for j := range scope.Places {
			place := &scope.Places[j]
			place.File = r.String()
			place.Line, place.Column = int32(r.Int()), int32(r.Int())
			place.EndLine, place.EndColumn = place.Line+int32(r.Int()), int32(r.Int())
		}
	}
}
