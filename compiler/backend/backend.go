// Package backend turns optimised IR into an object file.
package backend

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"

	"caravan/compiler/backend/amd64"
	"caravan/compiler/backend/support"
	"caravan/compiler/ir"
	"caravan/compiler/obj"
)

// Options control code generation. None of them changes the result.
type Options struct {
	// Workers is how many functions may be compiled at once. Zero means one.
	Workers int
}

// functionsPerWorker is how many functions make it worth starting another goroutine.
const functionsPerWorker = 32

// Compile generates the code and data of a unit that has been through the optimiser.
func Compile(unit *ir.Unit, options Options) *obj.File {
	return compileWith(unit, options).file
}

// Support returns the code and data that every program needs beside its own units.
func Support() *obj.File {
	b := compileWith(support.Unit(), Options{}, amd64.AdaptSymbol)
	b.addCode(amd64.Adapt(support.ApplyStubs()))
	return b.file
}

// compileWith compiles unit. The caller must go on to add the atoms that are named by more.
func compileWith(unit *ir.Unit, options Options, more ...ir.Symbol) *builder {
	b := newBuilder(unit, more)
	for _, code := range compileFuncs(unit, options.Workers) {
		b.addCode(code)
	}
	for _, data := range unit.Data {
		b.addData(data)
	}
	for _, global := range unit.Globals {
		b.addGlobal(global)
	}
	for name, places := range unit.Places {
		b.file.Scopes = append(b.file.Scopes, obj.Scope{Name: name, Places: places})
	}
	slices.SortFunc(b.file.Scopes, func(x, y obj.Scope) int { return cmp.Compare(x.Name, y.Name) })
	return b
}

func compileFuncs(unit *ir.Unit, workers int) []amd64.Code {
	graph := newCallGraph(unit)
	codes := make([]amd64.Code, len(unit.Funcs))
	faults := make([]string, len(unit.Funcs))
	var next atomic.Int64
	work := func() {
		var index int
		// A fault must reach the caller's goroutine, where the driver reports it.
		defer func() {
			if fault := recover(); fault != nil {
				faults[index] = fmt.Sprintf("generating code for %s: %v\n%s", unit.Funcs[index].Name, fault, debug.Stack())
			}
		}()
		compiler := amd64.NewCompiler(graph)
		for index = int(next.Add(1) - 1); index < len(codes); index = int(next.Add(1) - 1) {
			codes[index] = compiler.Compile(unit.Funcs[index])
		}
	}
	var helpers sync.WaitGroup
	for range min(workers, len(codes)/functionsPerWorker) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	if fault := cmp.Or(faults...); fault != "" {
		panic(fault)
	}
	return codes
}
