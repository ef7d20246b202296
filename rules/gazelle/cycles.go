package gazelle

import (
	"maps"
	"slices"

	"caravan/compiler/library"
)

// dropFalseCycles removes each use of a sibling that closes a cycle and may well mean a member of an opened module.
// A cycle that seems real stays, for the build to report.
func (t *target) dropFalseCycles(scope *library.Scope, uses map[string][]library.Use) {
	siblingsOf := func(module string) (siblings []string) {
		for _, use := range uses[module] {
			if use.Sibling {
				siblings = append(siblings, use.Module)
			}
		}
		return siblings
	}
	for {
		_, cycle := library.Sort(slices.Sorted(maps.Keys(uses)), siblingsOf)
		var from, to string
		most := library.Unlikely
		for i := 1; i < len(cycle); i++ {
			if doubt := t.doubt(scope, cycle[i-1], cycle[i]); doubt > most {
				from, to, most = cycle[i-1], cycle[i], doubt
			}
		}
		if from == "" {
			return
		}
		uses[from] = slices.DeleteFunc(uses[from], func(use library.Use) bool { return use.Sibling && use.Module == to })
	}
}

// doubt judges a module's use of a sibling by the file that leaves the least.
func (t *target) doubt(scope *library.Scope, module, sibling string) library.Doubt {
	submodules := func(opened string) (names []string) {
		for _, scan := range t.scansOf(opened) {
			names = append(names, scan.submodules...)
		}
		return names
	}
	doubt := library.Probable
	for _, scan := range t.scansOf(module) {
		if slices.ContainsFunc(scope.Uses(module, scan.free), func(use library.Use) bool { return use.Sibling && use.Module == sibling }) {
			doubt = min(doubt, scope.Doubt(module, scan.free, sibling, submodules))
		}
	}
	return doubt
}

func (t *target) scansOf(module string) (scans []scanned) {
	for _, file := range t.srcs {
		if moduleOf(file) == module {
			scans = append(scans, t.scans[file])
		}
	}
	return scans
}
