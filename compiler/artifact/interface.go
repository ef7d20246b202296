package artifact

import (
	"maps"
	"slices"
	"sync"

	"caravan/compiler/iface"
	"caravan/compiler/types"
	"caravan/compiler/wire"
)

// InterfaceFormat identifies a .cvi file: a unit's signature, followed by those of the units that it refers to.
//
// Carrying them along means that an action needs the files of the modules that it names and no others. Passing every
// indirect .cvi instead would make the inputs of a deep library graph quadratic in its size.
var InterfaceFormat = wire.Format{Name: "cvi", Version: 1}

// Signature is the interface of one unit. It is safe for concurrent use.
type Signature struct {
	Name string
	// TypesOnly marks a copy without values and exceptions. That is all that is needed of a unit that is reached only
	// through types, and it refers to far fewer other units.
	TypesOnly bool
	// Digest and Unit compute their results once.
	Digest func() Digest
	Unit   func() (*types.Unit, error)

	data      []byte
	mentions  []iface.Mention
	typesOnly func() (*Signature, error)
}

// NewSignature freezes the interface of a unit.
func NewSignature(unit *types.Unit) *Signature {
	data, mentions := iface.Encode(unit)
	return newSignature(unit.Name, false, data, mentions)
}

func newSignature(name string, typesOnly bool, data []byte, mentions []iface.Mention) *Signature {
	s := &Signature{Name: name, TypesOnly: typesOnly, data: data, mentions: mentions}
	s.Digest = sync.OnceValue(func() Digest { return Sum(data) })
	s.Unit = sync.OnceValues(func() (*types.Unit, error) { return iface.Decode(data) })
	s.typesOnly = sync.OnceValues(s.withoutValues)
	return s
}

func (s *Signature) withoutValues() (*Signature, error) {
	if s.TypesOnly {
		return s, nil
	}
	unit, err := s.Unit()
	if err != nil {
		return nil, err
	}
	items := slices.DeleteFunc(slices.Clone(unit.Signature.Items()), func(item types.Item) bool {
		switch item.Decl.(type) {
		case *types.Value, *types.Extension:
			return true
		}
		return false
	})
	pruned := NewSignature(&types.Unit{Name: s.Name, Signature: types.NewSignature(items)})
	pruned.TypesOnly = true
	return pruned, nil
}

// Interface is the contents of a .cvi file.
type Interface struct {
	Own *Signature
	// Embedded is sorted by name.
	Embedded []*Signature
}

// Embed returns own with every signature that it refers to, directly or not. find gives the signatures behind a
// name: one for a unit, several for a wrapper, none for what every compilation has anyway.
func Embed(own *Signature, find func(name string) []*Signature) (*Interface, error) {
	embedded := map[string]*Signature{}
	for pending := slices.Clone(own.mentions); len(pending) > 0; pending = pending[1:] {
		mention := pending[0]
		for _, found := range find(mention.Unit) {
			if !mention.Aliased {
				var err error
				if found, err = found.typesOnly(); err != nil {
					return nil, err
				}
			}
			if have := embedded[found.Name]; found.Name != own.Name && (have == nil || have.TypesOnly && !found.TypesOnly) {
				embedded[found.Name] = found
				pending = append(pending, found.mentions...)
			}
		}
	}
	result := &Interface{Own: own}
	for _, name := range slices.Sorted(maps.Keys(embedded)) {
		result.Embedded = append(result.Embedded, embedded[name])
	}
	return result, nil
}

// Encode returns the bytes of the .cvi file.
func (i *Interface) Encode() []byte {
	var w wire.Writer
	w.Uint(len(i.Embedded))
	for _, s := range append([]*Signature{i.Own}, i.Embedded...) {
		w.String(s.Name)
		w.Bool(s.TypesOnly)
		w.Uint(len(s.mentions))
		for _, mention := range s.mentions {
			w.String(mention.Unit)
			w.Bool(mention.Aliased)
		}
		w.Bytes(s.data)
	}
	return w.Finish(InterfaceFormat)
}

// DecodeInterface reads a .cvi file. The signatures in it are decoded when they are first used.
func DecodeInterface(data []byte) (*Interface, error) {
	r, err := wire.Open(InterfaceFormat, data)
	if err != nil {
		return nil, err
	}
	signatures := make([]*Signature, 1+r.Count())
	for i := range signatures {
		name, typesOnly := r.String(), r.Bool()
		mentions := make([]iface.Mention, r.Count())
		for j := range mentions {
			mentions[j] = iface.Mention{Unit: r.String(), Aliased: r.Bool()}
		}
		signatures[i] = newSignature(name, typesOnly, r.Bytes(), mentions)
		if r.Err() != nil {
			return nil, r.Err()
		}
	}
	return &Interface{Own: signatures[0], Embedded: signatures[1:]}, nil
}
