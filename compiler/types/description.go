package types

// TagKind is the run-time form of a constructor.
type TagKind uint8

// The forms of constructor.
const (
	ConstantTag  TagKind = iota // the integer Tag
	BlockTag                    // a block of tag Tag
	UnboxedTag                  // its only argument
	ExtensionTag                // the slot at Extension if constant, else a block of tag 0 with that slot first
)

// Constructor is a constructor as expressions and patterns use it. Its types are generic.
type Constructor struct {
	Info
	Name   string
	Result *Type
	// Args is the record type alone if the constructor has an inline record.
	Args         []*Type
	Existentials []*Type
	// Generalized says that the constructor has GADT syntax.
	Generalized bool
	Private     bool
	// Inline is the declaration of the inline record, or nil.
	Inline *TypeDecl

	Kind      TagKind
	Tag       int
	Extension *Path
	// Constants and Blocks count the type's constructors of each form; both are -1 for an extension.
	Constants, Blocks int
	// All lists the constructors of the type in order, and Index is this one's place. All is nil for an extension.
	All   []*Constructor
	Index int
}

// Arity returns the number of arguments.
func (c *Constructor) Arity() int { return len(c.Args) }

// TypePath returns the path of the type that c builds.
func (c *Constructor) TypePath() *Path { return c.Result.Repr().Path }

// SameTag reports whether two constructors of one type are known to be the same.
func (c *Constructor) SameTag(other *Constructor) bool {
	return c.Kind == other.Kind && c.Tag == other.Tag && (c.Kind != ExtensionTag || c.Extension.Same(other.Extension))
}

// RecordField is a record's label as expressions and patterns use it. Its types are generic.
type RecordField struct {
	Info
	Name string
	// Record is the type of the record, and Type that of the field: a Poly if it is polymorphic.
	Record, Type *Type
	Mutable      bool
	Private      bool
	Layout       RecordLayout
	// All lists the fields of the record in order, and Index is this one's place.
	All   []*RecordField
	Index int
}

// TypePath returns the path of the record type.
func (f *RecordField) TypePath() *Path { return f.Record.Repr().Path }

// DescribeLabels returns the fields of decl, the type at path.
func (b Builder) DescribeLabels(path *Path, decl *TypeDecl) []*RecordField {
	if decl.Kind != RecordType {
		return nil
	}
	record := b.NewConstr(path, decl.Params...)
	all, fields := make([]*RecordField, len(decl.Labels)), make([]RecordField, len(decl.Labels))
	for i, label := range decl.Labels {
		fields[i] = RecordField{
			Info: label.Info, Name: label.Name, Record: record, Type: label.Type,
			Mutable: label.Mutable, Private: decl.Private, Layout: decl.Layout, All: all, Index: i,
		}
		all[i] = &fields[i]
	}
	return all
}

// DescribeConstructors returns the constructors of decl, the type at path.
func (b Builder) DescribeConstructors(path *Path, decl *TypeDecl) []*Constructor {
	if decl.Kind != VariantType {
		return nil
	}
	result := b.NewConstr(path, decl.Params...)
	all, constructors := make([]*Constructor, len(decl.Constructors)), make([]Constructor, len(decl.Constructors))
	constants, blocks := 0, 0
	for i, declared := range decl.Constructors {
		c := &constructors[i]
		all[i], *c = c, describe(declared, result, decl.Private)
		c.All, c.Index = all, i
		if declared.IsConstant() {
			c.Kind, c.Tag = ConstantTag, constants
			constants++
			continue
		}
		c.Kind, c.Tag = BlockTag, blocks
		blocks++
		layout := RecordLayout{Kind: InlineRecord, Inlined: true, Tag: c.Tag}
		if decl.Unboxed {
			c.Kind, layout.Kind = UnboxedTag, UnboxedRecord
		}
		if declared.Record != nil {
			b.describeInlineRecord(c, declared, path.InlineRecord(c.Name), layout)
		}
	}
	for _, c := range all {
		c.Constants, c.Blocks = constants, blocks
	}
	return all
}

// DescribeExtension returns the constructor that ext, at path, defines.
func (b Builder) DescribeExtension(path *Path, ext *Extension) *Constructor {
	c := describe(&ext.ConstructorDecl, b.NewConstr(ext.TypePath, ext.TypeParams...), ext.Private)
	c.Name, c.Kind, c.Extension, c.Constants, c.Blocks = path.Name, ExtensionTag, path, -1, -1
	if ext.Record != nil {
		layout := RecordLayout{Kind: ExtensionRecord, Inlined: true, Extension: path}
		b.describeInlineRecord(&c, &ext.ConstructorDecl, path.ExtensionRecord(), layout)
	}
	return &c
}

func describe(declared *ConstructorDecl, result *Type, private bool) Constructor {
	c := Constructor{Info: declared.Info, Name: declared.Name, Result: result, Args: declared.Args, Private: private}
	if declared.Result == nil {
		return c
	}
	c.Result, c.Generalized = declared.Result, true
	var seen Set
	appendVariables(nil, &seen, declared.Result)
	c.Existentials = appendVariables(nil, &seen, declared.ArgTypes()...)
	return c
}

func (b Builder) describeInlineRecord(c *Constructor, declared *ConstructorDecl, path *Path, layout RecordLayout) {
	var seen Set
	params := appendVariables(nil, &seen, declared.ArgTypes()...)
	c.Args = []*Type{b.NewConstr(path, params...)}
	c.Inline = &TypeDecl{
		Info: Info{Span: declared.Span}, Params: params, Kind: RecordType, Private: c.Private,
		Labels: declared.Record, Layout: layout, Variance: UnknownVariances(len(params), true),
	}
}

// appendVariables appends the variables of roots that are not in seen, leaving out the ends of static rows.
func appendVariables(vars []*Type, seen *Set, roots ...*Type) []*Type {
	for _, root := range roots {
		root.Walk(seen, func(t *Type) bool {
			if t.Kind == Var {
				vars = append(vars, t)
			} else if t.Kind == Variant && t.Row().IsStatic() {
				seen.Add(t.Row().More)
			}
			return true
		})
	}
	return vars
}
