package matching

import (
	"slices"

	"caravan/compiler/lower/emit"
	"caravan/compiler/typed"
)

// hand is the rows dealt to an outcome so far, as a list from the last. Outcomes with the same rows share one hand,
// and so one copy of their code.
type hand struct {
	row      *row // nil in the empty hand
	previous *hand
	longer   *hand // the hand last made from this one
	label    emit.Label
}

// closed reports whether later rows cannot be reached.
func (h *hand) closed() bool { return h.row != nil && h.row.final() }

func (h *hand) with(r *row) *hand {
	if h.closed() || h.row == r {
		return h
	}
	if h.longer == nil || h.longer.row != r {
		h.longer = &hand{row: r, previous: h}
	}
	return h.longer
}

func (h *hand) rows() []*row {
	var rows []*row
	for ; h.row != nil; h = h.previous {
		rows = append(rows, h.row)
	}
	slices.Reverse(rows)
	return rows
}

type outcome struct {
	head head
	hand *hand
}

// outcomes holds the rows that remain after each outcome of a test.
type outcomes struct {
	test   *test
	listed []outcome
	// others is for the values that have none of the listed heads, and othersWeight is the cost of a copy of it.
	others       *hand
	othersWeight int

	places map[head]int
	open   []int // the listed outcomes that may still take rows
}

// find returns the place of a head among the listed outcomes, or -1.
func (o *outcomes) find(h head) int {
	if o.places == nil {
		return slices.IndexFunc(o.listed, func(listed outcome) bool { return listed.head == h })
	}
	if place, ok := o.places[h]; ok {
		return place
	}
	return -1
}

// handOf returns where the hand of a head is kept, listing the head if it is new.
func (o *outcomes) handOf(h head) **hand {
	place := o.find(h)
	if place < 0 {
		place = len(o.listed)
		o.listed, o.open = append(o.listed, outcome{h, o.others}), append(o.open, place)
		if o.places == nil && place == smallSet {
			o.places = map[head]int{}
		}
		for i := len(o.places); o.places != nil && i <= place; i++ {
			o.places[o.listed[i].head] = i
		}
	}
	return &o.listed[place].hand
}

// deal sorts rows by the outcomes of the first one's first test. It returns as rest those that must wait for backtracking.
func (m *matcher) deal(rows []*row) (o *outcomes, rest []*row) {
	o = &outcomes{test: rows[0].tests, others: &hand{}}
	for i, r := range rows {
		t := r.tests
		for t != nil && (t.at != o.test.at || !o.test.decides(t)) {
			t = t.next
		}
		switch {
		case t == nil:
			if !m.dealToAll(o, r) {
				return o, rows[i:]
			}
			if r.final() {
				return o, nil
			}
		case isSet(t.pattern):
			after := m.finish(nil, r.replace(t, func(*draft) {}))[0]
			// Outcomes that share this row now may be told apart by later ones, and each then has a copy.
			affordable := m.afford(after.tests.weight() + o.othersWeight)
			if !affordable && i > 0 {
				return o, rows[i:]
			}
			eachAlternative(t.pattern, func(choice typed.Pattern) {
				h := o.handOf(headOf(choice))
				*h = (*h).with(after)
			})
			if !affordable {
				return o, rows[1:]
			}
		case !m.dealToOne(o, r, t):
			return o, rows[i:]
		}
	}
	return o, nil
}

func isSet(pattern typed.Pattern) bool {
	_, ok := pattern.(*typed.OrPattern)
	return ok
}

// dealToOne gives r to the outcome that its test t asks for, if the budget allows.
func (m *matcher) dealToOne(o *outcomes, r *row, t *test) bool {
	head := headOf(t.pattern)
	if o.othersWeight > 0 && o.find(head) < 0 && !m.afford(o.othersWeight) {
		return false
	}
	if h := o.handOf(head); !(*h).closed() {
		var buffer [1]*row
		for _, after := range m.finish(buffer[:0], r.replace(t, func(d *draft) { d.requireArguments(t.pattern, t.at) })) {
			*h = (*h).with(after)
		}
	}
	return true
}

// dealToAll gives every outcome a row that the test does not decide, if the budget allows.
func (m *matcher) dealToAll(o *outcomes, r *row) bool {
	if r.clause.Guard != nil || o.test.family == extensions && !r.final() {
		return false
	}
	o.open = slices.DeleteFunc(o.open, func(place int) bool { return o.listed[place].hand.closed() })
	weight := r.tests.weight()
	if !m.afford(weight*len(o.open) + min(weight, 1)) {
		return false
	}
	for _, place := range o.open {
		o.listed[place].hand = o.listed[place].hand.with(r)
	}
	o.others, o.othersWeight = o.others.with(r), o.othersWeight+weight
	return true
}
