package coverage

import (
	"slices"

	"caravan/compiler/typed"
	"caravan/compiler/types"
)

// A cell starts an immutable list of patterns, so that rows share their tails. The empty list is nil.
type cell struct {
	pattern    *pattern
	next       *cell
	refutable  bool // some pattern from here on is not a wildcard
	hasVariant bool // from here on
	length     int32
}

func cons(p *pattern, next *cell) *cell {
	c := &cell{pattern: p, next: next, refutable: p.kind != anyKind, hasVariant: p.hasVariant, length: 1}
	if next != nil {
		c.length += next.length
		c.refutable = c.refutable || next.refutable
		c.hasVariant = c.hasVariant || next.hasVariant
	}
	return c
}

func prepend(patterns []*pattern, list *cell) *cell {
	for _, p := range slices.Backward(patterns) {
		list = cons(p, list)
	}
	return list
}

// A row is what remains to be tested of one case.
type row struct {
	cells *cell
	// choices lists the alternatives of or-patterns taken so far.
	choices *cell
	// source is the case's whole pattern, when looking for unused cases.
	source  *pattern
	guarded bool
	// settled says that whether the row is used is decided in another branch.
	settled bool
}

func (r row) matchesAll() bool { return r.cells == nil || !r.cells.refutable }

func (r row) handlesAll() bool { return !r.guarded && r.matchesAll() }

// A column is a matrix with its rows grouped by the head of their first pattern.
type column struct {
	rows   []row // with or-patterns expanded in the first cell
	groups []group
	wild   []int32 // the rows that start with a wildcard
	index  map[head]int
}

type group struct {
	first *pattern
	rows  []int32
}

// Up to this many groups, searching is quicker than hashing.
const smallColumn = 8

func split(rows []row) *column {
	c := &column{rows: make([]row, 0, len(rows))}
	for _, r := range rows {
		c.add(r, r.cells.pattern)
	}
	return c
}

// add adds r, taking p as its first pattern.
func (c *column) add(r row, p *pattern) {
	if p.kind == orKind {
		for _, alternative := range p.args {
			chosen := r
			chosen.choices = cons(alternative, r.choices)
			c.add(chosen, alternative)
		}
		return
	}
	if p != r.cells.pattern {
		r.cells = cons(p, r.cells.next)
	}
	number := int32(len(c.rows))
	c.rows = append(c.rows, r)
	if p.kind == anyKind {
		c.wild = append(c.wild, number)
	} else if g := c.find(p.head); g != nil {
		g.rows = append(g.rows, number)
	} else {
		c.addGroup(group{p, []int32{number}})
	}
}

func (c *column) addGroup(g group) {
	c.groups = append(c.groups, g)
	if len(c.groups) <= smallColumn {
		return
	}
	if c.index == nil {
		c.index = map[head]int{}
	}
	for i := len(c.index); i < len(c.groups); i++ {
		c.index[c.groups[i].first.head] = i
	}
}

func (c *column) find(h head) *group {
	if c.index != nil {
		if i, ok := c.index[h]; ok {
			return &c.groups[i]
		}
		return nil
	}
	for i := range c.groups {
		if c.groups[i].first.head == h {
			return &c.groups[i]
		}
	}
	return nil
}

// specialise returns the rows for a value with g's head, with the arguments in place of the first
// column. If ownOnly, the wildcard rows are settled, and those after the last of g's own are left out.
func (c *column) specialise(g *group, ownOnly bool) []row {
	rows := make([]row, 0, len(g.rows)+1)
	for own, wild := g.rows, c.wild; len(own) > 0 || len(wild) > 0 && !ownOnly; {
		var r row
		if len(own) > 0 && (len(wild) == 0 || own[0] < wild[0]) {
			r, own = c.rows[own[0]], own[1:]
			r.cells = prepend(r.cells.pattern.args, r.cells.next)
		} else {
			r, wild = c.rows[wild[0]], wild[1:]
			r.cells = prependWildcards(g.first.arity, r.cells.next)
			r.settled = r.settled || ownOnly
		}
		rows = append(rows, r)
	}
	return rows
}

func prependWildcards(n int32, list *cell) *cell {
	for range n {
		list = cons(wildcard, list)
	}
	return list
}

// wildcardsLike returns as many wildcards as list has cells.
func wildcardsLike(list *cell) (result *cell) {
	for ; list != nil; list = list.next {
		result = cons(wildcard, result)
	}
	return result
}

// others returns the rows for a value whose head is in no group, without the first column.
func (c *column) others() []row {
	rows := make([]row, len(c.wild))
	for i, number := range c.wild {
		rows[i] = c.rows[number]
		rows[i].cells = rows[i].cells.next
	}
	return rows
}

// possibleGroups returns the groups other than those of tags that their type rules out.
func (c *column) possibleGroups() []group {
	if len(c.groups) == 0 || c.groups[0].first.variantType == nil {
		return c.groups
	}
	row := c.groups[0].first.variantType.Row()
	return slices.DeleteFunc(slices.Clone(c.groups), func(g group) bool {
		return g.first.kind == variantKind && row.Closed && row.Field(g.first.text).Kind == types.Absent
	})
}

// isCoherent reports whether the heads could belong to one type. With GADTs they may not, in a branch
// that no value reaches.
func (c *column) isCoherent() bool {
	for _, g := range c.groups {
		p, q := c.groups[0].first, g.first
		if p.kind != q.kind || p.constant.Kind != q.constant.Kind {
			return false
		}
		switch p.kind {
		case constructorKind:
			if p.constructor.Constants != q.constructor.Constants || p.constructor.Blocks != q.constructor.Blocks {
				return false
			}
		case tupleKind, recordKind:
			if p.arity != q.arity {
				return false
			}
		}
	}
	return true
}

// isComplete reports whether every value has the head of some group. If closing, it assumes that
// polymorphic variants will be narrowed to the tags that patterns mention.
func (c *column) isComplete(closing bool) bool {
	if len(c.groups) == 0 {
		return false
	}
	switch first := c.groups[0].first; first.kind {
	case constructorKind:
		return len(c.groups) == len(first.constructor.All)
	case constantKind:
		return first.constant.Kind == typed.CharConstant && len(c.groups) == 256
	case arrayKind:
		return false
	case variantKind:
		if first.variantType == nil {
			return false
		}
		row := first.variantType.Row()
		closing = closing && row.Fixedness() == types.NotFixed
		return (closing || row.Closed) && len(c.missingTags(row, closing)) == 0
	}
	return true
}

// missingTags returns a pattern for each tag of row that heads no group.
func (c *column) missingTags(row *types.Row, closing bool) []*pattern {
	var missing []*pattern
	for _, tag := range row.Cases {
		field := tag.Field.Repr()
		if field.Kind == types.Absent || closing && field.Kind == types.Either && !field.Matched {
			continue
		}
		if c.find(head{kind: variantKind, text: tag.Tag}) != nil || c.find(head{kind: variantKind, text: tag.Tag, arity: 1}) != nil {
			continue
		}
		var args []*pattern
		if field.Arg != nil || field.Kind == types.Either && !field.Constant {
			args = wildcards(1)
		}
		missing = append(missing, variantPattern(tag.Tag, args))
	}
	return missing
}
