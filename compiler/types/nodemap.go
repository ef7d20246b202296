package types

// Map associates values with nodes, by identity. The zero value is empty, and
// allocates nothing while it is small, as it is for most types.
type Map[V any] struct {
	count  int
	keys   [smallMap]*Type
	values [smallMap]V
	// table is an open-addressed hash table that replaces keys and values once they are full.
	table []mapSlot[V]
}

const smallMap = 12

type mapSlot[V any] struct {
	value V
	key   *Type
}

// Get returns the value of t.
func (m *Map[V]) Get(t *Type) (value V, ok bool) {
	if m.table != nil {
		slot := m.slot(t)
		return slot.value, slot.key != nil
	}
	for i, key := range m.keys[:m.count] {
		if key == t {
			return m.values[i], true
		}
	}
	return value, false
}

// Put sets the value of t, and reports whether it had none.
func (m *Map[V]) Put(t *Type, value V) bool {
	if m.table == nil {
		for i, key := range m.keys[:m.count] {
			if key == t {
				m.values[i] = value
				return false
			}
		}
		if m.count < smallMap {
			m.keys[m.count], m.values[m.count] = t, value
			m.count++
			return true
		}
	}
	if 2*m.count >= len(m.table) {
		m.grow()
	}
	slot := m.slot(t)
	added := slot.key == nil
	if added {
		m.count++
	}
	*slot = mapSlot[V]{value, t}
	return added
}

// Len returns the number of nodes in m.
func (m *Map[V]) Len() int { return m.count }

func (m *Map[V]) slot(t *Type) *mapSlot[V] {
	mask := uint32(len(m.table) - 1)
	for i := uint32(uint64(t.id) * 0x9e3779b97f4a7c15 >> 32); ; i++ {
		if slot := &m.table[i&mask]; slot.key == t || slot.key == nil {
			return slot
		}
	}
}

func (m *Map[V]) grow() {
	old := m.table
	m.table = make([]mapSlot[V], max(64, 4*len(old)))
	if old == nil {
		for i, key := range m.keys {
			*m.slot(key) = mapSlot[V]{m.values[i], key}
		}
	}
	for _, slot := range old {
		if slot.key != nil {
			*m.slot(slot.key) = slot
		}
	}
}

// Set is a set of nodes, by identity. The zero value is empty.
type Set struct{ members Map[struct{}] }

// Add puts t in the set, and reports whether it was new.
func (s *Set) Add(t *Type) bool { return s.members.Put(t, struct{}{}) }

// Has reports whether t is in the set.
func (s *Set) Has(t *Type) bool {
	_, ok := s.members.Get(t)
	return ok
}

// Len returns the number of nodes in the set.
func (s *Set) Len() int { return s.members.count }
