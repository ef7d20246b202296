package lower

import (
	"fmt"
	"hash/fnv"
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/lower/emit"
	"caravan/compiler/lower/prims"
	"caravan/compiler/lower/repr"
	"caravan/compiler/typed"
	"caravan/compiler/types"
)

// The searches of Hashtbl and List compare keys through the runtime. The optimiser specialises them to a base type,
// which a kind can tell it. For a compound key, lowering supplies the comparison.

// tableFunctions are those of Hashtbl that take a table and then a key.
var tableFunctions = []string{"add", "replace", "remove", "find", "find_opt", "find_all", "mem"}

// tableFunction returns the function of Hashtbl that e names, made for its type of key, or NoVar.
// Hashtbl.MakeSeeded works on the same tables in the same way, given the same hash and equality.
func (l *lowerer) tableFunction(e *typed.IdentExpr) ir.Var {
	const unit = "Stdlib__Hashtbl"
	if !l.SpecialiseSearches || !slices.Contains(tableFunctions, e.Path.Name) || !e.IsLibrary(unit, e.Path.Name) {
		return ir.NoVar
	}
	keyType, _ := repr.Of(&e.Node).After(1).Arrow()
	key, ok := prims.KeyOf(keyType)
	if !ok {
		return ir.NoVar
	}
	functor := types.Global(unit).Path().Dot("MakeSeeded")
	text := fmt.Sprint(key)
	if _, made := l.tables[text]; !made {
		l.tables[text] = l.instantiateTable(functor, key, text)
	}
	signature := l.globalEnv.FindModule(functor).Type.(*types.Functor).Result
	fields := fieldTable{signature: l.globalEnv.ResolveModuleType(signature).(*types.Signature)}
	fields.number()
	return l.f.Field(l.block(l.tables[text]), fields.fields[componentName{types.ValueNames, e.Path.Name}], ir.Value)
}

// instantiateTable applies the functor in an item of its own, which runs before the current one.
func (l *lowerer) instantiateTable(functor *types.Path, key prims.Key, text string) (table module) {
	digest := fnv.New32a()
	digest.Write([]byte(text))
	binary := func(name string, body func(f *emit.Function, a, b ir.Var) ir.Var, first ir.Kind) ir.Var {
		return l.closure(name, func() { l.f.Return(body(l.f, l.f.Param(first), l.f.Param(ir.Value))) })
	}
	l.within(nil, func() {
		l.ownedBy(owner{symbol: l.unit.Unique(l.unit.Name(), fmt.Sprintf("Hashtbl_%08x", digest.Sum32()))}, func() {
			table = l.compute(func() ir.Var {
				argument := l.f.Tuple(binary("equal", key.Same, ir.Value), binary("seeded_hash", key.Hash, ir.Int))
				return l.f.Apply(l.component(functor, types.ModuleNames, l.globalEnv, ir.Value), ir.Value, argument)
			})
		})
	})
	return table
}

// searchList lowers a call of List.mem, List.assoc or their kin as a loop, or returns NoVar.
func (l *lowerer) searchList(callee *typed.IdentExpr, c call) ir.Var {
	name := callee.Path.Name
	if !l.SpecialiseSearches || !slices.Contains([]string{"mem", "mem_assoc", "assoc", "assoc_opt"}, name) ||
		!c.isLibrary("Stdlib__List", name, 2) {
		return ir.NoVar
	}
	keyType, _ := repr.Of(&callee.Node).Arrow()
	key, ok := prims.KeyOf(keyType)
	if !ok {
		return ir.NoVar
	}
	f, args, result := l.f, l.arguments(c.args), repr.Of(c.node).Kind()
	f.Span = c.node.Span
	var end, other, done emit.Label
	header := f.NewBlock(ir.Value)
	f.Jump(header, args[1])
	f.Block = header
	list := header.Params[0]
	f.Require(f.Compare(ir.Ne, list, f.Int(0)), &end)
	entry := f.Field(list, 0, ir.Value)
	candidate := entry
	if name != "mem" {
		candidate = f.Field(entry, 0, ir.Value)
	}
	f.Require(key.Same(f, candidate, args[0]), &other)
	switch name {
	case "assoc":
		f.Goto(&done, f.Field(entry, 1, result))
	case "assoc_opt":
		f.Goto(&done, f.Tuple(f.Field(entry, 1, ir.Value)))
	default:
		f.Goto(&done, f.Bool(true))
	}

	f.Place(&other)
	rest := f.Field(list, 1, ir.Value)
	f.Poll()
	f.Jump(header, rest)

	if f.Place(&end); name == "assoc" {
		// The library raises Not_found, so that the backtrace starts there.
		f.Goto(&done, f.Apply(l.storedValue(callee), result, args[0], list))
	} else {
		f.Goto(&done, f.Int(0))
	}
	return f.Join(&done, result)
}
