package passes

import (
	"cmp"
	"slices"

	"caravan/compiler/ir"
)

// renaming gives the twins of some variables.
type renaming map[ir.Var]ir.Var

// of returns a copy of vars with the twins in place.
func (r renaming) of(vars []ir.Var) []ir.Var {
	vars = slices.Clone(vars)
	for i, v := range vars {
		if twin, ok := r[v]; ok {
			vars[i] = twin
		}
	}
	return vars
}

// copied says that original, defined in home, has the value of twin at the end of block.
type copied struct {
	original, twin ir.Var
	home, block    *ir.Block
}

// repairCopies makes each use of a copied variable see whichever definition reaches it.
func repairCopies(f *ir.Func, copies []copied) {
	// A twin can itself be a copied variable, but an earlier one, so the variables are taken in program order.
	slices.SortStableFunc(copies, func(a, b copied) int {
		return cmp.Or(cmp.Compare(a.home.ID, b.home.ID), cmp.Compare(a.original, b.original))
	})
	m := newMerger(f)
	type uses struct {
		home   *ir.Block
		blocks []*ir.Block
		twins  []*copied
	}
	users := make([]*uses, len(f.Vars))
	for _, c := range copies {
		users[c.original] = &uses{home: c.home}
	}
	for _, b := range f.Blocks {
		for _, v := range b.Operands() {
			if u := users[*v]; u != nil && u.home != b && (len(u.blocks) == 0 || u.blocks[len(u.blocks)-1] != b) {
				u.blocks = append(u.blocks, b)
			}
		}
	}
	for i := range copies {
		if c := &copies[i]; users[c.twin] != nil && users[c.twin].home != c.block && c.block.ID >= 0 {
			users[c.twin].twins = append(users[c.twin].twins, c)
		}
	}
	for rest := copies; len(rest) > 0; {
		original := rest[0].original
		u := users[original]
		if m.begin(f.Kind(original)); u.home.ID >= 0 {
			m.assign(u.home, original)
		}
		for ; len(rest) > 0 && rest[0].original == original; rest = rest[1:] {
			if rest[0].block.ID >= 0 {
				m.assign(rest[0].block, rest[0].twin)
			}
		}
		for _, c := range u.twins {
			c.twin = m.entering(c.block)
		}
		for _, b := range u.blocks {
			value := m.entering(b)
			for _, v := range b.Operands() {
				if *v == original {
					*v = value
				}
			}
		}
	}
}
