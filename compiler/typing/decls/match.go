package decls

import (
	"cmp"
	"fmt"
	"slices"

	"caravan/compiler/source"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

// Matcher decides whether a declaration satisfies another. Its methods return
// the reason why it does not, or "" if it does.
type Matcher struct {
	Env *env.Env
	// Span is where alerts are reported.
	Span source.Span
	// Mark says that the constructors and labels which are wanted count as used.
	Mark bool
	// Got and Want are what a reason calls the two declarations.
	Got, Want string
}

const (
	differentArities   = "The number of type parameters differs."
	differentParams    = "The constraints on the type parameters differ."
	differentVariances = "A parameter lacks the variance or injectivity that is required."
)

// Alerts reports those of got that users of the wanted declaration would never see.
func (m Matcher) Alerts(name string, got, want []types.Alert) {
	for _, alert := range got {
		if !slices.ContainsFunc(want, func(kept types.Alert) bool { return kept.Kind == alert.Kind }) {
			m.Env.ReportAlerts(m.Span, name, []types.Alert{alert})
			m.Env.ReportMutationAlerts(m.Span, name, []types.Alert{alert})
		}
	}
}

// Values matches two values. A value that is not an external cannot stand for one.
func (m Matcher) Values(got, want *types.Value) string {
	if err := unify.MoreGeneral(m.Env, true, got.Type, want.Type); err != nil {
		// The caller shows both types.
		return cmp.Or(printer.Explain(m.Env, err), "The types differ.")
	}
	switch a, b := got.Primitive, want.Primitive; {
	case b == nil:
	case a == nil:
		return "An external is required, and this is an ordinary value."
	case a.Name != b.Name || a.NativeName != b.NativeName:
		return "The externals name different primitives."
	case a.Arity != b.Arity:
		return "The externals are written with different numbers of arrows."
	case a.NoAlloc != b.NoAlloc:
		return "Only one of the primitives is [@@noalloc]."
	case a.Result != b.Result || !slices.Equal(a.Params, b.Params):
		return "The primitives have different [@unboxed] or [@untagged] attributes."
	}
	return ""
}

// Extensions matches two extension constructors.
func (m Matcher) Extensions(got, want *types.Extension) string {
	if m.Mark {
		got.Usage.Mark(exportUse(want.Private))
	}
	ctx := m.Env.Ctx
	if unify.Equal(m.Env, true, applied(ctx, got.TypePath, got.TypeParams), applied(ctx, want.TypePath, want.TypeParams)) != nil {
		return "They extend different types."
	}
	if got.Private && !want.Private {
		return "The constructor is private, and must be declared so."
	}
	return m.constructor(pairing{got.TypeParams, want.TypeParams}, &got.ConstructorDecl, &want.ConstructorDecl)
}

// Types matches two types, of which got is at path.
func (m Matcher) Types(path *types.Path, got, want *types.TypeDecl) string {
	if got.Arity() != want.Arity() {
		return differentArities
	}
	if got.Private && !want.Private && got.Kind == want.Kind && (got.Kind != types.AbstractType || want.Manifest != nil) {
		return "The type is private, and must be declared so."
	}
	if reason := m.manifests(path, got, want); reason != "" {
		return reason
	}
	if reason := m.definitions(got, want); reason != "" {
		return reason
	}
	abstract := want.Kind == types.AbstractType && want.Manifest == nil
	if abstract && got.Immediacy < want.Immediacy {
		return fmt.Sprintf("The type is %s in %s, but not in %s.", immediacyAttributes[want.Immediacy], m.Want, m.Got)
	}
	if (abstract || got.Private || got.Kind == types.OpenType) && !variancesAgree(got, want, abstract || want.Private) {
		return differentVariances
	}
	return ""
}

// variancesAgree compares variances that were declared rather than inferred. An opaque type may promise less.
func variancesAgree(got, want *types.TypeDecl, opaque bool) bool {
	const certain = types.Pos | types.Neg | types.Inj
	for i, param := range want.Params {
		actual, declared := got.Variance[i], want.Variance[i]
		exact := want.Kind == types.OpenType && want.Manifest == nil || !param.IsVar()
		if opaque && (!declared.Has(actual&mayOccur) || !actual.Has(declared&certain)) ||
			!opaque && exact && actual&mayOccur != declared&mayOccur {
			return false
		}
	}
	return true
}

// pairing holds types from two declarations that must be equal, up to one renaming of variables.
type pairing struct{ got, want []*types.Type }

func (p pairing) with(got, want []*types.Type) pairing {
	return pairing{slices.Concat(p.got, got), slices.Concat(p.want, want)}
}

// equal compares got and want, in order, after the types of context.
func (m Matcher) equal(context pairing, got, want []*types.Type) (index int, reason string) {
	all := context.with(got, want)
	if unify.Equal(m.Env, true, all.got, all.want) == nil {
		return 0, ""
	}
	for i := range got {
		end := len(context.got) + i + 1
		if err := unify.Equal(m.Env, true, all.got[:end], all.want[:end]); err != nil {
			return i, m.clash(got[i], want[i], "differs from", err)
		}
	}
	return 0, differentParams
}

func (m Matcher) equalOne(context pairing, got, want *types.Type) string {
	_, reason := m.equal(context, []*types.Type{got}, []*types.Type{want})
	return reason
}

func (m Matcher) clash(got, want *types.Type, relation string, err *unify.Error) string {
	p := printer.New(m.Env)
	text := fmt.Sprintf("The type %s %s the type %s", p.Expanded(got), relation, p.Expanded(want))
	if detail := p.Explain(err); detail != "" {
		text += "\n" + detail
	}
	return text
}

func (m Matcher) manifests(path *types.Path, got, want *types.TypeDecl) string {
	params := pairing{got.Params, want.Params}
	if unify.Equal(m.Env, true, params.got, params.want) != nil {
		return differentParams
	}
	if want.Manifest == nil {
		return ""
	}
	if got.Manifest == nil {
		return m.equalOne(params, m.Env.Ctx.Generic().NewConstr(path, got.Params...), want.Manifest)
	}
	actual, wanted := unify.Expand(m.Env, got.Manifest), unify.Expand(m.Env, want.Manifest)
	privateRow := wanted.RowVariable() != wanted && isRowVariable(m.Env, wanted.RowVariable())
	switch {
	case privateRow && actual.Kind == types.Variant && wanted.Kind == types.Variant:
		return m.privateVariants(params, actual.Row(), wanted.Row())
	case privateRow && actual.Kind == types.Object && wanted.Kind == types.Object:
		return m.privateObjects(params, actual, wanted)
	case !privateRow && want.Private && want.Kind == types.AbstractType:
		if err := unify.EqualPrivate(m.Env, got.Params, got.Manifest, want.Params, want.Manifest); err != nil {
			return m.clash(got.Manifest, want.Manifest, "differs from", err)
		}
		return ""
	}
	return m.equalOne(params, got.Manifest, want.Manifest)
}

// privateVariants checks that the row got lies between the bounds of the private row want.
func (m Matcher) privateVariants(params pairing, got, want *types.Row) string {
	if want.Closed && !got.Closed {
		return fmt.Sprintf("The variant is closed in %s, but not in %s.", m.Want, m.Got)
	}
	for _, c := range got.Cases {
		if want.Closed && c.Field.Repr().Kind != types.Absent && want.Field(c.Tag).Kind == types.Absent {
			return fmt.Sprintf("The tag `%s is missing from %s.", c.Tag, m.Want)
		}
	}
	var args pairing
	for _, c := range want.Cases {
		actual, wanted := got.Field(c.Tag), c.Field.Repr()
		if wanted.Kind == types.Present && actual.Kind != types.Present || wanted.Kind == types.Absent && actual.Kind != types.Absent {
			return fmt.Sprintf("The tag `%s is not certain to be present in both.", c.Tag)
		}
		if actual.Kind == types.Absent {
			continue
		}
		actualConstant, actualArgs := tagArguments(actual)
		wantedConstant, wantedArgs := tagArguments(wanted)
		if actualConstant != wantedConstant || len(actualArgs) != len(wantedArgs) {
			return fmt.Sprintf("They disagree on the argument of the tag `%s.", c.Tag)
		}
		args.got, args.want = append(args.got, actualArgs...), append(args.want, wantedArgs...)
	}
	_, reason := m.equal(params, args.got, args.want)
	return reason
}

func tagArguments(field *types.RowField) (constant bool, args []*types.Type) {
	switch {
	case field.Kind == types.Either:
		return field.Constant, field.Conjuncts
	case field.Arg != nil:
		return false, []*types.Type{field.Arg}
	}
	return true, nil
}

// privateObjects checks that the object type got has the methods of the private row want.
func (m Matcher) privateObjects(params pairing, got, want *types.Type) string {
	actual, _ := got.Methods()
	wanted, _ := want.Methods()
	var methods pairing
	for _, method := range wanted {
		// Both lists are sorted by name.
		i := slices.IndexFunc(actual, func(other types.Method) bool { return other.Name == method.Name })
		if i < 0 {
			return fmt.Sprintf("The method %s is missing from %s.", method.Name, m.Got)
		}
		methods.got, methods.want = append(methods.got, actual[i].Type), append(methods.want, method.Type)
		actual = actual[i+1:]
	}
	_, reason := m.equal(params, methods.got, methods.want)
	return reason
}

var kindNames = [...]string{
	types.AbstractType: "abstract", types.VariantType: "a variant", types.RecordType: "a record", types.OpenType: "extensible",
}

func (m Matcher) definitions(got, want *types.TypeDecl) string {
	if want.Kind == types.AbstractType {
		return ""
	}
	if got.Kind != want.Kind {
		return fmt.Sprintf("The type is %s in %s, but %s in %s.", kindNames[got.Kind], m.Got, kindNames[want.Kind], m.Want)
	}
	if m.Mark {
		MarkComponents(got, exportUse(want.Private))
	}
	params := pairing{got.Params, want.Params}
	if reason := sameNames(m, "constructor", got.Constructors, want.Constructors, func(c *types.ConstructorDecl) string { return c.Name }); reason != "" {
		return reason
	}
	for i, constructor := range got.Constructors {
		m.Alerts(constructor.Name, constructor.Alerts, want.Constructors[i].Alerts)
		if reason := m.constructor(params, constructor, want.Constructors[i]); reason != "" {
			return fmt.Sprintf("The constructors named %s do not match.\n%s", constructor.Name, reason)
		}
	}
	if reason := m.labels(params, got.Labels, want.Labels); reason != "" {
		return reason
	}
	if got.IsUnboxed() != want.IsUnboxed() {
		return "Only one of them is [@@unboxed], which changes how values are laid out."
	}
	if got.Layout.Kind != want.Layout.Kind {
		return "Only one of them is known to be all floats, which changes how values are laid out."
	}
	return ""
}

// sameNames checks that two lists of constructors or fields have the same names in the same order.
func sameNames[T any](m Matcher, what string, got, want []T, name func(T) string) string {
	i := 0
	for i < len(got) && i < len(want) && name(got[i]) == name(want[i]) {
		i++
	}
	onlyIn := func(list, other []T) bool {
		return i < len(list) && !slices.ContainsFunc(other, func(x T) bool { return name(x) == name(list[i]) })
	}
	switch extra, missing := onlyIn(got, want), onlyIn(want, got); {
	case i == len(got) && i == len(want):
		return ""
	case extra && missing:
		return fmt.Sprintf("The %s is named %s in %s, but %s in %s.", what, name(got[i]), m.Got, name(want[i]), m.Want)
	case extra:
		return fmt.Sprintf("The %s %s is missing from %s.", what, name(got[i]), m.Want)
	case missing:
		return fmt.Sprintf("The %s %s is missing from %s.", what, name(want[i]), m.Got)
	}
	return fmt.Sprintf("The %ss %s and %s come in a different order.", what, name(got[i]), name(want[i]))
}

func (m Matcher) constructor(params pairing, got, want *types.ConstructorDecl) string {
	switch {
	case (got.Result == nil) != (want.Result == nil):
		return "Only one of them has an explicit return type."
	case (got.Record == nil) != (want.Record == nil):
		return "Only one of them uses an inline record."
	case len(got.Args) != len(want.Args):
		return differentArities
	case got.Result != nil:
		if reason := m.equalOne(pairing{}, got.Result, want.Result); reason != "" {
			return reason
		}
		params = pairing{[]*types.Type{got.Result}, []*types.Type{want.Result}}
	}
	if len(got.Args) == 0 {
		return m.labels(params, got.Record, want.Record)
	}
	_, reason := m.equal(params, got.Args, want.Args)
	return reason
}

func (m Matcher) labels(params pairing, got, want []*types.LabelDecl) string {
	if reason := sameNames(m, "field", got, want, func(l *types.LabelDecl) string { return l.Name }); reason != "" || len(got) == 0 {
		return reason
	}
	var fields pairing
	for i, label := range got {
		m.Alerts(label.Name, label.Alerts, want[i].Alerts)
		if label.Mutable != want[i].Mutable {
			return fmt.Sprintf("The field %s is mutable in only one of them.", label.Name)
		}
		fields.got, fields.want = append(fields.got, label.Type), append(fields.want, want[i].Type)
	}
	if i, reason := m.equal(params, fields.got, fields.want); reason != "" {
		return fmt.Sprintf("The fields named %s do not match.\n%s", got[i].Name, reason)
	}
	return ""
}

func exportUse(private bool) types.Use {
	if private {
		return types.ExportedPrivate
	}
	return types.Exported
}

// MarkComponents records a use of every constructor and label of decl.
func MarkComponents(decl *types.TypeDecl, use types.Use) {
	for _, constructor := range decl.Constructors {
		constructor.Usage.Mark(use)
		for _, label := range constructor.Record {
			label.Usage.Mark(use)
		}
	}
	for _, label := range decl.Labels {
		label.Usage.Mark(use)
	}
}
