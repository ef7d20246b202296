package library

import (
	"slices"

	"caravan/compiler/syntax"
)

// Doubt says how likely it is that a name is not the sibling that it seems to be: after "open Server", Config may mean
// Server.Config. It matters only when the use would close a cycle.
type Doubt uint8

// The degrees of doubt.
const (
	// Certain is a use that follows no open.
	Certain Doubt = iota
	// Unlikely follows only opens of modules that are not seen to define the name.
	Unlikely
	// Possible follows an open of a module whose members cannot be seen.
	Possible
	// Probable follows an open of a module that defines the name.
	Probable
)

// Doubt judges the first use of a sibling in a file of the module self. submodules lists what a sibling defines.
func (s *Scope) Doubt(self string, free []syntax.Dependency, sibling string, submodules func(sibling string) []string) Doubt {
	doubt := Certain
	for _, m := range s.mentions(self, free) {
		if m.Module == sibling {
			break
		}
		if !m.Opened {
			continue
		}
		isSibling := m.Module != self && s.Siblings[m.Module]
		switch imported := s.Import(m.Module); {
		case m.Member != "" && (isSibling || imported != nil):
			doubt = max(doubt, Possible)
		case isSibling && slices.Contains(submodules(m.Module), sibling), !isSibling && imported != nil && imported.Members[sibling]:
			return Probable
		case !isSibling && imported != nil && imported.HasUnit:
			doubt = max(doubt, Possible)
		default:
			doubt = max(doubt, Unlikely)
		}
	}
	return doubt
}

// Sort returns the nodes that roots reach, each after those that it uses, or else a path that ends where it starts.
func Sort[Node comparable](roots []Node, uses func(Node) []Node) (ordered, cycle []Node) {
	isDone, place := make(map[Node]bool, len(roots)), map[Node]int{}
	var path []Node
	var visit func(node Node) bool
	visit = func(node Node) bool {
		if isDone[node] {
			return true
		}
		if at, isOnPath := place[node]; isOnPath {
			cycle = append(path[at:], node)
			return false
		}
		place[node], path = len(path), append(path, node)
		for _, next := range uses(node) {
			if !visit(next) {
				return false
			}
		}
		isDone[node], ordered, path = true, append(ordered, node), path[:len(path)-1]
		return true
	}
	for _, root := range roots {
		if !visit(root) {
			return nil, cycle
		}
	}
	return ordered, nil
}
