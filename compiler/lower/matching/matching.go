// Package matching compiles patterns to decision trees.
//
// A clause becomes a row: the tests that remain, from left to right. The first test of the first row is made next, and
// the rows are dealt out among its outcomes. A row that does not take part in that test belongs to every outcome, so
// the tree can grow exponentially. A budget in proportion to the patterns pays for those copies; where it runs out,
// the later rows are compiled once, and the earlier ones backtrack to them.
//
// Taking each row's tests from left to right means that no value is examined before the GADT constructors that give it
// its type. Each part of the subject is read once on any path through a tree, so a guard that assigns to it does no
// harm; after backtracking it may be read again, and the match is then no longer trusted to be total.
package matching

import (
	"caravan/compiler/ir"
	"caravan/compiler/lower/emit"
	"caravan/compiler/lower/prims"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// Host lowers what patterns refer to.
type Host interface {
	prims.Library
	// Guard binds the variables of arm to values, and branches on guard.
	Guard(guard typed.Expr, arm *Arm, values []ir.Var, yes, no *emit.Label)
	// Extension returns the value of an extension constructor.
	Extension(path *types.Path, in *env.Env) ir.Var
}

// Arm is the code that runs when a clause matches. Its label takes the values of Bound.
type Arm struct {
	emit.Label
	Bound []*types.Ident

	places map[*types.Ident]int
}

// Binds makes the arm take the variables of pattern.
func (a *Arm) Binds(pattern typed.Pattern) {
	typed.EachBound(pattern, func(id *types.Ident, _ typed.Pattern) { a.Bound = append(a.Bound, id) })
}

// smallSet is the size up to which a linear search beats a map.
const smallSet = 12

func (a *Arm) place(id *types.Ident) int {
	if a.places == nil {
		for i, bound := range a.Bound[:min(len(a.Bound), smallSet)] {
			if bound == id {
				return i
			}
		}
		a.places = make(map[*types.Ident]int, len(a.Bound))
		for i, bound := range a.Bound {
			a.places[bound] = i
		}
	}
	return a.places[id]
}

// Clause is one pattern of a match, with an optional guard.
type Clause struct {
	Pattern typed.Pattern
	Guard   typed.Expr
	Arm     *Arm
}

// Match is a match to compile.
type Match struct {
	// Subject is the matched value, or the two or more components of a tuple that is built only if a pattern names it.
	Subject []ir.Var
	Clauses []Clause
	// Total says that some clause without a guard matches every value.
	Total bool
	// Failure is where the code goes if no clause matches.
	Failure *emit.Label
}

// The budget for copied tests is this base and so much for each test in the source.
const baseBudget, budgetPerTest = 16, 2

// Compile ends f's block with code that jumps to the arm of the first clause that matches.
func Compile(f *emit.Function, host Host, match Match) {
	m := &matcher{f: f, host: host, failure: match.Failure, budget: baseBudget}
	subject := &part{value: match.Subject[0]}
	if len(match.Subject) > 1 {
		subject = &part{access: access{by: asTuple}}
		for i, v := range match.Subject {
			subject.child(access{index: i}).value = v
		}
	}
	for _, clause := range match.Clauses {
		m.budget += budgetPerTest * countTests(clause.Pattern)
	}
	rows := make([]*row, 0, len(match.Clauses))
	for i := range match.Clauses {
		rows = m.startRows(rows, &match.Clauses[i], subject)
	}
	if match.Total {
		m.compile(rows, nil)
	} else {
		m.compile(rows, match.Failure)
	}
}

type matcher struct {
	f       *emit.Function
	host    Host
	failure *emit.Label
	budget  int
	// loaded lists the parts that have been read on the way to the current block.
	loaded                     []*part
	backtracked, testedMutable bool
}

// compile ends the block with code for rows. If none matches it goes to fail, which is nil if that cannot happen.
func (m *matcher) compile(rows []*row, fail *emit.Label) {
	mark := len(m.loaded)
	for m.f.Live() {
		if fail == nil && m.backtracked && m.testedMutable {
			fail = m.failure
		}
		switch {
		case len(rows) > 0:
			rows = m.step(rows, fail)
		case fail == nil:
			m.f.Unreachable()
		default:
			m.f.Goto(fail)
		}
	}
	m.forget(mark)
}

// step compiles the first few rows. If the function is then Live, they have failed, and the result is the others.
func (m *matcher) step(rows []*row, fail *emit.Label) []*row {
	first := rows[0]
	if first.tests == nil {
		m.succeed(first)
		return rows[1:]
	}
	if first.tests.family == alternatives {
		m.before(rows[1:], fail, func(next *emit.Label) { m.tryAlternatives(first, next) })
		return rows[1:]
	}
	subject := m.load(first.tests.at, first.tests.family.kind())
	m.testedMutable = m.testedMutable || first.tests.at.unstable
	outcomes, rest := m.deal(rows)
	m.before(rest, fail, func(next *emit.Label) { m.branch(subject, outcomes, next) })
	return rest
}

// before runs attempt and continues where it fails, so that rest can be tried. If there is no rest, it goes to fail.
func (m *matcher) before(rest []*row, fail *emit.Label, attempt func(fail *emit.Label)) {
	if len(rest) == 0 {
		attempt(fail)
		return
	}
	var next emit.Label
	mark := len(m.loaded)
	attempt(&next)
	m.forget(mark)
	m.backtracked = true
	m.f.Place(&next)
}

// succeed jumps to the arm of a row that has passed its tests, and continues where its guard fails.
func (m *matcher) succeed(r *row) {
	arm := r.clause.Arm
	values := make([]ir.Var, len(arm.Bound))
	for b := r.bound; b != nil; b = b.next {
		values[arm.place(b.ident)] = m.loadBound(b)
	}
	if r.clause.Guard == nil {
		m.f.Goto(&arm.Label, values...)
		return
	}
	var yes, no emit.Label
	m.host.Guard(r.clause.Guard, arm, values, &yes, &no)
	if m.f.Place(&yes); m.f.Live() {
		m.f.Goto(&arm.Label, values...)
	}
	m.f.Place(&no)
}

// tryAlternatives matches the or-pattern that starts r on its own, and then the rest of r, once.
func (m *matcher) tryAlternatives(r *row, fail *emit.Label) {
	clause := &Clause{Pattern: r.tests.pattern, Arm: &Arm{}}
	clause.Arm.Binds(clause.Pattern)
	m.compile(m.startRows(nil, clause, r.tests.at), fail)
	rest := &row{tests: r.tests.next, bound: r.bound, clause: r.clause}
	for i, v := range m.f.Place(&clause.Arm.Label) {
		rest.bound = &binding{ident: clause.Arm.Bound[i], at: &part{value: v}, next: rest.bound}
	}
	m.backtracked = true // what the alternatives read is forgotten
	m.compile([]*row{rest}, fail)
}

// branch makes a test and compiles the rows of each outcome.
func (m *matcher) branch(subject ir.Var, o *outcomes, fail *emit.Label) {
	target := func(h *hand) *emit.Label {
		if h.row == nil {
			return fail
		}
		return &h.label
	}
	cases := make([]choice, len(o.listed))
	for i, outcome := range o.listed {
		cases[i] = choice{outcome.head, target(outcome.hand)}
	}
	m.dispatch(o.test, subject, cases, target(o.others))

	mark := len(m.loaded)
	finish := func(h *hand) {
		if m.f.Place(&h.label); m.f.Live() {
			if o.test.family == lazyValues {
				m.load(o.test.at.child(access{by: byForcing}), ir.Value)
			}
			m.compile(h.rows(), fail)
			m.forget(mark)
		}
	}
	for _, outcome := range o.listed {
		finish(outcome.hand)
	}
	finish(o.others)
}
