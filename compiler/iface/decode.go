package iface

import (
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/types"
	"caravan/compiler/wire"
)

// Decode reads a .cvi file. The result is immutable, and may be used by several goroutines at once.
func Decode(data []byte) (*types.Unit, error) {
	reader, err := wire.Open(Format, data)
	if err != nil {
		return nil, err
	}
	unit := &types.Unit{Name: reader.String(), Namespace: reader.Bool()}
	r := newDecoder(reader, unit.Name, types.HashName(unit.Name), nil)
	unit.Alerts = r.alerts()
	unit.Signature = types.NewSignature(r.items())
	if err := r.Err(); err != nil {
		return nil, err
	}
	return unit, nil
}

// maxDepth bounds the recursion that a damaged file can cause.
const maxDepth = 1_000_000

// decoder reads one signature, apart from those nested in it.
type decoder struct {
	wire.Reader
	build types.Builder
	unit  string
	// seed makes the stamps and node numbers of different signatures differ, for the sake of hashing.
	seed    uint32
	scope   *scope
	paths   map[pathKey]*types.Path
	numbers []numberedNode
	// depth counts what encloses the present place, and rows the objects and variants among that.
	depth, rows int
}

// scope holds the binders of one signature or functor.
type scope struct {
	idents []*types.Ident
	outer  *scope
}

type pathKey struct {
	form   int
	parent *types.Path
	name   string
}

func newDecoder(reader wire.Reader, unit string, seed uint32, outer *scope) *decoder {
	return &decoder{Reader: reader, build: types.SharedBuilder(seed), unit: unit, seed: seed, scope: outer, paths: map[pathKey]*types.Path{}}
}

func readList[T any](r *decoder, read func() T) []T {
	n := r.Count()
	if n == 0 {
		return nil
	}
	// Nested lists each claim to fill the rest of the file when it is damaged, so the room grows as it is used.
	list := make([]T, 0, min(n, 64))
	for ; n > 0 && r.Err() == nil; n-- {
		list = append(list, read())
	}
	return list
}

// descend guards a recursive read, which ascend must follow.
func (r *decoder) descend() {
	if r.depth++; r.depth > maxDepth {
		r.Fail()
	}
}

func (r *decoder) ascend() { r.depth-- }

func (r *decoder) check(valid bool) {
	if !valid {
		r.Fail()
	}
}

func (r *decoder) nextSeed() uint32 {
	r.seed = r.seed*1664525 + 1013904223
	return r.seed
}

func (r *decoder) ident() *types.Ident {
	return types.MakeIdent(types.LocalIdent, r.String(), -int32(r.nextSeed()>>8), types.LowestLevel)
}

func (r *decoder) alerts() []types.Alert {
	return readList(r, func() types.Alert { return types.Alert{Kind: r.String(), Message: r.String()} })
}

func (r *decoder) path() *types.Path {
	r.descend()
	defer r.ascend()
	key := pathKey{form: r.Index(pathForms)}
	switch key.form {
	case localPath:
		return r.localPath()
	case applyPath:
		return r.path().Apply(r.path())
	case dotPath:
		key.parent = r.path()
	}
	key.name = r.String()
	p := r.paths[key]
	if p != nil {
		return p
	}
	switch key.form {
	case dotPath:
		p = key.parent.Dot(key.name)
	case globalPath:
		p = types.Global(key.name).Path()
	default:
		id := types.PredefinedIdent(key.name)
		if r.check(id != nil); id == nil {
			return types.UnitPath
		}
		p = id.Path()
	}
	r.paths[key] = p
	return p
}

func (r *decoder) localPath() *types.Path {
	binders := r.scope
	for out := r.Uint(); out > 0 && binders != nil; out-- {
		binders = binders.outer
	}
	if index := r.Uint(); binders != nil && index < len(binders.idents) {
		return binders.idents[index].Path()
	}
	r.Fail()
	return types.UnitPath
}

func (r *decoder) items() []types.Item {
	r.scope = &scope{readList(r, r.ident), r.scope}
	items := make([]types.Item, len(r.scope.idents))
	for i, id := range r.scope.idents {
		r.numbers = r.numbers[:0]
		items[i] = types.Item{Ident: id, Rec: types.RecStatus(r.Index(int(types.RecNext) + 1)), Hidden: r.Bool(), Absent: r.Bool(), Decl: r.decl()}
		items[i].Decl.Common().Alerts = r.alerts()
	}
	return items
}

func (r *decoder) decl() types.Decl {
	switch r.Index(itemKinds) {
	case typeItem:
		return r.typeDecl()
	case extensionItem:
		return &types.Extension{TypePath: r.path(), TypeParams: r.types(), Private: r.Bool(), ConstructorDecl: *r.constructor()}
	case moduleItem:
		decl := &types.ModuleDecl{Type: r.moduleType()}
		r.check(decl.Type != nil)
		return decl
	case moduleTypeItem:
		return &types.ModuleTypeDecl{Type: r.moduleType()}
	case classItem:
		params, variances := r.parameters()
		return &types.ClassDecl{Params: params, Variance: variances, Type: r.classType(), Path: r.path(), New: r.optionalType()}
	case classTypeItem:
		params, variances := r.parameters()
		decl := &types.ClassTypeDecl{Params: params, Variance: variances, Type: r.classType(), Path: r.path(), Open: r.typeDecl()}
		r.check(decl.Open.Manifest != nil)
		return decl
	}
	value := &types.Value{Type: r.typ()}
	if r.Bool() {
		value.Kind, value.Primitive = types.PrimitiveValue, r.primitive()
	} else {
		value.Operation = types.Operation(r.Index(int(types.LastOperation) + 1))
	}
	return value
}

func (r *decoder) primitive() *types.Primitive {
	repr := func() types.NativeRepr { return types.NativeRepr(r.Index(int(types.UntaggedInt) + 1)) }
	p := &types.Primitive{Name: r.String(), NativeName: r.String(), NoAlloc: r.Bool(), Params: readList(r, repr), Result: repr()}
	p.Arity = len(p.Params)
	return p
}

func (r *decoder) parameters() (params []*types.Type, variances []types.Variance) {
	params = r.types()
	for range params {
		variances = append(variances, types.Variance(r.Index(int(types.Invariant)+1)))
	}
	return params, variances
}

func (r *decoder) typeDecl() *types.TypeDecl {
	d := &types.TypeDecl{}
	if d.Params, d.Variance = r.parameters(); r.Bool() {
		d.Separability = make([]types.Separability, len(d.Params))
		for i := range d.Separability {
			d.Separability[i] = types.Separability(r.Index(int(types.DeeplySeparable) + 1))
		}
	}
	d.Manifest, d.Private, d.UnboxedByDefault = r.optionalType(), r.Bool(), r.Bool()
	d.Immediacy = types.Immediacy(r.Index(int(types.Immediate) + 1))
	switch d.Kind = types.DeclKind(r.Index(int(types.OpenType) + 1)); d.Kind {
	case types.VariantType:
		d.Unboxed, d.Constructors = r.Bool(), readList(r, r.constructor)
		r.check(!d.Unboxed || len(d.Constructors) == 1 && len(d.Constructors[0].ArgTypes()) == 1)
	case types.RecordType:
		d.Layout.Kind, d.Labels = types.RecordKind(r.Index(int(types.UnboxedRecord)+1)), readList(r, r.label)
		r.check(len(d.Labels) > 0)
	}
	return d
}

func (r *decoder) constructor() *types.ConstructorDecl {
	return &types.ConstructorDecl{
		Name: r.String(), Info: types.Info{Alerts: r.alerts()}, Args: r.types(), Record: readList(r, r.label), Result: r.optionalType(),
	}
}

func (r *decoder) label() *types.LabelDecl {
	return &types.LabelDecl{Name: r.String(), Info: types.Info{Alerts: r.alerts()}, Mutable: r.Bool(), Type: r.typ()}
}

func (r *decoder) moduleType() types.ModuleType {
	r.descend()
	defer r.ascend()
	switch r.Index(moduleTypeForms) {
	case namedModuleType:
		return &types.NamedModuleType{Path: r.path()}
	case aliasModuleType:
		return &types.Alias{Path: r.path()}
	case signatureModuleType:
		section, unit, seed, outer := r.Section(), r.unit, r.nextSeed()^0x5bd1e995, r.scope
		return types.LazySignature(func() []types.Item {
			inner := newDecoder(section, unit, seed, outer)
			items := inner.items()
			if err := inner.Err(); err != nil {
				diag.Failf(source.Span{}, "The interface of %s cannot be read: %v", unit, err)
			}
			return items
		})
	case functorModuleType:
		functor := &types.Functor{ParamType: r.moduleType()}
		if r.scope = (&scope{outer: r.scope}); r.Bool() {
			functor.Param = r.ident()
			r.scope.idents = []*types.Ident{functor.Param}
		}
		functor.Result = r.moduleType()
		r.scope = r.scope.outer
		r.check(functor.Result != nil)
		return functor
	}
	return nil
}

func (r *decoder) classType() types.ClassType {
	r.descend()
	defer r.ascend()
	switch r.Index(classTypeForms) {
	case arrowClassType:
		return &types.ClassArrow{Label: r.argLabel(), Param: r.typ(), Result: r.classType()}
	case namedClassType:
		return &types.ClassConstr{Path: r.path(), Args: r.types(), Body: r.classType()}
	}
	sig := &types.ClassSignature{Self: r.typ(), SelfRow: r.typ(), Vars: map[string]types.ClassVar{}, Methods: map[string]types.ClassMethod{}}
	for range r.Count() {
		name := r.String()
		sig.Vars[name] = types.ClassVar{Mutable: r.Bool(), Virtual: r.Bool(), Type: r.typ()}
	}
	for range r.Count() {
		name, private := r.String(), r.Bool()
		method := types.ClassMethod{Virtual: r.Bool(), Type: r.typ()}
		if private {
			method.Private = types.HiddenMethod
		}
		sig.Methods[name] = method
	}
	return sig
}
