package types

// The paths of the predefined types.
var (
	IntPath                  = predefPath("int")
	CharPath                 = predefPath("char")
	BytesPath                = predefPath("bytes")
	FloatPath                = predefPath("float")
	BoolPath                 = predefPath("bool")
	UnitPath                 = predefPath("unit")
	ExnPath                  = predefPath("exn")
	EffPath                  = predefPath("eff")
	ContinuationPath         = predefPath("continuation")
	ArrayPath                = predefPath("array")
	ListPath                 = predefPath("list")
	OptionPath               = predefPath("option")
	NativeintPath            = predefPath("nativeint")
	Int32Path                = predefPath("int32")
	Int64Path                = predefPath("int64")
	LazyPath                 = predefPath("lazy_t")
	StringPath               = predefPath("string")
	ExtensionConstructorPath = predefPath("extension_constructor")
	FloatarrayPath           = predefPath("floatarray")
)

// Predefined binds the predefined types, and then the predefined exceptions.
var Predefined = NewSignature(predefinedItems())

// PredefinedIdent returns the predefined type or exception of the given name, or nil.
func PredefinedIdent(name string) *Ident {
	for _, item := range Predefined.Items() {
		if item.Ident.Name == name {
			return item.Ident
		}
	}
	return nil
}

func predefPath(name string) *Path {
	return MakeIdent(PredefIdent, name, HashTag(name), LowestLevel).Path()
}

func predefinedItems() []Item {
	b := SharedBuilder(0)
	var items []Item
	declare := func(path *Path, variance ...Variance) *TypeDecl {
		n := len(variance)
		decl := &TypeDecl{Params: b.NewVars(n), Variance: variance, Separability: make([]Separability, n)}
		items = append(items, Item{Ident: path.Ident, Decl: decl})
		return decl
	}
	constructor := func(name string, args ...*Type) *ConstructorDecl { return &ConstructorDecl{Name: name, Args: args} }
	variant := func(decl *TypeDecl, constructors ...*ConstructorDecl) *TypeDecl {
		decl.Kind, decl.Constructors = VariantType, constructors
		return decl
	}

	for _, path := range []*Path{
		BytesPath, FloatPath, NativeintPath, Int32Path, Int64Path, StringPath, ExtensionConstructorPath, FloatarrayPath,
	} {
		declare(path)
	}
	declare(IntPath).Immediacy = Immediate
	declare(CharPath).Immediacy = Immediate
	variant(declare(BoolPath), constructor("false"), constructor("true")).Immediacy = Immediate
	variant(declare(UnitPath), constructor("()")).Immediacy = Immediate
	declare(ExnPath).Kind = OpenType
	declare(EffPath, Invariant).Kind = OpenType
	declare(ContinuationPath, Contravariant, Covariant)
	declare(ArrayPath, Invariant)
	declare(LazyPath, Covariant)
	list := declare(ListPath, Covariant)
	variant(list, constructor("[]"), constructor("::", list.Params[0], b.NewConstr(ListPath, list.Params...)))
	option := declare(OptionPath, Covariant)
	variant(option, constructor("None"), constructor("Some", option.Params...))

	exception := func(name string, args ...*Type) {
		ext := &Extension{ConstructorDecl: *constructor(name, args...), TypePath: ExnPath}
		items = append(items, Item{Ident: predefPath(name).Ident, Decl: ext, Rec: RecFirst})
	}
	for _, name := range []string{
		"Out_of_memory", "Not_found", "End_of_file", "Division_by_zero", "Stack_overflow", "Sys_blocked_io",
	} {
		exception(name)
	}
	for _, name := range []string{"Invalid_argument", "Failure", "Sys_error"} {
		exception(name, b.NewConstr(StringPath))
	}
	for _, name := range []string{"Match_failure", "Assert_failure", "Undefined_recursive_module"} {
		exception(name, b.NewTuple(b.NewConstr(StringPath), b.NewConstr(IntPath), b.NewConstr(IntPath)))
	}
	return items
}
