package link

import (
	"cmp"
	"encoding/binary"

	"caravan/compiler/obj"
	"caravan/runtime/abi"
)

// positions are the tables that map return addresses to source positions.
type positions struct {
	sites     []abi.Site
	locations []abi.Location
	names     []byte
	// entries are the sites of the functions' first instructions, which only debuggers need.
	entries []abi.Site

	scopes  []*scope
	offsets map[string]uint32 // in names

	// What has been resolved in the current unit, by frame.
	current   *unit
	located   []uint32
	file      string
	fileIndex uint32
}

// size returns the bytes that the runtime's tables take.
func (p *positions) size() int {
	return binary.Size(abi.Site{})*len(p.sites) + binary.Size(abi.Location{})*len(p.locations) + len(p.names)
}

// unknownPlace marks a frame that no linked unit has a position for.
const unknownPlace = ^uint32(0)

func (l *Linker) findPositions() *positions {
	p := &positions{scopes: l.scopes.all, offsets: map[string]uint32{"": 0}, names: []byte{0}}
	lines, frames := 0, 0
	l.each(func(_ *unit, _ targetID, t *target) { lines += len(t.atom.Lines) })
	for _, u := range l.units {
		frames += len(u.frames)
	}
	p.sites, p.locations = make([]abi.Site, 0, lines), make([]abi.Location, 0, min(frames, 2*lines))
	l.each(func(u *unit, _ targetID, t *target) {
		if u != p.current {
			p.current, p.located = u, zeroed(p.located, len(u.frames)+1)
		}
		for _, line := range t.atom.Lines {
			location := p.locate(line.Frame)
			if location == 0 {
				continue
			}
			site := abi.Site{ReturnAddress: uint32(t.address) + uint32(line.Offset-t.atom.Entry), Location: location - 1}
			if line.Offset == 0 {
				p.entries = append(p.entries, site)
			} else {
				p.sites = append(p.sites, site)
			}
		}
	})
	return p
}

// locate returns one more than the index of a frame's location, or zero if it has none.
func (p *positions) locate(id obj.FrameID) uint32 {
	if id != 0 && p.located[id] == 0 {
		frame := p.current.frames[id-1]
		caller := p.locate(frame.Caller)
		p.located[id] = cmp.Or(caller, unknownPlace)
		if scope := p.scopes[frame.Scope]; int(frame.Ordinal) < len(scope.places) {
			place := &scope.places[frame.Ordinal]
			if place.File != p.file {
				p.file, p.fileIndex = place.File, p.name(place.File)
			}
			if scope.nameOffset == 0 {
				scope.nameOffset = p.addName(scope.name.SourceName())
			}
			p.locations = append(p.locations, abi.Location{
				File: p.fileIndex, Function: scope.nameOffset, Caller: caller,
				Line: uint32(place.Line), Column: uint32(place.Column),
				EndLine: uint32(place.EndLine), EndColumn: uint32(place.EndColumn),
			})
			p.located[id] = uint32(len(p.locations))
		}
	}
	if p.located[id] == unknownPlace {
		return 0
	}
	return p.located[id]
}

// name returns the offset of a file's name.
func (p *positions) name(name string) uint32 {
	offset, ok := p.offsets[name]
	if !ok {
		offset = p.addName(name)
		p.offsets[name] = offset
	}
	return offset
}

func (p *positions) addName(name string) uint32 {
	offset := uint32(len(p.names))
	p.names = append(append(p.names, name...), 0)
	return offset
}
