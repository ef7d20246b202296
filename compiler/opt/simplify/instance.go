package simplify

import (
	"encoding/binary"
	"fmt"
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/policy"
	"caravan/compiler/opt/summary"
)

// instance is a group of functions made from another group, knowing something of what it captures.
type instance struct {
	sources, members []*Function
	// facts are about the values that the sources capture.
	facts []summary.Fact
	// slots gives the place in the closure of each value that a lowered source captures, or dropped for a constant.
	// Other sources already use these places.
	slots []int64
	// static names the one closure of the members, if it is static data.
	static  ir.Symbol
	started bool
}

const dropped = -1

// maxGeneration ends chains of specialisations that make closures which call for further ones.
const maxGeneration = 8

func (group *instance) closureOf(member *Function) ir.VarInfo {
	closure := ir.AddressConst(group.static)
	closure.Bits = 2 * int64(slices.Index(group.members, member))
	return closure
}

func factsKey(source ir.Symbol, facts []summary.Fact, extra string) ir.Symbol {
	buf := append(append(append(make([]byte, 0, 256), source...), 0), extra...)
	for _, fact := range facts {
		buf = binary.AppendVarint(append(buf, 0, byte(fact.Kind), byte(fact.Form)), fact.Bits)
		buf = append(append(buf, fact.Sym...), fact.Closure...)
		if fact.Holds != "" {
			buf = binary.AppendVarint(append(append(buf, 0), fact.Holds...), int64(fact.HeldAt))
		}
	}
	return ir.SharedSymbol(buf)
}

// instantiate returns the instance of a lowered group for the given captured values. Constants get no slot.
func (s *simplifier) instantiate(leader *Function, facts []summary.Fact) *instance {
	u := s.unit
	group := &instance{facts: facts, slots: make([]int64, len(facts))}
	for _, name := range leader.Group {
		group.sources = append(group.sources, u.lowered[name])
	}
	generation := s.owner.Generation
	if u.symbols[leader.Name] != nil {
		// This is a further copy, so it is made only for what is worth a copy.
		generation = s.keepCode(facts)
	}
	kept := int64(0)
	for i, fact := range facts {
		if group.slots[i] = dropped; fact.Form == ir.Variable || !u.Does(policy.StaticData) {
			group.slots[i] = kept
			kept++
		}
	}
	return u.declare(group, generation, kept == 0 && u.Does(policy.StaticData))
}

// keepCode forgets the facts that do not justify a specialisation, and returns the generation of one made for the rest.
func (s *simplifier) keepCode(facts []summary.Fact) (generation int) {
	u := s.unit
	if !s.runsOnce() {
		generation = s.owner.Generation + 1
	}
	allowed := u.budget > 0 && generation <= maxGeneration && u.Does(policy.SpecialiseClosures)
	for i, fact := range facts {
		from, isCode := u.holdsCode(fact)
		switch {
		case allowed && s.runsOnce():
		case allowed && isCode && from < maxGeneration:
			facts[i], generation = u.generalised(fact), max(generation, from+1)
		default:
			facts[i] = summary.Fact{VarInfo: ir.VarInfo{Kind: fact.Kind}}
		}
	}
	return generation
}

// generalised forgets which closure of a function a value is, if its code does not depend on that. Otherwise each step of
// a sequence that counts from a constant would get code of its own.
func (u *Unit) generalised(fact summary.Fact) summary.Fact {
	if fn := u.AppliedFunction(fact); fn != nil && fn.HasEnv && fact.Sym.IsShared() && len(fn.Captured) > 0 {
		return summary.Fact{Closure: fn.Name}
	}
	return fact
}

// runsOnce reports whether the code being copied is part of the unit's top level, outside any loop.
func (s *simplifier) runsOnce() bool { return s.owner.Item && s.traits&insideLoop == 0 }

// specialiseClosure returns an instance of leader's group that knows more of its captured values, or nil if that is
// not worth making. static names the closure if it is to be static data with holes.
func (s *simplifier) specialiseClosure(leader *Function, facts []summary.Fact, static ir.Symbol) *instance {
	u := s.unit
	if u.Settled || s.owner.expanding || !u.Does(policy.SpecialiseClosures) || u.budget <= 0 || leader.Specialise == ir.Never ||
		len(facts) != len(leader.Captured) {
		return nil
	}
	generation := s.keepCode(facts)
	// Replacing a function that has not been simplified yet costs nothing.
	worthwhile, constant := static != "" && (leader.state == pending || s.frame.fn.Functor), true
	source := leader
	if leader.instance != nil {
		source = leader.source
	}
	for slot, fact := range facts {
		old := leader.Captured[slot]
		constant = constant && fact.Form != ir.Variable
		if fact.Form == ir.Variable && fact.Closure == "" && fact.Holds == "" {
			facts[slot] = old
		} else if _, isCode := u.holdsCode(fact); fact != old && (s.frame.fn.Functor || isCode && s.isWorthCopying(source, fact)) {
			worthwhile = true
		}
	}
	if !worthwhile {
		return nil
	}
	group := &instance{facts: facts, static: static}
	origin := leader.instance
	if origin == nil && leader.Given > 0 {
		// Going back to this unit's own base gives equal partial applications one name, wherever they were first made.
		origin = u.partialBase(leader.Given, leader.Given+leader.Arity, leader.Applies)
	}
	if origin != nil {
		group.sources, group.slots, group.facts = origin.sources, origin.slots, slices.Clone(origin.facts)
		for i := range group.facts {
			if slot := origin.slot(int64(i)); slot != dropped {
				group.facts[i] = facts[slot]
			}
		}
		return u.declare(group, generation, constant)
	}
	for _, name := range leader.Group {
		member := u.Function(name)
		if member == nil || member.Body == nil {
			return nil
		}
		group.sources = append(group.sources, member)
	}
	return u.declare(group, generation, constant)
}

func (group *instance) slot(captured int64) int64 {
	if group.slots == nil {
		return captured
	}
	return group.slots[captured]
}

// declare returns the one instance that is like group, and declares its members if it is new.
func (u *Unit) declare(group *instance, generation int, constant bool) *instance {
	leader := group.sources[0]
	key := factsKey(leader.Name, group.facts, fmt.Sprint(group.slots, group.static, constant))
	if known := u.instances[key]; known != nil {
		return known
	}
	u.instances[key] = group
	var captured []summary.Fact
	for i, fact := range group.facts {
		if group.slot(int64(i)) != dropped {
			captured = append(captured, fact)
		}
	}
	first := leader.state == lowered && u.symbols[leader.Name] == nil
	names := make([]ir.Symbol, len(group.sources))
	for i, source := range group.sources {
		if names[i] = source.Name; !first {
			names[i] = u.derivedName(source.Name, key)
		}
		member := u.derive(source, names[i])
		member.Group, member.Captured, member.Generation, member.instance = names, captured, generation, group
		member.HasEnv = !constant && group.static == ""
		if member.Given > 0 && group.slots[member.Given] == dropped {
			member.Applies = group.facts[member.Given]
		}
		group.members = append(group.members, member)
	}
	if constant {
		group.static = names[0] + "$closure"
	}
	return group
}
