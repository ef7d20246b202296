package artifact

import (
	"maps"
	"slices"
	"sync"

	"caravan/compiler/iface"
	"caravan/compiler/types"
)

// Signature is the interface of a unit, or one member of it. It is safe for concurrent use.
type Signature struct {
	Name string
	// Member, if not empty, says that this is only the unit's top-level items of that name, other than values and
	// exceptions. Those are all that is needed of a unit that is reached only through types.
	Member string
	// Digest and Unit compute their results once.
	Digest func() Digest
	Unit   func() (*types.Unit, error)

	data     []byte
	mentions []iface.Mention
	members  func() (map[string]func() *Signature, error)
}

// NewSignature freezes the interface of a unit.
func NewSignature(unit *types.Unit) *Signature {
	data, mentions := iface.Encode(unit)
	return newSignature(unit.Name, "", data, mentions)
}

func newSignature(name, member string, data []byte, mentions []iface.Mention) *Signature {
	s := &Signature{Name: name, Member: member, data: data, mentions: mentions}
	s.Digest = sync.OnceValue(func() Digest { return Sum(data) })
	s.Unit = sync.OnceValues(func() (*types.Unit, error) { return iface.Decode(data) })
	s.members = sync.OnceValues(s.split)
	return s
}

func (s *Signature) split() (map[string]func() *Signature, error) {
	unit, err := s.Unit()
	if err != nil {
		return nil, err
	}
	byName := map[string][]types.Item{}
	for _, item := range unit.Signature.Items() {
		switch item.Decl.(type) {
		case *types.Value, *types.Extension:
		default:
			byName[item.Ident.Name] = append(byName[item.Ident.Name], item)
		}
	}
	members := map[string]func() *Signature{}
	for name, items := range byName {
		members[name] = sync.OnceValue(func() *Signature {
			data, mentions := iface.EncodeMember(s.Name, items)
			return newSignature(s.Name, name, data, mentions)
		})
	}
	return members, nil
}

// Select returns one member of a whole signature, or nil if there is none. An empty name selects the whole.
func (s *Signature) Select(member string) (*Signature, error) {
	if member == "" {
		return s, nil
	}
	members, err := s.members()
	if err != nil || members[member] == nil {
		return nil, err
	}
	return members[member](), nil
}

// Assemble returns a unit's interface as far as some of its members, by name, show it.
func Assemble(name string, members map[string]*Signature) (*types.Unit, error) {
	var items []types.Item
	for _, member := range slices.Sorted(maps.Keys(members)) {
		unit, err := members[member].Unit()
		if err != nil {
			return nil, err
		}
		items = append(items, unit.Signature.Items()...)
	}
	return &types.Unit{Name: name, Signature: types.NewSignature(items)}, nil
}
