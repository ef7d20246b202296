package artifact

import (
	"maps"
	"slices"

	"caravan/compiler/iface"
	"caravan/compiler/wire"
)

// InterfaceFormat identifies a .cvi file: a unit's signature, followed by what it refers to in other units.
//
// Carrying that along means that an action needs the files of the modules that it names and no others. Passing every
// indirect .cvi instead would make the inputs of a deep library graph quadratic in its size.
var InterfaceFormat = wire.Format{Name: "cvi", Version: 1}

// Interface is the contents of a .cvi file.
type Interface struct {
	Own *Signature
	// Embedded is sorted by unit and member.
	Embedded []*Signature
}

// Embed returns own with everything that it refers to, directly or not. find gives the signatures that cover a
// mention, which are none for what every compilation has anyway.
func Embed(own *Signature, find func(iface.Mention) ([]*Signature, error)) (*Interface, error) {
	embedded, seen := map[iface.Mention]*Signature{}, map[iface.Mention]bool{}
	for pending := slices.Clone(own.mentions); len(pending) > 0; pending = pending[1:] {
		mention := pending[0]
		if seen[mention] || mention.Unit == own.Name {
			continue
		}
		seen[mention] = true
		found, err := find(mention)
		if err != nil {
			return nil, err
		}
		for _, s := range found {
			embedded[iface.Mention{Unit: s.Name, Member: s.Member}] = s
			pending = append(pending, s.mentions...)
		}
	}
	result := &Interface{Own: own}
	for _, key := range slices.SortedFunc(maps.Keys(embedded), iface.Mention.Compare) {
		if key.Member == "" || embedded[iface.Mention{Unit: key.Unit}] == nil {
			result.Embedded = append(result.Embedded, embedded[key])
		}
	}
	return result, nil
}

// CarriedDigest identifies the embedded signatures.
func (i *Interface) CarriedDigest() Digest {
	var digests []byte
	for _, s := range i.Embedded {
		digest := s.Digest()
		digests = append(digests, digest[:]...)
	}
	return Sum(digests)
}

// Encode returns the bytes of the .cvi file.
func (i *Interface) Encode() []byte {
	var w wire.Writer
	w.Uint(len(i.Embedded))
	for _, s := range append([]*Signature{i.Own}, i.Embedded...) {
		w.String(s.Name)
		w.String(s.Member)
		w.Uint(len(s.mentions))
		for _, mention := range s.mentions {
			w.String(mention.Unit)
			w.String(mention.Member)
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
		name, member := r.String(), r.String()
		mentions := make([]iface.Mention, r.Count())
		for j := range mentions {
			mentions[j] = iface.Mention{Unit: r.String(), Member: r.String()}
		}
		signatures[i] = newSignature(name, member, r.Bytes(), mentions)
		if r.Err() != nil {
			return nil, r.Err()
		}
	}
	return &Interface{Own: signatures[0], Embedded: signatures[1:]}, nil
}
