package passes

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/policy"
)

// Prune removes dead code, block parameters that only ever get one value, and blocks that do nothing. It takes a
// function that need not be tidy.
func Prune(f *ir.Func, context *Context) (learnt bool) {
	f.Tidy()
	var incoming edges
	if hasJoinParams(f) {
		incoming = findJumps(f)
		learnt = settleParams(f, incoming)
	}
	if context.Does(policy.DeadCode) {
		sweep(f, incoming)
	}
	if len(f.Blocks) > 1 && straighten(f) && context.Does(policy.DeadCode) {
		// A test has gone, and with it perhaps all that it needed.
		learnt = Prune(f, context) || learnt
	}
	return learnt
}

// edges lists, as linked lists of block IDs, the blocks that jump to each block. IDs are stored plus one.
type edges struct{ first, next []int32 }

func findJumps(f *ir.Func) edges {
	n := len(f.Blocks)
	storage := make([]int32, 2*n)
	e := edges{storage[:n], storage[n:]}
	for _, b := range f.Blocks {
		if b.Exit == ir.Jump {
			to := b.Succs[0].ID
			e.next[b.ID], e.first[to] = e.first[to], b.ID+1
		}
	}
	return e
}

// into calls visit with each block that jumps to b.
func (e edges) into(f *ir.Func, b *ir.Block, visit func(*ir.Block)) {
	for from := e.first[b.ID]; from != 0; from = e.next[from-1] {
		visit(f.Blocks[from-1])
	}
}

// settleParams replaces each parameter that has one possible value, and gives the others the finest kind that covers
// their values. It assumes the best of a loop until shown otherwise.
func settleParams(f *ir.Func, incoming edges) (learnt bool) {
	const unvisited ir.Var = -1
	value := make(substitution, len(f.Vars))
	kinds := make([]ir.Kind, len(f.Vars))
	for v := range kinds {
		kinds[v] = f.Vars[v].Kind
	}
	for _, b := range f.Blocks[1:] {
		for _, p := range b.Params {
			value[p] = unvisited
		}
	}
	loops, scope := f.HasLoop(), scope{f: f}
	for changed := true; changed; changed = changed && loops {
		changed = false
		for _, b := range f.Blocks[1:] {
			for i, p := range b.Params {
				only, kind, filled := unvisited, ir.Value, false
				incoming.into(f, b, func(from *ir.Block) {
					arg := from.Args[i]
					if value[arg] == unvisited || arg == p {
						return
					}
					argKind := kinds[arg]
					if value[arg] != ir.NoVar {
						arg = value[arg]
					}
					if only == unvisited {
						only, kind = arg, argKind
						return
					}
					switch kind = kind.Join(argKind); {
					case arg == only, only == ir.NoVar:
					case f.Vars[arg].Unread:
						filled = true
					case f.Vars[only].Unread:
						only, filled = arg, true
					default:
						only = ir.NoVar
					}
				})
				if value[p] == ir.NoVar || only == p || filled && only != ir.NoVar && !scope.reaches(only, b) {
					only = ir.NoVar
				}
				if f.Kind(p) != ir.Value {
					kind = f.Kind(p)
				}
				changed = changed || only != value[p] || kind != kinds[p]
				value[p], kinds[p] = only, kind
			}
		}
	}
	replaced := false
	for _, b := range f.Blocks[1:] {
		for _, p := range b.Params {
			f.Vars[p].Kind = kinds[p]
			replaced = replaced || value[p] != ir.NoVar
		}
	}
	if !replaced {
		return false
	}
	learnt = tellsSomething(f, value)
	dropParams(f, incoming, func(p ir.Var) bool { return value[p] != ir.NoVar })
	value.apply(f)
	return learnt
}

// scope works out, when first asked, where the variables of a function can be used.
type scope struct {
	f     *ir.Func
	graph *ir.Graph
	homes []int32
}

// reaches reports whether v has been defined whenever b is entered.
func (s *scope) reaches(v ir.Var, b *ir.Block) bool {
	if s.f.IsConst(v) {
		return true
	}
	if s.graph == nil {
		s.graph, s.homes = ir.NewGraph(s.f), s.f.Homes()
	}
	return s.homes[v] != b.ID && s.graph.Dominates(s.homes[v], b.ID)
}

// tellsSomething reports whether a substitution puts a constant or a visible allocation where it will be looked at.
func tellsSomething(f *ir.Func, s substitution) bool {
	fresh := make([]bool, len(f.Vars))
	for _, b := range f.Blocks {
		for i := range b.Instrs {
			if in := &b.Instrs[i]; in.Op.Allocates() {
				fresh[in.Dst] = true
			}
		}
		for in, v := range b.Operands() {
			if to := s[*v]; to != ir.NoVar && (in != nil || b.Exit != ir.Jump) && (fresh[to] || f.IsConst(to)) {
				return true
			}
		}
	}
	return false
}

func dropParams(f *ir.Func, incoming edges, drop func(ir.Var) bool) {
	for _, b := range f.Blocks[1:] {
		if !slices.ContainsFunc(b.Params, drop) {
			continue
		}
		incoming.into(f, b, func(from *ir.Block) {
			kept := from.Args[:0]
			for i, arg := range from.Args {
				if !drop(b.Params[i]) {
					kept = append(kept, arg)
				}
			}
			from.Args = kept[:len(kept):len(kept)]
		})
		b.Params = slices.DeleteFunc(b.Params, drop)
	}
}

// sweep removes the instructions and parameters that no effect depends on.
func sweep(f *ir.Func, incoming edges) {
	live := make([]bool, len(f.Vars))
	isLive := func(in *ir.Instr) bool {
		return in.HasEffect() || slices.Contains(live[in.Dst:in.Dst+ir.Var(in.Results)], true)
	}
	// Going backwards meets every use before its definition, but for the arguments on a loop's back edge.
	for again := true; again; {
		again = false
		for _, b := range slices.Backward(f.Blocks) {
			for i, v := range b.Args {
				live[v] = live[v] || b.Exit != ir.Jump || live[b.Succs[0].Params[i]]
			}
			for i := len(b.Instrs) - 1; i >= 0; i-- {
				if in := &b.Instrs[i]; isLive(in) {
					for _, v := range in.Args {
						live[v] = true
					}
				}
			}
		}
		for _, b := range f.Blocks {
			if b.Exit == ir.Jump && b.Succs[0].ID <= b.ID {
				for i, v := range b.Args {
					again = again || !live[v] && live[b.Succs[0].Params[i]]
				}
			}
		}
	}
	for _, b := range f.Blocks {
		kept := 0
		for i := range b.Instrs {
			if isLive(&b.Instrs[i]) {
				if kept != i {
					b.Instrs[kept] = b.Instrs[i]
				}
				kept++
			}
		}
		b.Instrs = b.Instrs[:kept:kept]
	}
	if incoming.first != nil {
		dropParams(f, incoming, func(p ir.Var) bool { return !live[p] })
	}
}
