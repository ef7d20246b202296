// Package emit builds an ir.Unit on behalf of lowering. On top of ir.Builder it adds stable names and sites, static
// constants, forward jumps that cost no block unless they meet, and closures that capture whatever their bodies use.
// It knows nothing of the typed tree.
package emit

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"caravan/compiler/ir"
	"caravan/compiler/source"
)

// Unit is a compilation unit under construction.
type Unit struct {
	File *source.File

	init     *Function
	out      *ir.Unit
	uses     map[ir.Symbol]int // how often each name was asked for
	shared   map[ir.Symbol]*ir.Data
	strings  map[string]ir.Symbol
	mentions map[ir.Symbol]bool
	scopes   map[ir.Symbol]*Scope
	sites    []ir.Site

	outOfBounds ir.VarInfo
}

// NewUnit starts the unit with the given global name, whose source is file.
func NewUnit(name string, file *source.File) *Unit {
	u := &Unit{
		File:     file,
		out:      &ir.Unit{Name: ir.Symbol(name), Places: map[ir.Symbol][]ir.Place{}},
		uses:     map[ir.Symbol]int{},
		shared:   map[ir.Symbol]*ir.Data{},
		strings:  map[string]ir.Symbol{},
		mentions: map[ir.Symbol]bool{},
		scopes:   map[ir.Symbol]*Scope{},
	}
	u.out.Init = u.out.Name + ":init"
	u.init = u.newFunction(u.out.Init, u.Scope(u.out.Name))
	return u
}

// Name returns the unit's global name.
func (u *Unit) Name() ir.Symbol { return u.out.Name }

// Item adds a step to the unit's initialiser, as a function of its own. body leaves its last block open.
func (u *Unit) Item(body func(*Function)) {
	f := u.newFunction("", u.init.Scope)
	f.Prefix = u.out.Name
	body(f)
	if entry := f.Blocks[0]; f.Block == entry && len(entry.Instrs) == 0 {
		u.out.Funcs = u.out.Funcs[:len(u.out.Funcs)-1]
		return
	}
	f.Name = u.out.Init + ir.Symbol(strconv.Itoa(len(u.init.Block.Instrs)+1))
	if f.Live() {
		f.Return(f.Int(0))
	}
	f.Finish(ir.Int)
	u.init.Emit(ir.Instr{Op: ir.OpCall, Sym: f.Name}, ir.Int)
}

// Finish ends the initialiser by storing the unit's module, and returns the result.
func (u *Unit) Finish(module func(*Function) ir.Var) *ir.Unit {
	u.Item(func(f *Function) { f.SetGlobal(u.declareGlobal(u.out.Name), module(f)) })
	u.init.Return(u.init.Int(0))
	u.init.Finish(ir.Int)
	for _, scope := range u.scopes {
		if len(scope.places) > 0 {
			u.out.Places[scope.name] = scope.places
		}
	}
	delete(u.mentions, u.out.Name)
	u.out.Mentions = slices.Sorted(maps.Keys(u.mentions))
	return u.out
}

// Mention notes that another unit must be linked and initialised before this one.
func (u *Unit) Mention(unit ir.Symbol) { u.mentions[unit] = true }

// maxParentName is the length beyond which names stop growing with the depth of their definitions.
const maxParentName = 200

// Unique returns parent.name, with a count if that was asked for before.
func (u *Unit) Unique(parent ir.Symbol, name string) ir.Symbol {
	if len(parent) > maxParentName {
		if dot := strings.IndexByte(string(parent[maxParentName:]), '.'); dot >= 0 {
			parent = parent[:maxParentName+dot]
		}
	}
	symbol := parent + "." + ir.Symbol(name)
	u.uses[symbol]++
	if count := u.uses[symbol]; count > 1 {
		return symbol + "#" + ir.Symbol(strconv.Itoa(count))
	}
	return symbol
}

// NewGlobal declares the cell for a top-level binding of the given module.
func (u *Unit) NewGlobal(module ir.Symbol, name string) *ir.Global {
	return u.declareGlobal(u.Unique(module, name+":value"))
}

// GlobalFor declares the cell for the closure of a top-level function.
func (u *Unit) GlobalFor(function ir.Symbol) *ir.Global { return u.declareGlobal(function + ":cell") }

func (u *Unit) declareGlobal(name ir.Symbol) *ir.Global {
	global := &ir.Global{Name: name}
	u.out.Globals = append(u.out.Globals, global)
	return global
}

// Scope numbers the source positions of one source function, or of one binding of a structure.
type Scope struct {
	name   ir.Symbol
	places []ir.Place
}

// Scope returns the scope of the definition with the given name.
func (u *Unit) Scope(name ir.Symbol) *Scope {
	scope := u.scopes[name]
	if scope == nil {
		scope = &Scope{name: name}
		u.scopes[name] = scope
	}
	return scope
}

func (u *Unit) newSite(scope *Scope, span source.Span) *ir.Site {
	start, end := u.File.Position(span.Start), u.File.Position(span.End)
	scope.places = append(scope.places, ir.Place{
		File: start.Filename,
		Line: int32(start.Line), Column: int32(start.Column),
		EndLine: int32(end.Line), EndColumn: int32(end.Column),
	})
	if len(u.sites) == cap(u.sites) {
		u.sites = make([]ir.Site, 0, 128)
	}
	u.sites = append(u.sites, ir.Site{Scope: scope.name, Ordinal: int32(len(scope.places) - 1)})
	return &u.sites[len(u.sites)-1]
}
