// Package types represents OCaml's types, declarations and signatures.
//
// A type is a graph of Type nodes, joined by unification through union-find
// links and generalised by levels. Every change to a node goes through the
// Context of the unit being checked, which can undo it.
//
// Loaded interfaces and the predefined types are shared between units that are
// checked at the same time, so their nodes are never written. That is why
// traversals remember where they have been in a Set or Map of their own rather
// than by marking nodes.
package types
