package link

import (
	"cmp"
	"slices"

	"caravan/compiler/ir"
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

	owner   func(ir.Symbol) *unit
	offsets map[string]uint32 // in names

	// What has been resolved in the current unit, by frame and by symbol.
	current   *unit
	located   []uint32
	scopes    []scope
	file      string
	fileIndex uint32
}

// scope is a resolved obj.Scope.
type scope struct {
	places   []ir.Place
	name     uint32
	resolved bool
}

// unknownPlace marks a frame that no linked unit has a position for.
const unknownPlace = ^uint32(0)

func (l *linker) findPositions() *positions {
	p := &positions{owner: l.owner, offsets: map[string]uint32{"": 0}, names: []byte{0}}
	lines, frames := 0, 0
	l.each(func(_ *unit, _ int, t *target) { lines += len(l.tables[t.tables].Lines) })
	for i := range l.units {
		frames += len(l.units[i].Frames)
	}
	p.sites, p.locations = make([]abi.Site, 0, lines), make([]abi.Location, 0, min(frames, 2*lines))
	l.each(func(u *unit, index int, t *target) {
		if u != p.current {
			p.current = u
			p.located = append(p.located[:0], make([]uint32, len(u.Frames)+1)...)
			p.scopes = append(p.scopes[:0], make([]scope, len(u.Symbols))...)
		}
		atom := &u.Atoms[index]
		for _, line := range l.tables[t.tables].Lines {
			location := p.locate(line.Frame)
			if location == 0 {
				continue
			}
			site := abi.Site{ReturnAddress: uint32(t.address) + uint32(line.Offset-atom.Entry), Location: location - 1}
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
		frame := p.current.Frames[id-1]
		caller := p.locate(frame.Caller)
		p.located[id] = cmp.Or(caller, unknownPlace)
		if scope := p.scope(frame.Scope); int(frame.Ordinal) < len(scope.places) {
			place := &scope.places[frame.Ordinal]
			if place.File != p.file {
				p.file, p.fileIndex = place.File, p.name(place.File)
			}
			p.locations = append(p.locations, abi.Location{
				File: p.fileIndex, Function: scope.name, Caller: caller,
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

// scope finds a source function's positions in the unit with which its name starts.
func (p *positions) scope(id obj.SymbolID) *scope {
	s := &p.scopes[id]
	if s.resolved {
		return s
	}
	s.resolved = true
	name := p.current.Symbols[id]
	owner := cmp.Or(p.owner(name), p.current)
	byName := func(candidate obj.Scope, name ir.Symbol) int { return cmp.Compare(candidate.Name, name) }
	if index, found := slices.BinarySearchFunc(owner.Scopes, name, byName); found {
		s.places = owner.Scopes[index].Places
		if owner == p.current {
			s.name = p.addName(name.SourceName())
		} else {
			s.name = p.name(name.SourceName())
		}
	}
	return s
}

// name returns the offset of a name that many units may ask for.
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
