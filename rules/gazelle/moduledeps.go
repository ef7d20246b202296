package gazelle

import (
	"maps"
	"slices"

	"github.com/bazel-contrib/bazel-gazelle/v2/rule"
	"github.com/bazelbuild/buildtools/build"
)

// moduleDeps is the value of the attribute of that name.
type moduleDeps map[string][]string

func readModuleDeps(expr build.Expr) moduleDeps {
	entries := moduleDeps{}
	if dict, ok := expr.(*build.DictExpr); ok {
		for _, pair := range dict.List {
			if key, ok := pair.Key.(*build.StringExpr); ok {
				entries[key.Value] = append([]string{}, build.Strings(pair.Value)...)
			}
		}
	}
	return entries
}

// BzlExpr implements rule.BzlExprValue.
func (m moduleDeps) BzlExpr() build.Expr {
	dict := &build.DictExpr{ForceMultiLine: true}
	for _, module := range slices.Sorted(maps.Keys(m)) {
		dict.List = append(dict.List, &build.KeyValueExpr{Key: &build.StringExpr{Value: module}, Value: rule.ExprFromValue(m[module])})
	}
	return dict
}

// Merge implements rule.Merger. It keeps comments, and whatever is marked "# keep".
func (m moduleDeps) Merge(present build.Expr) build.Expr {
	old, isDict := present.(*build.DictExpr)
	if !isDict {
		return present
	}
	pairs := map[string]*build.KeyValueExpr{}
	for _, pair := range m.BzlExpr().(*build.DictExpr).List {
		pairs[pair.Key.(*build.StringExpr).Value] = pair
	}
	for _, pair := range old.List {
		key, isString := pair.Key.(*build.StringExpr)
		if !isString {
			return present
		}
		if fresh := pairs[key.Value]; rule.ShouldKeep(pair) || rule.ShouldKeep(pair.Value) {
			pairs[key.Value] = pair
		} else if fresh != nil {
			if merged := rule.MergeList(fresh.Value, pair.Value); merged != nil {
				build.SortStringList(merged)
				fresh.Value = merged
			}
			fresh.Comments, *fresh.Value.Comment() = pair.Comments, *pair.Value.Comment()
		}
	}
	if len(pairs) == 0 {
		return nil
	}
	old.List = nil
	for _, module := range slices.Sorted(maps.Keys(pairs)) {
		old.List = append(old.List, pairs[module])
	}
	return old
}
