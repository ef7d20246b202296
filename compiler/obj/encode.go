package obj

import (
	"caravan/compiler/ir"
	"caravan/compiler/wire"
)

// Format identifies .cvo files.
var Format = wire.Format{Name: "cvo", Version: 1}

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
	writeAtoms(&w, f.Atoms)
	writeScopes(&w, f.Scopes)
	return w.Finish(Format)
}

func writeSymbols(w *wire.Writer, symbols []ir.Symbol) {
	w.Uint(len(symbols))
	for _, symbol := range symbols {
		w.String(string(symbol))
	}
}

func writeAtoms(w *wire.Writer, atoms []Atom) {
	var relocs, lines, changes int
	for i := range atoms {
		relocs += len(atoms[i].Relocs)
		lines += len(atoms[i].Lines)
		changes += len(atoms[i].Stack)
	}
	for _, count := range [...]int{len(atoms), relocs, lines, changes} {
		w.Uint(count)
	}
	for i := range atoms {
		atom := &atoms[i]
		w.Uint(int(atom.Section))
		w.Uint(int(atom.Align))
		w.Bytes(atom.Bytes)
		w.Uint(int(atom.Entry))
		w.Uint(len(atom.Relocs))
		for _, reloc := range atom.Relocs {
			w.Uint(int(reloc.Kind))
			w.Uint(int(reloc.Offset))
			w.Uint(int(reloc.Target))
		}
		w.Uint(len(atom.Lines))
		offset := int32(0)
		for _, line := range atom.Lines {
			w.Uint(int(line.Offset - offset))
			w.Uint(int(line.Frame))
			offset = line.Offset
		}
		w.Uint(len(atom.Stack))
		offset = 0
		for _, change := range atom.Stack {
			w.Uint(int(change.Offset - offset))
			w.Uint(int(change.Size))
			offset = change.Offset
		}
	}
}

func writeScopes(w *wire.Writer, scopes []Scope) {
	places := 0
	for _, scope := range scopes {
		places += len(scope.Places)
	}
	w.Uint(len(scopes))
	w.Uint(places)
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
