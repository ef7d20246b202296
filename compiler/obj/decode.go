package obj

import (
	"math"
	"slices"
	"strings"

	"caravan/compiler/ir"
	"caravan/compiler/wire"
)

const maxAlign = 6

// Decode reads a .cvo file and checks that every index in it is in range, apart from those in the atoms' tables.
// The result refers to data.
func Decode(data []byte) (*File, error) {
	f := new(File)
	if err := f.Decode(data); err != nil {
		return nil, err
	}
	return f, nil
}

// Decode is like the function, but overwrites f and uses its lists again.
func (f *File) Decode(data []byte) error {
	r, err := wire.Open(Format, data)
	if err != nil {
		return err
	}
	f.readHeader(&r, func(s string) string { return s })
	f.Symbols = sized(&r, f.Symbols)
	for i := range f.Symbols {
		f.Symbols[i] = ir.Symbol(r.String())
	}
	f.Frames = sized(&r, f.Frames)
	for i := range f.Frames {
		f.Frames[i] = Frame{
			Scope:   SymbolID(r.Index(len(f.Symbols))),
			Ordinal: int32(r.Index(math.MaxInt32)),
			Caller:  FrameID(r.Index(i + 1)),
		}
	}
	f.readAtoms(&r)
	f.readScopes(&r)
	return r.Err()
}

// DecodeHeader reads only what a .cvo file says of its unit and others, up to File.Assumed. The result does not refer to data.
func DecodeHeader(data []byte) (*File, error) {
	r, err := wire.Open(Format, data)
	if err != nil {
		return nil, err
	}
	f := new(File)
	f.readHeader(&r, strings.Clone)
	return f, r.Err()
}

// readHeader passes each name through keep.
func (f *File) readHeader(r *wire.Reader, keep func(string) string) {
	name := func() ir.Symbol { return ir.Symbol(keep(r.String())) }
	names := func(list []ir.Symbol) []ir.Symbol {
		list = sized(r, list)
		for i := range list {
			list[i] = name()
		}
		return list
	}
	f.Name, f.Init, f.Mentions, f.After = name(), name(), names(f.Mentions), names(f.After)
	f.CVI, f.CVX, f.Assumed = readDigest(r), readDigest(r), sized(r, f.Assumed)
	for i := range f.Assumed {
		f.Assumed[i] = Assumption{Unit: name(), CVI: readDigest(r), CVX: readDigest(r)}
	}
}

// sized reads a length and returns a list of that many items to be filled in, in the memory of old if they fit.
func sized[T any](r *wire.Reader, old []T) []T {
	n := r.Count()
	return slices.Grow(old[:0], n)[:n]
}

func readDigest(r *wire.Reader) (digest Digest) {
	if copy(digest[:], r.Bytes()) != len(digest) {
		r.Fail()
	}
	return digest
}

func (f *File) readAtoms(r *wire.Reader) {
	f.Atoms = sized(r, f.Atoms)
	if len(f.Atoms) > len(f.Symbols) {
		r.Fail()
	}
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
	}
}

func (f *File) readScopes(r *wire.Reader) {
	f.Scopes = sized(r, f.Scopes)
	for i := range f.Scopes {
		scope := &f.Scopes[i]
		scope.Name = ir.Symbol(r.String())
		scope.Places = sized(r, scope.Places)
		for j := range scope.Places {
			place := &scope.Places[j]
			place.File = r.String()
			place.Line, place.Column = int32(r.Int()), int32(r.Int())
			place.EndLine, place.EndColumn = place.Line+int32(r.Int()), int32(r.Int())
		}
	}
}
