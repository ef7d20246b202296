package types

import "slices"

// minGrowingRow is the size from which a row that gains tags keeps them in a log, and is not copied for each.
const minGrowingRow = 32

// tagLog lists the tags of a row in the order in which it gained them. Each state of the row sees a prefix.
type tagLog struct {
	cases  []Case
	byHash map[int32]int
	// sorted is the longest prefix that has been needed in order.
	sorted []Case
}

func newTagLog(sorted []Case) *tagLog {
	log := &tagLog{byHash: make(map[int32]int, len(sorted)), sorted: sorted}
	for _, c := range sorted {
		log.add(c)
	}
	return log
}

func (log *tagLog) add(c Case) {
	log.byHash[HashTag(c.Tag)] = len(log.cases)
	log.cases = append(log.cases, c)
}

// inOrder returns the first count cases, sorted.
func (log *tagLog) inOrder(count int) []Case {
	var known []Case
	if len(log.sorted) <= count {
		known = log.sorted
	}
	added := slices.Clone(log.cases[len(known):count])
	SortCases(added)
	log.sorted = mergeCases(known, added)
	return log.sorted
}

// loggedRow is one state of a row that has a log.
type loggedRow struct {
	*tagLog
	count int
}

// ownRow returns the row of a Variant without its extensions.
func (x *extra) ownRow() *Row {
	if x.logged != nil && x.row.Cases == nil {
		x.row.Cases = x.logged.inOrder(x.logged.count)
	}
	return x.row
}

// currentLog returns the log of a Variant, if that has exactly its tags.
func (t *Type) currentLog() *tagLog {
	if x := t.extra; x.logged != nil && x.logged.count == len(x.logged.cases) && x.row.More.link == nil {
		return x.logged.tagLog
	}
	return nil
}

// Tag is Row().Field(tag), without sorting a row that is growing.
func (t *Type) Tag(tag string) *RowField {
	log := t.currentLog()
	if log == nil {
		return t.Row().Field(tag)
	}
	if i, found := log.byHash[HashTag(tag)]; found && log.cases[i].Tag == tag {
		return log.cases[i].Field.Repr()
	}
	return AbsentField
}

// GrowRow unifies two open Variants in constant time if one is large and the other has just one tag, which is new to
// it. It reports whether it could. They must be at the same level.
func (c *Context) GrowRow(large, small *Type) bool {
	if small.extra.logged != nil || len(small.extra.row.Cases) != 1 {
		return false
	}
	row, log := large.extra.row, large.currentLog()
	if log == nil {
		if row = large.Row(); len(row.Cases) < minGrowingRow {
			return false
		}
	}
	addition := small.Row()
	if len(addition.Cases) != 1 || !row.isFreeAt(large.Level) || !addition.isFreeAt(large.Level) {
		return false
	}
	if log == nil {
		if row.Mention(addition.Cases[0].Tag) != nil {
			return false
		}
		log = newTagLog(row.Cases)
	}
	if _, taken := log.byHash[HashTag(addition.Cases[0].Tag)]; taken {
		return false
	}
	log.add(addition.Cases[0])

	b := c.At(large.Level)
	joint := b.NewRowReplacement(&Row{More: b.NewVar()})
	joint.extra.logged = &loggedRow{log, len(log.cases)}
	c.Link(row.More, joint)
	c.Link(addition.More, joint)
	for _, t := range [...]*Type{large, small} {
		if c.rewrite(t) {
			t.extra = joint.extra
		}
	}
	return true
}

// isFreeAt reports whether r can take any tag of the given level with nothing to check or to rename.
func (r *Row) isFreeAt(level Level) bool {
	return !r.Closed && r.Fixed == NotFixed && r.Name == nil && r.More.Kind == Var && r.More.Level == level && r.More.Scope == LowestLevel
}
