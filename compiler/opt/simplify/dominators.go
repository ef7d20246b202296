package simplify

// dominators is the dominator tree of the blocks built so far, with a quick test against the current one.
type dominators struct {
	nodes []treeNode // by block ID
	// path has the current block's dominators, by depth. Beyond them it keeps those of earlier blocks, so that coming
	// back from a short excursion costs no more than the excursion.
	path  []int32
	depth int32
	// gaps has, shallowest last, the depths at which path may not hold the parent of the next entry.
	gaps []int32
}

type treeNode struct{ parent, depth int32 }

// restarted returns a tree of only the entry block, in d's storage.
func (d *dominators) restarted() dominators {
	return dominators{nodes: append(d.nodes[:0], treeNode{}), path: append(d.path[:0], 0), gaps: d.gaps[:0]}
}

// add notes the dominator of the next block.
func (d *dominators) add(parent int32) {
	d.nodes = append(d.nodes, treeNode{parent, d.nodes[parent].depth + 1})
}

// dominates reports whether a block dominates the current one.
func (d *dominators) dominates(block int32) bool {
	depth := d.nodes[block].depth
	return depth <= d.depth && d.path[depth] == block
}

// common returns the deepest block that dominates both block and the current one.
func (d *dominators) common(block int32) int32 {
	for !d.dominates(block) {
		block = d.nodes[block].parent
	}
	return block
}

// moveTo makes a block the current one.
func (d *dominators) moveTo(block int32) {
	d.depth = d.nodes[block].depth
	for int32(len(d.path)) <= d.depth {
		d.path = append(d.path, -1)
	}
	kept := len(d.gaps)
	for kept > 0 && d.gaps[kept-1] <= d.depth {
		kept--
	}
	d.mend(block)
	for _, gap := range d.gaps[kept:] {
		if gap < d.depth {
			d.mend(d.nodes[d.path[gap+1]].parent)
		}
	}
	d.gaps = append(d.gaps[:kept], d.depth)
}

// mend puts a block and its dominators on the path, as far as they are missing.
func (d *dominators) mend(block int32) {
	for d.path[d.nodes[block].depth] != block {
		d.path[d.nodes[block].depth], block = block, d.nodes[block].parent
	}
}
