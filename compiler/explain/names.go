package explain

import (
	"regexp"
	"slices"
	"strings"

	"caravan/compiler/ir"
	"caravan/compiler/opt"
)

// namer gives functions the names that the user would write. All copies of a function have the same one.
type namer struct {
	// units are those whose source the notes mention.
	units map[string]bool
	names map[ir.Symbol]string
	// decoration is what the compiler adds for a specialised copy, a worker, a top-level item or a primitive.
	decoration *regexp.Regexp
}

func newNamer(notes []opt.Note) *namer {
	n := &namer{units: map[string]bool{}, names: map[ir.Symbol]string{},
		decoration: regexp.MustCompile(`\$\$[\w-]+|\$(worker|lifted)|:init\d*|\.%\w+`)}
	for _, note := range notes {
		for _, scope := range append(slices.Clip(note.Via), note.Function) {
			unit, _, _ := strings.Cut(string(scope), ".")
			n.units[unit] = true
		}
	}
	return n
}

func (n *namer) name(symbol ir.Symbol) string {
	if _, known := n.names[symbol]; !known {
		n.names[symbol] = n.spell(string(symbol))
	}
	return n.names[symbol]
}

func (n *namer) spell(symbol string) string {
	if strings.Contains(symbol, "$partial") {
		return "a partial application"
	}
	path := strings.Split(ir.Symbol(n.decoration.ReplaceAllString(symbol, "")).SourceName(), ".")
	// A copy of another unit's function starts with the units that have copied it.
	for strings.Contains(symbol, "$$") && len(path) > 2 && (n.units[path[1]] || strings.HasPrefix(path[1], "Stdlib")) {
		path = path[1:]
	}
	path[0] = strings.ReplaceAll(strings.TrimPrefix(path[0], "Stdlib__"), "__", ".")
	return strings.Join(path, ".")
}
