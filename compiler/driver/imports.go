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
	// signatures are by unit, then by member; the empty member is the whole.
	signatures map[string]map[string]*artifact.Signature
	names      library.Imports // of the whole signatures
}

// declaration is what is known of a top-level name. At most one field is set.
type declaration struct {
	whole *artifact.Signature
	// parts are some members of a unit that is reached only through types.
	parts map[string]*artifact.Signature
	// aliases are the units of a wrapper that has no front page, by member name.
	aliases map[string]string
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
	indirect := &indirectImports{map[string]map[string]*artifact.Signature{}, library.Imports{}}
	for _, unit := range order {
		file, err := im.interfaces[unit]()
		if err != nil {
			return nil, err
		}
		for _, signature := range file.Embedded {
			if indirect.signatures[signature.Name] == nil {
				indirect.signatures[signature.Name] = map[string]*artifact.Signature{}
			}
			indirect.signatures[signature.Name][signature.Member] = signature
			if signature.Member == "" {
				indirect.names.Add(signature.Name)
			}
		}
	}
	return indirect, nil
}

// find looks among the direct and indirect imports.
func (im *imports) find(name string) (declaration, error) {
	if read := im.interfaces[name]; read != nil {
		file, err := read()
		if err != nil {
			return declaration{}, err
		}
		return declaration{whole: file.Own}, nil
	}
	indirect, err := im.indirect()
	if err != nil {
		return declaration{}, err
	}
	if parts := indirect.signatures[name]; parts[""] != nil {
		return declaration{whole: parts[""]}, nil
	} else if parts != nil {
		return declaration{parts: parts}, nil
	}
	aliases := map[string]string{}
	for _, wrapper := range []*library.Import{im.names[name], indirect.names[name]} {
		if wrapper != nil {
			for member := range wrapper.Members {
				aliases[member] = library.UnitName(name, member)
			}
		}
	}
	return declaration{aliases: aliases}, nil
}
