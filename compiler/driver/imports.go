package driver

import (
	"fmt"
	"path/filepath"
	"sync"

	"caravan/compiler/artifact"
	"caravan/compiler/library"
)

// imports are the compiled files that a target is given, each read when it is first needed.
type imports struct {
	interfaces map[string]func() (*artifact.Interface, error)
	summaries  map[string]func() (*artifact.Summary, error)
	// siblings are the imported modules of the target's own wrapped library, and names is everything else.
	siblings map[string]bool
	names    library.Imports
	indirect func() (*indirectImports, error)
}

// indirectImports are the signatures that the imports carry with them.
type indirectImports struct {
	signatures map[string]*artifact.Signature
	names      library.Imports // of the complete signatures
}

func newImports(s *Session, target *Target) (*imports, error) {
	im := &imports{
		interfaces: map[string]func() (*artifact.Interface, error){},
		summaries:  map[string]func() (*artifact.Summary, error){},
		siblings:   map[string]bool{},
		names:      library.Imports{},
	}
	addName := func(unit string) {
		if wrapper, member, ok := library.SplitUnit(unit); ok && wrapper == target.Wrapper {
			im.siblings[member] = true
		} else if unit == target.Wrapper {
			im.siblings[unit] = true
		} else {
			im.names.Add(unit)
		}
	}
	var order []string
	for _, path := range target.Imports {
		switch unit := library.ModuleName(path); filepath.Ext(path) {
		case artifact.InterfaceExt:
			if im.interfaces[unit] == nil {
				im.interfaces[unit] = sync.OnceValues(func() (*artifact.Interface, error) { return s.readInterface(path, unit) })
				order = append(order, unit)
				addName(unit)
			}
		case artifact.SummaryExt:
			if im.summaries[unit] == nil {
				im.summaries[unit] = sync.OnceValues(func() (*artifact.Summary, error) { return decodeFile(s, path, s.Cache.Summary) })
			}
		default:
			return nil, fmt.Errorf("%s: an import must be a .cvi or .cvx file", path)
		}
	}
	for _, unit := range target.Bazel.Shadowed {
		addName(unit)
	}
	im.indirect = sync.OnceValues(func() (*indirectImports, error) { return im.readIndirect(order) })
	return im, nil
}

func (s *Session) readInterface(path, unit string) (*artifact.Interface, error) {
	file, err := decodeFile(s, path, s.Cache.Interface)
	if err == nil && file.Own.Name != unit {
		return nil, fmt.Errorf("%s holds the interface of %s, not of %s", path, file.Own.Name, unit)
	}
	return file, err
}

func (im *imports) readIndirect(order []string) (*indirectImports, error) {
	indirect := &indirectImports{map[string]*artifact.Signature{}, library.Imports{}}
	for _, unit := range order {
		file, err := im.interfaces[unit]()
		if err != nil {
			return nil, err
		}
		for _, signature := range file.Embedded {
			if have := indirect.signatures[signature.Name]; have == nil || have.TypesOnly {
				indirect.signatures[signature.Name] = signature
			}
			if !signature.TypesOnly {
				indirect.names.Add(signature.Name)
			}
		}
	}
	return indirect, nil
}

// find returns the signature of a direct or indirect import. For a wrapper without a front page it returns the units
// of the members instead, by member name. Both are empty if the name is unknown.
func (im *imports) find(name string) (*artifact.Signature, map[string]string, error) {
	if read := im.interfaces[name]; read != nil {
		file, err := read()
		if err != nil {
			return nil, nil, err
		}
		return file.Own, nil, nil
	}
	indirect, err := im.indirect()
	if err != nil {
		return nil, nil, err
	}
	if signature := indirect.signatures[name]; signature != nil {
		return signature, nil, nil
	}
	members := map[string]string{}
	for _, wrapper := range []*library.Import{im.names[name], indirect.names[name]} {
		if wrapper != nil {
			for member := range wrapper.Members {
				members[member] = library.UnitName(name, member)
			}
		}
	}
	return nil, members, nil
}
