package types

import (
	"math/bits"
	"slices"
)

// Trie is a persistent hash map. The caller supplies the hashes. The nil Trie is empty.
type Trie[K comparable, V any] struct {
	// A branch has a child for each set bit. A leaf has none, and lists in children the leaves that collide with it.
	bitmap   uint16
	hash     uint32
	children []*Trie[K, V]
	key      K
	value    V
}

const trieBits = 4

// HashName returns a hash of name for a Trie.
func HashName(name string) uint32 {
	hash := uint32(2166136261)
	for i := range len(name) {
		hash = (hash ^ uint32(name[i])) * 16777619
	}
	return hash ^ hash>>15
}

func (t *Trie[K, V]) position(hash uint32) (index int, bit uint16) {
	bit = 1 << (hash & (1<<trieBits - 1))
	return bits.OnesCount16(t.bitmap & (bit - 1)), bit
}

// Get returns the value of key, or the zero value.
func (t *Trie[K, V]) Get(hash uint32, key K) (value V) {
	if t == nil {
		return value
	}
	for rest := hash; t.bitmap != 0; rest >>= trieBits {
		index, bit := t.position(rest)
		if t.bitmap&bit == 0 {
			return value
		}
		t = t.children[index]
	}
	for t.hash == hash {
		if t.key == key {
			return t.value
		}
		if t.children == nil {
			break
		}
		t = t.children[0]
	}
	return value
}

// With returns t with key bound to value.
func (t *Trie[K, V]) With(hash uint32, key K, value V) *Trie[K, V] {
	return t.insert(&Trie[K, V]{hash: hash, key: key, value: value}, 0)
}

func (t *Trie[K, V]) insert(leaf *Trie[K, V], shift int) *Trie[K, V] {
	if t == nil {
		return leaf
	}
	if t.bitmap == 0 {
		if t.hash == leaf.hash {
			if leaf.children = t.children; t.key != leaf.key {
				leaf.children = []*Trie[K, V]{t}
			}
			return leaf
		}
		_, bit := t.position(t.hash >> shift)
		t = &Trie[K, V]{bitmap: bit, children: []*Trie[K, V]{t}}
	}
	index, bit := t.position(leaf.hash >> shift)
	branch := &Trie[K, V]{bitmap: t.bitmap | bit}
	if t.bitmap&bit == 0 {
		branch.children = slices.Concat(t.children[:index], []*Trie[K, V]{leaf}, t.children[index:])
	} else {
		branch.children = slices.Clone(t.children)
		branch.children[index] = t.children[index].insert(leaf, shift+trieBits)
	}
	return branch
}

// EachKey calls visit on every key, perhaps more than once.
func (t *Trie[K, V]) EachKey(visit func(K)) {
	if t == nil {
		return
	}
	if t.bitmap == 0 {
		visit(t.key)
	}
	for _, child := range t.children {
		child.EachKey(visit)
	}
}
