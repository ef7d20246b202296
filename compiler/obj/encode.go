package obj

import (
	"caravan/compiler/ir"
	"caravan/compiler/wire"
)

// Format identifies .cvo files.
var Format = wire.Format{Name: "cvo", Version: 7}

// Encode returns the bytes of the .cvo file.
func (f *File) Encode() []byte {
	var w wire.Writer
	w.String(string(f.Name))
	w.String(string(f.Init))
	writeSymbols(&w, f.Mentions)
	writeSymbols(&w, f.After)
	w.Bytes(f.CVI[:])
	w.Bytes(f.CVX[:])
	w.Uint(len(f.Assumed))
	for _, assumed := range f.Assumed {
		w.String(string(assumed.Unit))
		w.Bytes(assumed.CVI[:])
		w.Bytes(assumed.CVX[:])
	}
	writeSymbols(&w, f.Symbols)
	w.Uint(len(f.Frames))
	for _, frame := range f.Frames {
		w.Uint(int(frame.Scope))
		w.Uint(int(frame.Ordinal))
		w.Uint(int(frame.Caller))
	}
	f.writeAtoms(&w)
	writeScopes(&w, f.Scopes)
	return w.Finish(Format)
}

func writeSymbols(w *wire.Writer, symbols []ir.Symbol) {
	w.Uint(len(symbols))
	for _, symbol := range symbols {
		w.String(string(symbol))
	}
}

func (f *File) writeAtoms(w *wire.Writer) {
	w.Uint(len(f.Atoms))
	for i := range f.Atoms {
		atom := &f.Atoms[i]
		w.Uint(int(atom.Section))
		w.Uint(int(atom.Align))
		w.Bytes(atom.Bytes)
		w.Uint(int(atom.Entry))
		w.Uint(int(atom.CodeSize))
		w.Bytes(atom.Packed)
	}
}

func writeScopes(w *wire.Writer, scopes []Scope) {
	w.Uint(len(scopes))
	for _, scope := range scopes {
		w.String(string(scope.Name))
		w.Uint(len(scope.Places))
		for _, place := range scope.Places {
			w.String(place.File)
			w.Int(int64(place.Line))
			w.Int(int64(place.Column))
			w.Int(int64(place.EndLine - place.Line))
			w.Int(int64(place.EndColumn))
		}
	}
}
