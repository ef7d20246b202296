package typed

import "caravan/compiler/types"

// ClassStructure is the body of a class or of an immediate object.
type ClassStructure struct {
	Scope *types.ClassScope
	// IsValue says that making the object creates no mutable state.
	IsValue bool
}

// ClassItem is the structure item that defines a group of classes.
type ClassItem struct{}
