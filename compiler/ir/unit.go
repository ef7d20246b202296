package ir

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"strings"
)

// Symbol is the program-wide name of a function, a piece of static data or a global.
//
// Names must survive unrelated edits, so they come from source paths (Money__Rate.Table.find), with a count only among
// equal names under one parent. A unit's module is the global that has the unit's name. A name that starts with
// SharedPrefix is a digest of what it names: every unit that uses it defines it, and the linker keeps one.
type Symbol string

// SharedPrefix starts the symbols that are named by their contents.
const SharedPrefix = "$"

// IsShared reports whether s is named by its contents.
func (s Symbol) IsShared() bool { return strings.HasPrefix(string(s), SharedPrefix) }

// SourceName returns the name of a Site's Scope as OCaml's backtraces spell it: without the counts that tell equal names
// apart and the parts that stand for nameless bindings and functors, and with (fun) for an anonymous function.
func (s Symbol) SourceName() string {
	if !strings.Contains(string(s), ".fun") && !strings.Contains(string(s), "._") && !strings.Contains(string(s), "#") {
		return string(s)
	}
	var parts []string
	for part := range strings.SplitSeq(string(s), ".") {
		if mark := strings.LastIndexByte(part, '#'); mark >= 0 && mark < len(part)-1 && strings.Trim(part[mark+1:], "0123456789") == "" {
			part = part[:mark]
		}
		switch {
		case part == "_" || part == "functor":
		case part != "fun":
			parts = append(parts, part)
		case len(parts) == 0 || parts[len(parts)-1] != "(fun)":
			parts = append(parts, "(fun)")
		}
	}
	return strings.Join(parts, ".")
}

// IsStandard reports whether s belongs to the standard library.
func (s Symbol) IsStandard() bool {
	unit, _, _ := strings.Cut(string(s), ".")
	return unit == "Stdlib" || strings.HasPrefix(unit, "Stdlib__") || strings.HasPrefix(unit, "Camlinternal")
}

// ExceptionSymbol names the constructor of a predefined exception such as Not_found. The linker defines these.
func ExceptionSymbol(name string) Symbol { return Symbol("exn:" + name) }

// Unit is one compilation unit.
type Unit struct {
	Name Symbol
	// Init runs the unit's top level. It takes nothing, returns unit, and is one of Funcs. From lowering it is one block
	// of calls to such functions, one for each top-level item, so that each is optimised knowing all about those before.
	Init    Symbol
	Funcs   []*Func
	Data    []*Data
	Globals []*Global
	// Mentions are the other units that the source uses at run time. They are linked and initialised first,
	// whatever optimisation leaves of those uses.
	Mentions []Symbol
	// ForeignGroups has, by first member, the groups of other units whose closures this unit makes.
	ForeignGroups map[Symbol][]Symbol
	// Places gives the positions that the unit's sites stand for, by Site.Scope and then Site.Ordinal.
	Places map[Symbol][]Place
}

// Global is a one-word cell that holds a top-level value. The collector scans it.
type Global struct {
	Name Symbol
	// Value is the constant that the cell holds from the start, or has the form Variable if the initialiser sets it.
	Value VarInfo
}

// DataForm tells the sorts of static data apart.
type DataForm uint8

// The sorts of static data.
const (
	// BlockData has Tag and Fields: values, or floats under the float and float array tags. It may have no field.
	BlockData   DataForm = iota
	StringData           // Bytes
	Int32Data            // Fields[0] is a word, here and in the next two
	Int64Data            //
	NativeData           //
	ClosureData          // the closure of the group Code, which has captured Fields
)

// Data is a statically allocated OCaml value.
type Data struct {
	Name Symbol
	Form DataForm
	Tag  uint8
	// Mutable data has an identity, and code may store into it with OpSetField.
	Mutable bool
	// Fixed is known only in the unit that makes mutable data.
	Fixed FixedFields
	// Opaque data holds a source position. Its contents never reach the optimiser or another unit, so that moving
	// a line recompiles nothing else.
	Opaque bool
	// Fields are constants. One of the form Variable is a hole, which holds unit until the initialiser stores into it;
	// its Sym may name a global that has the same value for good.
	Fields []VarInfo
	Bytes  string
	Code   []Symbol
}

// IsRoot reports whether d can come to point into the heap.
func (d *Data) IsRoot() bool {
	for _, field := range d.Fields {
		if field.Kind.IsValue() && (d.Mutable || field.Form == Variable) {
			return true
		}
	}
	return false
}

// Share names the immutable d, which has no holes, after its contents and returns it.
func (d *Data) Share() *Data {
	buf := append(make([]byte, 0, 128), byte(d.Form), d.Tag)
	for _, field := range d.Fields {
		buf = append(buf, byte(field.Kind), byte(field.Form))
		buf = binary.AppendVarint(buf, field.Bits)
		buf = append(append(buf, field.Sym...), 0)
	}
	for _, code := range d.Code {
		buf = append(append(buf, code...), 0)
	}
	d.Name = SharedSymbol(append(buf, d.Bytes...))
	return d
}

// SharedSymbol returns the name for something with the given contents.
func SharedSymbol(contents []byte) Symbol {
	digest := sha256.Sum256(contents)
	return Symbol(SharedPrefix + base64.RawURLEncoding.EncodeToString(digest[:15]))
}

// Site is a source position in a form that other edits leave alone: the Ordinal'th position noted in the source
// function Scope. The linker resolves it through the Places of the unit that defines Scope.
type Site struct {
	Scope   Symbol
	Ordinal int32
	// Caller is the call through which this code was inlined, or nil.
	Caller *Site
}

// Place is a range of a source file. Columns count bytes from the start of their own line.
type Place struct {
	File               string
	Line, Column       int32
	EndLine, EndColumn int32
}
