package matching

import (
	"caravan/compiler/ir"
	"caravan/compiler/lower/prims"
	"caravan/compiler/lower/repr"
)

// part is the subject or something inside it. It is read when a test or a variable first needs it.
type part struct {
	parent *part
	access
	// unstable says that the way to the part goes through something mutable.
	unstable bool
	// value is NoVar unless the part has been read on the way to the current block.
	value ir.Var
	// children are by index; those at one index that are read in different ways are chained by sibling.
	children []*part
	sibling  *part
}

// access is the way from a part's parent to the part.
type access struct {
	by       accessKind
	mutable  bool
	elements prims.Elements
	index    int
}

type accessKind uint8

const (
	byField accessKind = iota
	byFloatField
	byElement
	byForcing
	asTuple // no parent: the children are known, and the tuple of them is not yet built
)

func (p *part) child(way access) *part {
	if missing := way.index + 1 - len(p.children); missing > 0 {
		p.children = append(p.children, make([]*part, max(missing, 2))...)
	}
	for child := p.children[way.index]; child != nil; child = child.sibling {
		if child.access == way {
			return child
		}
	}
	child := &part{parent: p, access: way, unstable: p.unstable || way.mutable, sibling: p.children[way.index]}
	p.children[way.index] = child
	return child
}

func (m *matcher) loadBound(b *binding) ir.Var {
	if b.at.value != ir.NoVar {
		return b.at.value
	}
	return m.load(b.at, repr.Of(b.pattern).Kind())
}

// load returns the value of p, which is known to have the given kind.
func (m *matcher) load(p *part, kind ir.Kind) ir.Var {
	if p.value == ir.NoVar {
		p.value = m.read(p, kind)
		m.loaded = append(m.loaded, p)
	}
	return p.value
}

func (m *matcher) read(p *part, kind ir.Kind) ir.Var {
	f := m.f
	if p.by == asTuple {
		var fields []ir.Var
		for _, child := range p.children {
			if child != nil {
				fields = append(fields, child.value)
			}
		}
		return f.Tuple(fields...)
	}
	parent, field := m.load(p.parent, ir.Value), f.Field
	if p.mutable {
		field = f.MutableField
	}
	switch p.by {
	case byFloatField:
		return f.Box(ir.BoxedFloat, field(parent, p.index, ir.Float))
	case byElement:
		return p.elements.Get(f, parent, f.Int(int64(p.index)))
	case byForcing:
		return prims.Force(f, m.host, parent, kind)
	}
	return field(parent, p.index, kind)
}

// forget undoes the reads since there were mark of them.
func (m *matcher) forget(mark int) {
	for _, p := range m.loaded[mark:] {
		p.value = ir.NoVar
	}
	m.loaded = m.loaded[:mark]
}
