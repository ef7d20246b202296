package link

import (
	"encoding/binary"
	"strings"

	"caravan/compiler/obj"
)

// Several units may each specialise a function in the same way, under names of their own that hold this mark.
const specialisationMark = "$$"

// copyOf says that a dropped atom has the address of an equal one.
type copyOf struct{ dropped, kept targetID }

// candidate is a specialisation, or its static closure.
type candidate struct {
	id   targetID
	unit *unit
	atom *obj.Atom
	*obj.Tables
}

// mergeSpecialisations keeps one of each set of specialisations that differ only in name. It starts from classes with
// equal contents and splits them until the members of each refer to the same classes, so recursive functions merge too.
func (l *linker) mergeSpecialisations() {
	var candidates []candidate
	l.each(func(u *unit, index int, t *target) {
		name, atom := string(u.Symbols[index]), &u.Atoms[index]
		isPure := atom.Section == obj.Text || atom.Section == obj.Data && strings.HasSuffix(name, "$closure")
		if isPure && strings.Contains(name, specialisationMark) {
			candidates = append(candidates, candidate{u.first + targetID(index), u, atom, &l.tables[t.tables]})
		}
	})
	// A class is named after its first member, and any other target is alone in its class.
	classes := make([]targetID, len(l.targets))
	for id := range classes {
		classes[id] = targetID(id)
	}
	count := classify(candidates, classes, appendContents)
	for count < len(candidates) {
		refined := classify(candidates, classes, func(key []byte, c candidate) []byte {
			key = appendNumber(key, int32(classes[c.id]))
			for _, reloc := range c.Relocs {
				key = appendNumber(key, int32(classes[c.unit.bound[reloc.Target]]))
			}
			return key
		})
		if refined == count {
			break
		}
		count = refined
	}
	for _, c := range candidates {
		if kept := classes[c.id]; kept != c.id {
			l.targets[c.id].live = false
			l.copies = append(l.copies, copyOf{c.id, kept})
		}
	}
}

// classify puts the candidates with equal keys in one class, and returns the number of classes.
func classify(candidates []candidate, classes []targetID, appendKey func([]byte, candidate) []byte) int {
	firsts, next := make(map[string]targetID, len(candidates)), make([]targetID, len(candidates))
	var key []byte
	for i, c := range candidates {
		key = appendKey(key[:0], c)
		if next[i] = firsts[string(key)]; next[i] == 0 {
			firsts[string(key)], next[i] = c.id, c.id
		}
	}
	for i, c := range candidates {
		classes[c.id] = next[i]
	}
	return len(firsts)
}

func appendNumber(key []byte, n int32) []byte {
	return binary.LittleEndian.AppendUint32(key, uint32(n))
}

// appendContents appends all there is to an atom but the targets of its relocations.
func appendContents(key []byte, c candidate) []byte {
	atom := c.atom
	for _, n := range [...]int{int(atom.Section), int(atom.Entry), len(atom.Bytes), len(c.Relocs)} {
		key = appendNumber(key, int32(n))
	}
	key = append(key, atom.Bytes...)
	for _, reloc := range c.Relocs {
		key = append(appendNumber(key, reloc.Offset), byte(reloc.Kind))
	}
	for _, line := range c.Lines {
		key = appendNumber(key, line.Offset)
		for id := line.Frame; id != 0; id = c.unit.Frames[id-1].Caller {
			frame := c.unit.Frames[id-1]
			key = appendNumber(append(append(append(key, 1), c.unit.Symbols[frame.Scope]...), 0), frame.Ordinal)
		}
		key = append(key, 0)
	}
	return key
}
