package driver

import (
	"slices"

	"caravan/compiler/artifact"
	"caravan/compiler/backend"
	"caravan/compiler/diag"
	"caravan/compiler/ir"
	"caravan/compiler/lower"
	"caravan/compiler/obj"
	"caravan/compiler/opt"
	"caravan/compiler/opt/summary"
	"caravan/compiler/source"
	"caravan/compiler/syntax"
	"caravan/compiler/types"
	"caravan/compiler/typing"
)

func (t *task) typingConfig() typing.Config {
	config := typing.Config{
		Unit:           t.module.unit,
		Loader:         t,
		Opens:          t.scope.OpensOf(t.module.name),
		NoLabels:       t.NoLabels,
		NoPervasives:   t.NoPervasives,
		StrictSequence: t.StrictSequence,
		Reporter:       t.reporter,
	}
	if t.isStdlib {
		config.NoLabels = !t.isInterface() && stdlibIgnoresLabels(t.module.name)
		config.NoPervasives = precedesStdlib(t.module.name)
	}
	return config
}

func (t *task) declare(checked *typing.Interface) {
	t.module.signature = artifact.NewSignature(&types.Unit{Name: t.module.unit, Signature: checked.Signature, Alerts: checked.Alerts})
}

func (t *task) checkInterface() bool {
	t.enter("type-checking")
	checked := typing.CheckInterface(t.typingConfig(), t.signature)
	t.signature = nil
	if checked == nil || t.hasFailed() {
		return false
	}
	t.declare(checked)
	return true
}

func (t *task) checkImplementation() *typing.Implementation {
	t.enter("type-checking")
	m := t.module
	var declared *typing.Interface
	if m.intf != nil {
		unit, err := t.Load(m.unit)
		if err != nil {
			return nil
		}
		declared = &typing.Interface{Signature: unit.Signature, Locate: t.recheckInterface}
	}
	checked := typing.CheckImplementation(t.typingConfig(), t.structure, declared)
	t.structure = nil
	if checked == nil || t.hasFailed() {
		return nil
	}
	if m.intf == nil {
		t.reporter.State = t.Warnings
		t.reporter.Warnf(diag.MissingMli, source.Span{}, "this module has no .mli file.")
		t.declare(&checked.Interface)
	}
	return checked
}

// recheckInterface checks the module's .mli file again, silently, for the positions that its compiled form lacks.
func (t *task) recheckInterface() (*source.File, *types.Signature) {
	intf := t.module.intf
	content, err := t.ReadFile(intf.path)
	if err != nil {
		return nil, nil
	}
	config := t.typingConfig()
	config.Reporter = diag.NewReporter(source.NewFile(intf.displayName(), content), diag.State{})
	if tree, ok := syntax.ParseInterface(config.Reporter); ok {
		if checked := typing.CheckInterface(config, tree); checked != nil {
			return config.Reporter.File, checked.Signature
		}
	}
	return nil, nil
}

// compileImplementation releases dependents as early as it can: their type checkers once the signature exists, and
// their optimisers once the summary does.
func (t *task) compileImplementation(publishSignature, publishSummary func()) bool {
	checked := t.checkImplementation()
	publishSignature()
	if checked == nil || t.StopAfter == Types {
		return checked != nil
	}
	t.enter("lowering")
	unit := lower.Unit(lower.Config{
		Unit:               t.module.unit,
		Reporter:           t.reporter,
		Unsafe:             t.Unsafe,
		NoAssert:           t.NoAssert,
		ExpandFormats:      t.Optimiser.ExpandsFormats() && !t.isStdlib,
		SpecialiseSearches: t.Optimiser.SpecialisesSearches() && !t.isStdlib,
	}, checked.Structure, checked.Coercion)
	if unit == nil || !t.isWorthGoingOn() {
		return false
	}
	t.optimise(unit)
	publishSummary()
	if !t.isWorthGoingOn() {
		return false
	}
	t.enter("generating code for")
	t.module.object = backend.Compile(unit, backend.Options{Workers: t.Jobs})
	t.recordAssumptions(t.module.object)
	return true
}

func (t *task) isWorthGoingOn() bool { return !t.hasFailed() && !t.failed.Load() && t.ctx.Err() == nil }

func (t *task) optimise(unit *ir.Unit) {
	isUsable := t.usableSummaries(unit.Mentions)
	// Waiting now, and not in the middle of a pass, keeps fewer half-optimised units in memory.
	for _, e := range t.after {
		if other := e.to.module; other != t.module && other.impl != nil && isUsable(other.unit) {
			t.pool.await(t.rank, other.optimised)
		}
	}
	t.enter("optimising")
	options := t.Optimiser
	options.DumpTo = &t.messages
	options.Imports = func(symbol ir.Symbol) *summary.Summary {
		name := string(symbol)
		if !isUsable(name) {
			return nil
		}
		found, err := t.findSummary(name)
		if found == nil || err != nil {
			t.fail(err)
			t.summariesRead[name] = artifact.Digest{}
			return nil
		}
		t.summariesRead[name] = found.Digest
		return found.Summary
	}
	m := t.module
	m.report = opt.Optimise(unit, options)
	for _, warning := range m.report.Warnings {
		t.reporter.Warnf(diag.Warning(warning.Number), t.spanOf(warning.Place), "%s", warning.Text)
	}
	if err := m.setSummary(m.report.Summary); err != nil {
		panic(err)
	}
}

func (m *module) setSummary(data []byte) (err error) {
	m.summaryData = data
	m.summary, err = artifact.DecodeSummary(data)
	return err
}

// spanOf finds a place in the task's source, whose lines a directive may have renumbered.
func (t *task) spanOf(place ir.Place) source.Span {
	file := t.reporter.File
	find := func(line, column int32) (source.Pos, bool) {
		for index := range file.LineIndex(source.Pos(len(file.Content))) + 1 {
			span := file.LineSpan(index)
			if at := file.Position(span.Start); at.Line == int(line) && at.Filename == place.File {
				return min(span.Start+source.Pos(column), span.End), true
			}
		}
		return 0, false
	}
	start, hasStart := find(place.Line, place.Column)
	end, hasEnd := find(place.EndLine, place.EndColumn)
	if !hasStart || !hasEnd || end < start {
		return source.Span{}
	}
	return source.Span{Start: start, End: end}
}

// recordAssumptions notes what the linker needs to order the unit, and to refuse a stale mix of files.
func (t *task) recordAssumptions(object *obj.File) {
	object.CVI, object.CVX = t.module.signature.Digest(), t.module.summary.Digest
	isDirect := map[string]bool{}
	for _, unit := range t.named {
		if !isDirect[unit] {
			object.After = append(object.After, ir.Symbol(unit))
		}
		isDirect[unit] = true
	}
	for _, unit := range object.Mentions {
		isDirect[string(unit)] = true
	}
	read := slices.Concat(sortedKeys(t.signaturesRead), sortedKeys(t.summariesRead))
	slices.Sort(read)
	for _, unit := range slices.Compact(read) {
		// Of any other unit only some types may be at hand, and the unit that carries them vouches for them:
		// see carriedSuffix.
		if isDirect[unit] || t.Stdlib.Has(unit) {
			object.Assumed = append(object.Assumed,
				obj.Assumption{Unit: ir.Symbol(unit), CVI: t.signaturesRead[unit], CVX: t.summariesRead[unit]})
		}
	}
}
