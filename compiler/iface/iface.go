// Package iface encodes the signature of a unit. Package artifact puts encoded signatures into .cvi files.
//
// The bytes depend on the signature alone: there are no positions, stamps or
// digests of other files. An identifier is the place of its binder, and small
// types are written as trees, so that it does not show how inference shared them.
// Nested signatures are decoded when they are first needed.
package iface

import (
	"cmp"

	"caravan/compiler/types"
	"caravan/compiler/wire"
)

// Format is the header of an encoded signature.
var Format = wire.Format{Name: "sig", Version: 1}

// Mention is something in another unit that an interface refers to.
type Mention struct {
	Unit string
	// Member names the unit's top-level types, modules, module types and classes that are meant. It is empty if all of
	// the unit is, values too, because it occurs in a module alias or a functor application.
	Member string
}

// Compare orders mentions by unit, then by member.
func (m Mention) Compare(other Mention) int {
	return cmp.Or(cmp.Compare(m.Unit, other.Unit), cmp.Compare(m.Member, other.Member))
}

// The kinds of item.
const (
	valueItem = iota
	typeItem
	extensionItem
	moduleItem
	moduleTypeItem
	classItem
	classTypeItem
	itemKinds
)

// The forms of module type.
const (
	noModuleType = iota
	namedModuleType
	aliasModuleType
	signatureModuleType
	functorModuleType
	moduleTypeForms
)

// The forms of class type.
const (
	signatureClassType = iota
	arrowClassType
	namedClassType
	classTypeForms
)

// The forms of path.
const (
	localPath = iota
	globalPath
	predefinedPath
	dotPath
	applyPath
	pathForms
)

// A type starts with a tag: its kind, plus numbered if later types may refer back to it, or else a reference.
const (
	typeKinds     = int(types.Package) + 1
	numbered      = typeKinds
	backReference = 2 * typeKinds
)
