package driver

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"caravan/compiler/ir"
	"caravan/compiler/library"
	"caravan/compiler/link"
	"caravan/compiler/obj"
)

// Program is what goes into an executable.
type Program struct {
	// Objects and Files are the program's own units, in memory and as .cvo files. They are all linked.
	Objects []*obj.File
	Files   []string
	// Libraries are .cvo files that are linked if they are mentioned, or are also in AlwaysLink.
	Libraries, AlwaysLink []string
	// Runtime is the path of the runtime's executable.
	Runtime string
	Options link.Options
}

// candidate is a unit that could be linked.
type candidate struct {
	name   ir.Symbol
	origin string
	// read appends its file to an empty buffer, or returns one of its own.
	read func(buffer []byte) ([]byte, error)
	// object is only the file's header if isReadTwice is set.
	object      *obj.File
	isReadTwice bool
	isLinked    bool
	isPlaced    bool
}

// manyFiles is how many object files make a link read each twice, for its header and then for its code, instead of holding
// them all in memory.
const manyFiles = 200

// selection holds the candidates: the standard library's, the other libraries', then the program's own.
type selection struct {
	ordered []*candidate
	byName  map[ir.Symbol]*candidate
}

// Link returns the executable.
func (s *Session) Link(program *Program) (executable []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &Fault{Path: "the program", Stage: "linking", Cause: cause, Stack: debug.Stack()}
		}
	}()
	runtime, err := s.ReadFile(program.Runtime)
	if err != nil {
		return nil, err
	}
	if program.isLarge() {
		preferHugePages()
	}
	sel, roots, err := s.candidates(program)
	if err != nil {
		return nil, err
	}
	if err := sel.load(roots, s.Jobs); err != nil {
		return nil, err
	}
	units := sel.initialisationOrder()
	if err := sel.checkAssumptions(units); err != nil {
		return nil, err
	}
	linker, err := link.New(runtime)
	if err != nil {
		return nil, err
	}
	if err := sel.feed(linker, units); err != nil {
		return nil, err
	}
	return linker.Finish(program.Options)
}

func (p *Program) isLarge() bool { return len(p.Files)+len(p.Libraries) >= manyFiles }

func (s *Session) candidates(program *Program) (sel *selection, roots []*candidate, err error) {
	sel = &selection{byName: map[ir.Symbol]*candidate{}}
	add := func(c *candidate) *candidate {
		if other := sel.byName[c.name]; other == nil {
			sel.ordered, sel.byName[c.name] = append(sel.ordered, c), c
		} else if other.origin != c.origin {
			err = errors.Join(err, fmt.Errorf("%s and %s both define the module %s", other.origin, c.origin, c.name))
		}
		return sel.byName[c.name]
	}
	addFile := func(path string) *candidate {
		return add(&candidate{name: ir.Symbol(library.ModuleName(path)), origin: path, isReadTwice: program.isLarge(),
			read: func(buffer []byte) ([]byte, error) { return s.readInto(buffer, path) }})
	}
	addStdlib := func(unit string) *candidate {
		return add(&candidate{name: ir.Symbol(unit), origin: "the standard library", read: func([]byte) ([]byte, error) { return s.Stdlib.Object(unit) }})
	}
	if !slices.Contains(s.Stdlib.Units, exitUnit) {
		return nil, nil, fmt.Errorf("%s holds no code", s.Stdlib.Path)
	}
	for _, unit := range s.Stdlib.Units {
		if unit != exitUnit {
			addStdlib(unit)
		}
	}
	for _, path := range program.Libraries {
		addFile(path)
	}
	for _, path := range slices.Concat(program.AlwaysLink, program.Files) {
		roots = append(roots, addFile(path))
	}
	for _, object := range program.Objects {
		roots = append(roots, add(&candidate{name: object.Name, origin: string(object.Name), object: object}))
	}
	return sel, append(roots, addStdlib(exitUnit)), err
}

// load marks and reads the roots and all that they mention, a level at a time and each level in parallel.
func (sel *selection) load(roots []*candidate, jobs int) error {
	var next []*candidate
	need := func(c *candidate) {
		if !c.isLinked {
			c.isLinked, next = true, append(next, c)
		}
	}
	for _, root := range roots {
		need(root)
	}
	for len(next) > 0 {
		level := next
		next = nil
		if err := decodeAll(level, max(jobs, 1)); err != nil {
			return err
		}
		for _, c := range level {
			for _, name := range c.object.Mentions {
				if sel.byName[name] == nil {
					return fmt.Errorf("no implementation of the module %s was given, and %s needs one", name, c.origin)
				}
				need(sel.byName[name])
			}
		}
	}
	return nil
}

// initialisationOrder keeps the candidates' order wherever dependencies allow.
func (sel *selection) initialisationOrder() (units []*obj.File) {
	var place func(c *candidate)
	place = func(c *candidate) {
		if c == nil || !c.isLinked || c.isPlaced {
			return
		}
		c.isPlaced = true
		for _, name := range slices.Concat(c.object.After, c.object.Mentions) {
			place(sel.byName[name])
		}
		units = append(units, c.object)
	}
	for _, c := range sel.ordered {
		place(c)
	}
	return units
}

// checkAssumptions refuses units that were compiled against different versions of another, or that need each other.
func (sel *selection) checkAssumptions(units []*obj.File) error {
	type witness struct {
		by     *obj.File
		digest obj.Digest
	}
	interfaces, summaries := map[ir.Symbol]witness{}, map[ir.Symbol]witness{}
	for _, unit := range units {
		for _, name := range unit.Mentions {
			if interfaces[name].by == nil {
				return fmt.Errorf("the modules %s and %s each need the other to be initialised first", unit.Name, name)
			}
		}
		interfaces[unit.Name], summaries[unit.Name] = witness{unit, unit.CVI}, witness{unit, unit.CVX}
	}
	agree := func(known map[ir.Symbol]witness, what string, about ir.Symbol, claim witness) error {
		first, isKnown := known[about]
		subject := ir.Symbol(strings.TrimSuffix(string(about), carriedSuffix))
		switch origin := sel.byName[claim.by.Name].origin; {
		case claim.digest == obj.Digest{} || claim.digest == first.digest:
		case !isKnown:
			known[about] = claim
		case first.by.Name == subject:
			return fmt.Errorf("%s is stale: it was compiled against another %s of %s. Compile it again", origin, what, subject)
		default:
			return fmt.Errorf("%s and %s were compiled against different %ss of %s. Compile them again",
				sel.byName[first.by.Name].origin, origin, what, subject)
		}
		return nil
	}
	for _, unit := range units {
		for _, assumed := range unit.Assumed {
			if err := agree(interfaces, "interface", assumed.Unit, witness{unit, assumed.CVI}); err != nil {
				return err
			}
			if err := agree(summaries, "implementation", assumed.Unit, witness{unit, assumed.CVX}); err != nil {
				return err
			}
		}
	}
	return nil
}
