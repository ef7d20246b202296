package iface

import (
	"maps"
	"slices"

	"caravan/compiler/types"
	"caravan/compiler/wire"
)

// Encode returns the bytes of a unit's signature, and what it mentions in other units, sorted.
func Encode(unit *types.Unit) (data []byte, mentions []Mention) {
	data, mentions = new(encoder).unit(unit)
	return data, slices.DeleteFunc(mentions, func(m Mention) bool { return m.Unit == unit.Name })
}

// EncodeMember is Encode for some top-level items of the named unit. They refer to its other items as another unit
// would, so decoded members can be put together in any selection.
func EncodeMember(unit string, items []types.Item) (data []byte, mentions []Mention) {
	w := &encoder{owner: types.Global(unit).Path()}
	return w.unit(&types.Unit{Name: unit + "." + items[0].Ident.Name, Signature: types.NewSignature(items)})
}

func (w *encoder) unit(unit *types.Unit) ([]byte, []Mention) {
	w.binders, w.mentions = map[*types.Ident]place{}, map[Mention]bool{}
	w.String(unit.Name)
	w.Bool(unit.Namespace)
	w.alerts(unit.Alerts)
	w.items(unit.Signature.Items())
	return w.Finish(Format), slices.SortedFunc(maps.Keys(w.mentions), Mention.Compare)
}

type encoder struct {
	wire.Writer
	binders map[*types.Ident]place
	// owner, if not nil, is the unit that binds the identifiers which are not among the binders.
	owner *types.Path
	// depth counts the enclosing signatures and functors.
	depth    int
	mentions map[Mention]bool
	// numbers holds the nodes of the present item that can be referred back to.
	numbers   types.Map[int]
	variants  types.Map[int]
	numbering int
}

// place is the position of a binder.
type place struct{ depth, index int }

func writeList[T any](w *encoder, list []T, write func(T)) {
	w.Uint(len(list))
	for _, element := range list {
		write(element)
	}
}

func (w *encoder) alerts(alerts []types.Alert) {
	writeList(w, alerts, func(alert types.Alert) {
		w.String(alert.Kind)
		w.String(alert.Message)
	})
}

func (w *encoder) path(p *types.Path) { w.prefix(p, "", false) }

// prefix writes a path that the component next follows, if that is not empty.
func (w *encoder) prefix(p *types.Path, next string, aliased bool) {
	switch {
	case p.Kind == types.ApplyPath:
		w.Uint(applyPath)
		w.prefix(p.Parent, "", true)
		w.prefix(p.Arg, "", true)
	case p.Kind != types.IdentPath:
		w.Uint(dotPath)
		w.prefix(p.Parent, p.Name, aliased)
		w.String(p.Name)
	case p.Ident.Kind == types.GlobalIdent:
		w.Uint(globalPath)
		w.String(p.Name)
		if aliased {
			next = ""
		}
		w.mentions[Mention{p.Name, next}] = true
	case p.Ident.Kind == types.PredefIdent:
		w.Uint(predefinedPath)
		w.String(p.Name)
	default:
		at, bound := w.binders[p.Ident]
		if !bound && w.owner != nil {
			w.prefix(w.owner.Dot(p.Name), next, aliased)
			return
		}
		if !bound || at.depth > w.depth {
			panic("iface: the signature mentions " + p.Name + ", which it does not bind")
		}
		w.Uint(localPath)
		w.Uint(w.depth - at.depth)
		w.Uint(at.index)
	}
}

func (w *encoder) items(items []types.Item) {
	w.depth++
	w.Uint(len(items))
	for i, item := range items {
		w.String(item.Ident.Name)
		w.binders[item.Ident] = place{w.depth, i}
	}
	for _, item := range items {
		w.Uint(int(item.Rec))
		w.Bool(item.Hidden)
		w.Bool(item.Absent)
		w.numbers, w.variants, w.numbering = types.Map[int]{}, types.Map[int]{}, 0
		w.decl(item.Decl)
		w.alerts(item.Decl.Common().Alerts)
	}
	w.depth--
}

func (w *encoder) decl(decl types.Decl) {
	switch decl := decl.(type) {
	case *types.Value:
		w.Uint(valueItem)
		w.typ(decl.Type)
		if w.Bool(decl.Kind == types.PrimitiveValue); decl.Kind == types.PrimitiveValue {
			w.primitive(decl.Primitive)
		} else {
			w.Uint(int(decl.Operation))
		}
	case *types.TypeDecl:
		w.Uint(typeItem)
		w.typeDecl(decl)
	case *types.Extension:
		w.Uint(extensionItem)
		w.path(decl.TypePath)
		w.types(decl.TypeParams)
		w.Bool(decl.Private)
		w.constructor(&decl.ConstructorDecl)
	case *types.ModuleDecl:
		w.Uint(moduleItem)
		w.moduleType(decl.Type)
	case *types.ModuleTypeDecl:
		w.Uint(moduleTypeItem)
		w.moduleType(decl.Type)
	case *types.ClassDecl:
		w.Uint(classItem)
		w.parameters(decl.Params, decl.Variance)
		w.classType(decl.Type)
		w.path(decl.Path)
		w.optionalType(decl.New)
	case *types.ClassTypeDecl:
		w.Uint(classTypeItem)
		w.parameters(decl.Params, decl.Variance)
		w.classType(decl.Type)
		w.path(decl.Path)
		w.typeDecl(decl.Open)
	}
}

func (w *encoder) primitive(p *types.Primitive) {
	w.String(p.Name)
	w.String(p.NativeName)
	w.Bool(p.NoAlloc)
	w.Uint(p.Arity)
	for i := range p.Arity {
		w.Uint(int(p.Params[i]))
	}
	w.Uint(int(p.Result))
}

func (w *encoder) parameters(params []*types.Type, variances []types.Variance) {
	w.types(params)
	for i := range params {
		w.Uint(int(variances[i]))
	}
}

func (w *encoder) typeDecl(d *types.TypeDecl) {
	w.parameters(d.Params, d.Variance)
	w.Bool(d.Separability != nil)
	for _, separability := range d.Separability {
		w.Uint(int(separability))
	}
	w.optionalType(d.Manifest)
	w.Bool(d.Private)
	w.Bool(d.UnboxedByDefault)
	w.Uint(int(d.Immediacy))
	switch w.Uint(int(d.Kind)); d.Kind {
	case types.VariantType:
		w.Bool(d.Unboxed)
		writeList(w, d.Constructors, w.constructor)
	case types.RecordType:
		w.Uint(int(d.Layout.Kind))
		writeList(w, d.Labels, w.label)
	}
}

func (w *encoder) constructor(c *types.ConstructorDecl) {
	w.String(c.Name)
	w.alerts(c.Alerts)
	w.types(c.Args)
	writeList(w, c.Record, w.label)
	w.optionalType(c.Result)
}

func (w *encoder) label(label *types.LabelDecl) {
	w.String(label.Name)
	w.alerts(label.Alerts)
	w.Bool(label.Mutable)
	w.typ(label.Type)
}

func (w *encoder) moduleType(m types.ModuleType) {
	switch m := m.(type) {
	case nil:
		w.Uint(noModuleType)
	case *types.NamedModuleType:
		w.Uint(namedModuleType)
		w.path(m.Path)
	case *types.Alias:
		w.Uint(aliasModuleType)
		w.prefix(m.Path, "", true)
	case *types.Signature:
		w.Uint(signatureModuleType)
		w.Section(func() { w.items(m.Items()) })
	case *types.Functor:
		w.Uint(functorModuleType)
		w.moduleType(m.ParamType)
		w.depth++
		if w.Bool(m.Param != nil); m.Param != nil {
			w.String(m.Param.Name)
			w.binders[m.Param] = place{w.depth, 0}
		}
		w.moduleType(m.Result)
		w.depth--
	}
}

func (w *encoder) classType(class types.ClassType) {
	switch class := class.(type) {
	case *types.ClassArrow:
		w.Uint(arrowClassType)
		w.argLabel(class.Label)
		w.typ(class.Param)
		w.classType(class.Result)
	case *types.ClassConstr:
		w.Uint(namedClassType)
		w.path(class.Path)
		w.types(class.Args)
		w.classType(class.Body)
	case *types.ClassSignature:
		w.Uint(signatureClassType)
		w.typ(class.Self)
		w.typ(class.SelfRow.ObjectRow())
		writeList(w, class.VarNames(), func(name string) {
			v := class.Vars[name]
			w.member(name, v.Mutable, v.Virtual, v.Type)
		})
		writeList(w, class.MethodNames(), func(name string) {
			m := class.Methods[name]
			w.member(name, m.Private != nil, m.Virtual, m.Type)
		})
	}
}

func (w *encoder) member(name string, mutableOrPrivate, virtual bool, t *types.Type) {
	w.String(name)
	w.Bool(mutableOrPrivate)
	w.Bool(virtual)
	w.typ(t)
}
