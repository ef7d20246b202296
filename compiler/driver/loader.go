package driver

import (
	"fmt"
	"slices"

	"caravan/compiler/artifact"
	"caravan/compiler/diag"
	"caravan/compiler/ir"
	"caravan/compiler/library"
	"caravan/compiler/source"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// Resolve implements env.Loader.
func (t *task) Resolve(name string) (string, bool) {
	switch {
	case name != t.module.name && t.scope.Siblings[name]:
		if cycle := t.doubtfulCycles[t.unitName(name)]; cycle != nil {
			diag.Fail(cycle)
		}
		return t.unitName(name), true
	case name == t.module.unit:
		return "", false
	default:
		return name, t.imports.names[name] != nil || t.Stdlib.Has(name)
	}
}

// Load implements env.Loader.
func (t *task) Load(name string) (*types.Unit, error) {
	found, err := t.findDeclaration(name)
	var unit *types.Unit
	switch {
	case err != nil:
	case found.whole != nil:
		t.signaturesRead[name] = found.whole.Digest()
		unit, err = found.whole.Unit()
	case found.parts != nil:
		unit, err = artifact.Assemble(name, found.parts)
	case len(found.aliases) > 0:
		unit = types.NewNamespace(name, found.aliases)
	default:
		return nil, fmt.Errorf("%w: %s", env.ErrNoUnit, name)
	}
	if err != nil {
		// The type checker would carry on, with the unit's types abstract.
		t.fail(err)
	}
	return unit, err
}

func (t *task) findDeclaration(unit string) (declaration, error) {
	if m := t.modules[unit]; m != nil {
		if m.declarer().rank >= t.rank {
			return declaration{}, nil
		}
		t.pool.await(t.rank, m.typed)
		return declaration{whole: m.signature}, nil
	}
	if file, err := t.Stdlib.Interface(unit); err != nil {
		return declaration{}, err
	} else if file != nil {
		return declaration{whole: file.Own}, nil
	}
	return t.imports.find(unit)
}

// findSummary returns nil if the unit has no summary that t may see.
func (t *task) findSummary(unit string) (*artifact.Summary, error) {
	if m := t.modules[unit]; m != nil {
		if m.impl == nil || m.impl.rank >= t.rank {
			return nil, nil
		}
		t.pool.await(t.rank, m.optimised)
		return m.summary, nil
	}
	if read := t.imports.summaries[unit]; read != nil {
		return read()
	}
	return t.Stdlib.Summary(unit)
}

// usableSummaries returns a test for the units whose summaries the optimiser may read, and warns of missing ones.
func (t *task) usableSummaries(mentions []ir.Symbol) func(unit string) bool {
	usable := map[string]bool{}
	named := slices.Sorted(slices.Values(t.named))
	for _, mention := range mentions {
		unit := string(mention)
		_, isNamed := slices.BinarySearch(named, unit)
		usable[unit] = isNamed || !t.Separate
		if isNamed && t.modules[unit] == nil && t.imports.summaries[unit] == nil {
			t.reporter.Warnf(diag.NoCmxFile, source.Span{},
				"no %s%s was found, so nothing of %s is inlined", library.FileStem(unit), artifact.SummaryExt, unit)
		}
	}
	return func(unit string) bool { return usable[unit] || t.isStdlib || t.Stdlib.Has(unit) }
}
