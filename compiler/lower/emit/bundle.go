package emit

import "caravan/compiler/ir"

// A closure holds whatever the functions inside it use, so a nest of n closures can copy n values n times. Deep in a
// nest, the values that come from far outside travel together in a block, and such blocks in blocks of their own.
const (
	// firstBundleDepth is the nesting of functions from which values are bundled.
	firstBundleDepth = 24
	// bundleStride is the distance between the functions that receive bundles of values.
	// For bundles of bundles it is multiplied by itself.
	bundleStride = 8
)

// bundle is a block that is made along with a closure, for the functions inside that.
type bundle struct {
	refSet
	stride int
	ref    Ref
}

// refSet numbers values in the order in which they are first needed.
type refSet struct {
	refs   []Ref
	places map[Ref]int
}

func (s *refSet) place(r Ref) int {
	place, ok := s.places[r]
	if !ok {
		if s.places == nil {
			s.places = map[Ref]int{}
		}
		place = len(s.refs)
		s.places[r], s.refs = place, append(s.refs, r)
	}
	return place
}

// values returns the members as f reaches them.
func (s *refSet) values(f *Function) []ir.Var {
	values := make([]ir.Var, len(s.refs))
	for i, r := range s.refs {
		values[i] = f.Use(r)
	}
	return values
}

// bundleFor returns the bundle through which f is to reach r, or nil if it is to capture r itself.
func (f *Function) bundleFor(r Ref) *bundle {
	if f.depth < firstBundleDepth || f.Reach != nil {
		return nil
	}
	stride := bundleStride
	if r.bundle != nil {
		stride *= r.bundle.stride
	}
	// A function with a Reach must see each value that passes through it.
	depth := max(firstBundleDepth, r.owner.depth+stride, f.lastReach+1)
	if depth = (depth + stride - 1) / stride * stride; depth > f.depth {
		return nil
	}
	for f.depth > depth {
		f = f.outerStation
	}
	g := f.group
	if g.bundles[stride] == nil {
		if g.bundles == nil {
			g.bundles = map[int]*bundle{}
		}
		b := &bundle{stride: stride}
		b.ref, g.bundles[stride] = Ref{owner: g.parent, bundle: b}, b
	}
	return g.bundles[stride]
}

// nestIn records that f is defined inside parent.
func (f *Function) nestIn(parent *Function) {
	f.depth, f.outerStation, f.lastReach = parent.depth+1, parent.outerStation, parent.lastReach
	if parent.depth%bundleStride == 0 {
		f.outerStation = parent
	}
	if parent.Reach != nil {
		f.lastReach = parent.depth
	}
}
