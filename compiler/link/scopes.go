package link

import (
	"slices"
	"strings"

	"caravan/compiler/ir"
	"caravan/compiler/obj"
)

// scope is a source function that some code in the program came from.
type scope struct {
	name   ir.Symbol
	places []ir.Place
	// nameOffset is in positions.names, or zero if it is not there yet.
	nameOffset uint32
}

// scopes numbers the source functions as frames name them. Their positions come with their own units, which may be later.
type scopes struct {
	all     []*scope
	waiting map[ir.Symbol]obj.SymbolID
}

func (s *scopes) number(name ir.Symbol) obj.SymbolID {
	id, ok := s.waiting[name]
	if !ok {
		if s.waiting == nil {
			s.waiting = map[ir.Symbol]obj.SymbolID{}
		}
		id, name = obj.SymbolID(len(s.all)), ir.Symbol(strings.Clone(string(name)))
		s.all, s.waiting[name] = append(s.all, &scope{name: name}), id
	}
	return id
}

// supply copies the positions that are waited for from file.
func (s *scopes) supply(file *obj.File) {
	var path string
	for _, own := range file.Scopes {
		id, ok := s.waiting[own.Name]
		if !ok {
			continue
		}
		delete(s.waiting, own.Name)
		places := slices.Clone(own.Places)
		for i := range places {
			if places[i].File != path {
				path = strings.Clone(places[i].File)
			}
			places[i].File = path
		}
		s.all[id].places = places
	}
}

// frameCopier copies the frames that are in use out of a file. Its slices serve for one file after another.
type frameCopier struct {
	file   *obj.File
	scopes *scopes
	copies []obj.Frame
	// copied has the copy of each frame, and numbers one more than the number of each scope, where they are not zero.
	copied  []obj.FrameID
	numbers []obj.SymbolID
}

func (c *frameCopier) start(file *obj.File, scopes *scopes) {
	*c = frameCopier{file, scopes, c.copies[:0], zeroed(c.copied, len(file.Frames)+1), zeroed(c.numbers, len(file.Symbols))}
}

func (c *frameCopier) copy(id obj.FrameID) obj.FrameID {
	if id != 0 && c.copied[id] == 0 {
		frame := c.file.Frames[id-1]
		if c.numbers[frame.Scope] == 0 {
			c.numbers[frame.Scope] = c.scopes.number(c.file.Symbols[frame.Scope]) + 1
		}
		frame.Scope, frame.Caller = c.numbers[frame.Scope]-1, c.copy(frame.Caller)
		c.copies = append(c.copies, frame)
		c.copied[id] = obj.FrameID(len(c.copies))
	}
	return c.copied[id]
}
