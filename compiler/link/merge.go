package link

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"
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
	*atom
}

func (t *target) isSpecialisation() bool {
	name := string(t.name)
	isPure := t.atom.Section == obj.Text || t.atom.Section == obj.Data && strings.HasSuffix(name, "$closure")
	return isPure && strings.Contains(name, specialisationMark)
}

// copyBytes returns a copy of the bytes of t's atom. Specialisations share theirs, since most will be merged.
func (l *Linker) copyBytes(t *target) []byte {
	if !t.isSpecialisation() {
		return slices.Clone(t.atom.Bytes)
	}
	hash := crc32.ChecksumIEEE(t.atom.Bytes)
	if !bytes.Equal(l.specialised[hash], t.atom.Bytes) {
		l.specialised[hash] = slices.Clone(t.atom.Bytes)
	}
	return l.specialised[hash]
}

// mergeSpecialisations keeps one of each set of specialisations that differ only in name. It starts from classes with
// equal contents and splits them until the members of each refer to the same classes, so recursive functions merge too.
func (l *Linker) mergeSpecialisations() {
	var candidates []candidate
	l.each(func(u *unit, id targetID, t *target) {
		if t.isSpecialisation() {
			candidates = append(candidates, candidate{id, u, t.atom})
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
				key = appendNumber(key, int32(classes[reloc.Target]))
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
			l.targets[c.id].atom = nil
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
	for _, n := range [...]int{int(c.Section), int(c.Entry), len(c.Bytes), len(c.Relocs)} {
		key = appendNumber(key, int32(n))
	}
	key = append(key, c.Bytes...)
	for _, reloc := range c.Relocs {
		key = append(appendNumber(key, reloc.Offset), byte(reloc.Kind))
	}
	for _, line := range c.Lines {
		key = appendNumber(key, line.Offset)
		for id := line.Frame; id != 0; id = c.unit.frames[id-1].Caller {
			frame := c.unit.frames[id-1]
			key = appendNumber(appendNumber(append(key, 1), int32(frame.Scope)), frame.Ordinal)
		}
		key = append(key, 0)
	}
	return key
}
