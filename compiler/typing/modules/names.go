package modules

import (
	"slices"

	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// component is the name of an item, within its namespace.
type component struct {
	kind types.Namespace
	name string
}

func componentOf(item types.Item) component { return component{item.Namespace(), item.Ident.Name} }

func (c component) names(item types.Item) bool {
	return item.Ident.Name == c.name && item.Namespace() == c.kind
}

func (c component) String() string {
	switch c.kind {
	case types.TypeNames:
		return "type " + c.name
	case types.ConstructorNames:
		return "extension constructor " + c.name
	}
	return c.kind.String() + " " + c.name
}

// definitionSize returns how many items, starting with item, one definition makes:
// a class also defines a class type, and a class type also a type.
func definitionSize(item types.Item) int {
	switch item.Namespace() {
	case types.ClassNames:
		return 3
	case types.ClassTypeNames:
		return 2
	}
	return 1
}

// without returns the items that are not to be dropped, with recursive groups still well begun.
func without(items []types.Item, drop func(types.Item) bool) []types.Item {
	kept := make([]types.Item, 0, len(items))
	start := types.RecNext
	for _, item := range items {
		if item.Rec == types.RecNext {
			item.Rec = start
		}
		if start = types.RecNext; drop(item) {
			start = item.Rec
		} else {
			kept = append(kept, item)
		}
	}
	return kept
}

// contents collects the items of a structure or signature, and applies the rules on names:
// values and included items may be shadowed, and anything else is defined only once.
type contents struct {
	items   []types.Item
	current map[component]binding
	// hiddenAt says where each hidden item that types could mention was opened or shadowed.
	hiddenAt  map[*types.Ident]source.Span
	anyHidden bool

	// subst holds the local substitutions of a signature, or is nil.
	subst *types.Subst
	// unpackable lists the module types that it replaces by something other than a name.
	unpackable []*types.Path
}

// binding is the definition that a name stands for: the items from start up to end.
type binding struct {
	start, end int32
	shadowable bool
}

// define adds the items of a definition.
func (b *contents) define(span source.Span, items ...types.Item) { b.add(span, items, false) }

// include adds the items of an include.
func (b *contents) include(span source.Span, items []types.Item) { b.add(span, items, true) }

// open adds items that are bound but not exported.
func (b *contents) open(span source.Span, items []types.Item) {
	for _, item := range items {
		b.items = append(b.items, item)
		b.hide(span, len(b.items)-1)
	}
}

func (b *contents) add(span source.Span, items []types.Item, included bool) {
	if b.current == nil {
		b.current = map[component]binding{}
	}
	next := len(b.items)
	b.items = append(b.items, items...)
	for next < len(b.items) {
		end := min(next+definitionSize(b.items[next]), len(b.items))
		for _, item := range b.items[next:end] {
			name := componentOf(item)
			if types.IsRowName(name.name) && !included {
				b.shadow(span, name)
			} else {
				b.claim(span, item, included)
			}
			b.current[name] = binding{int32(next), int32(end), included || name.kind == types.ValueNames || types.IsRowName(name.name)}
		}
		next = end
	}
}

// claim frees the name of item, or fails if it cannot be shadowed.
func (b *contents) claim(span source.Span, item types.Item, included bool) {
	name := componentOf(item)
	if old, taken := b.current[name]; taken && !old.shadowable {
		if !included {
			span = firstSpan(item.Decl.Common().Span, span)
		}
		diag.Failf(span, "The %s is defined twice in one module. Only a value can be redefined.", name)
	}
	b.shadow(span, name)
}

func (b *contents) shadow(span source.Span, name component) {
	old, taken := b.current[name]
	if !taken {
		return
	}
	for i := old.start; i < old.end; i++ {
		b.hide(span, int(i))
	}
	if name.kind == types.TypeNames {
		if row, private := b.current[component{types.TypeNames, name.name + types.RowSuffix}]; private && row.start < old.start {
			b.hide(span, int(row.start))
		}
	}
}

func (b *contents) hide(span source.Span, index int) {
	item := &b.items[index]
	if !item.Hidden && item.AppearsInPaths() {
		if b.hiddenAt == nil {
			b.hiddenAt = map[*types.Ident]source.Span{}
		}
		b.hiddenAt[item.Ident] = span
	}
	item.Hidden, b.anyHidden = true, true
}

// substitution returns the local substitutions so far.
func (b *contents) substitution(ctx *types.Context) *types.Subst {
	if b.subst == nil {
		return ctx.NewSubst()
	}
	return b.subst
}

// exported returns the items that are not hidden, rewritten so as not to mention
// what is. The environment e has all the items.
func (b *contents) exported(e *env.Env) []types.Item {
	if !b.anyHidden && b.subst == nil {
		return b.items
	}
	items := without(b.items, func(item types.Item) bool { return item.Hidden })
	for i, item := range items {
		if b.subst != nil {
			checkNotPacked(e, item.Decl.Common().Span, types.NewSignature(items[i:i+1]), b.unpackable)
			item = b.subst.Item(item)
		}
		items[i] = b.erased(e, item)
	}
	return items
}

// erased returns item without mention of the hidden items.
func (b *contents) erased(e *env.Env, item types.Item) types.Item {
	if len(b.hiddenAt) == 0 || !b.mentionsHidden(item) {
		return item
	}
	x := eraser{erases: b.isHidden}
	erased := x.item(e, item, wider)
	if x.stuck != nil {
		hidden := b.items[slices.IndexFunc(b.items, func(item types.Item) bool { return item.Ident == x.stuck })]
		diag.Fail(diag.Errorf(b.hiddenAt[x.stuck], "The %s is shadowed or only opened here, so it cannot appear in the signature.", componentOf(hidden)).
			WithNote(item.Decl.Common().Span, "The type of the %s needs it.", componentOf(item)))
	}
	return erased
}

func (b *contents) isHidden(id *types.Ident) bool {
	_, hidden := b.hiddenAt[id]
	return hidden
}

func (b *contents) mentionsHidden(item types.Item) (found bool) {
	eachPath(nil, types.NewSignature([]types.Item{item}), func(_ *env.Env, path *types.Path) {
		found = found || path.Find(b.isHidden) != nil
	})
	return found
}

// everything returns the exported items together with the hidden ones that they may mention.
func (b *contents) everything() []types.Item {
	return without(b.items, func(item types.Item) bool { return item.Hidden && !item.AppearsInPaths() })
}

// hidesModule reports whether an exported alias might have lost its target, and so need a field.
func (b *contents) hidesModule() bool {
	return b.anyHidden && slices.ContainsFunc(b.items, func(item types.Item) bool { return item.Hidden && item.Namespace() == types.ModuleNames })
}
