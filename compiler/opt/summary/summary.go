// Package summary reads and writes .cvx files: what the optimiser knows about a unit that other units can use.
//
// A summary holds no position, path or counter, so it changes only when something that a dependent could use does.
package summary

import (
	"fmt"
	"strings"
	"sync"

	"caravan/compiler/ir"
	"caravan/compiler/wire"
)

// Format identifies a .cvx file.
var Format = wire.Format{Name: "cvx", Version: 4}

// Fact is what is known of a value wherever it is seen: its kind, and that it is a constant or a certain closure.
type Fact struct {
	ir.VarInfo
	// Closure is the function that the value runs when applied, if the value is not a constant.
	Closure ir.Symbol
	// Holds is the function of the closure that the value, a block, was made with in its field HeldAt.
	Holds  ir.Symbol
	HeldAt int
}

// Symbols returns the symbols that the fact names, and empty ones.
func (f Fact) Symbols() []ir.Symbol { return []ir.Symbol{f.Sym, f.Closure, f.Holds} }

// Use says what a function does with a parameter, and so which arguments are worth specialising it for.
type Use uint8

// The uses.
const (
	Called   Use = 1 << iota // it, or something in it, is applied
	Compared                 // it reaches a polymorphic comparison or hash
)

// Function is what a caller can know about a function.
type Function struct {
	Name  ir.Symbol
	Group []ir.Symbol
	Arity int
	// HasEnv says that a direct call passes the closure after the arguments.
	HasEnv bool
	// Captured holds for every closure of this function, slot by slot.
	Captured []Fact
	Result   Fact
	// Given, if not 0, says that it completes a partial application to that many arguments, which fill its first slots.
	// The function applied is Applies if that is a constant, and otherwise in the last slot.
	Given   int
	Applies Fact
	// NeverReturns says that it can only raise or loop.
	NeverReturns bool
	Recursive    bool
	// Light says that it calls no OCaml function but on its way to raising, so the cost of calling it matters.
	Light bool
	// Generation counts the specialisations that led to this function.
	Generation         int
	Inline, Specialise ir.Hint
	Functor, Stub      bool

	// Body is the code to inline or specialise, if there is any; Size and Uses go with it.
	Body *ir.Func
	Size int
	Uses []Use
	// Wrapper, if there is one, does what the function does by calling a worker with a cheaper signature.
	Wrapper *ir.Func
	// ReturnsBlock says that the wrapper builds a block, which is only worth doing in a caller that may take it apart.
	ReturnsBlock bool
}

// Entry describes one symbol. One of its parts is set.
type Entry struct {
	Name     ir.Symbol
	Function *Function
	Data     *ir.Data
	Global   *Fact
}

// Summary is a loaded .cvx file. Entries are decoded on first use. It is safe to share between goroutines.
type Summary struct {
	slots []slot
	index map[ir.Symbol]*slot
}

type slot struct {
	once   sync.Once
	reader wire.Reader
	entry  Entry
}

// Decode reads a .cvx file.
func Decode(data []byte) (*Summary, error) {
	r, err := wire.Open(Format, data)
	if err != nil {
		return nil, err
	}
	s := &Summary{slots: make([]slot, r.Count())}
	s.index = make(map[ir.Symbol]*slot, len(s.slots))
	for i := range s.slots {
		slot := &s.slots[i]
		slot.entry.Name = ir.Symbol(r.String())
		slot.reader = r.Section()
		s.index[slot.entry.Name] = slot
	}
	return s, r.Err()
}

// Lookup returns what the summary says about a symbol, or nil. Callers must not change it.
func (s *Summary) Lookup(name ir.Symbol) *Entry {
	slot := s.index[name]
	if slot == nil {
		return nil
	}
	slot.once.Do(func() {
		d := decoder{Reader: slot.reader}
		// The checksum has passed, so a bad entry was made on purpose. Knowing nothing is always safe.
		if entry := d.entry(slot.entry.Name); d.Err() == nil {
			slot.entry = entry
		}
	})
	return &slot.entry
}

// String returns the summary as text for people.
func (s *Summary) String() string {
	var out strings.Builder
	for i := range s.slots {
		switch entry := s.Lookup(s.slots[i].entry.Name); {
		case entry.Data != nil:
			fmt.Fprintln(&out, entry.Data)
		case entry.Global != nil:
			fmt.Fprintf(&out, "global @%s %s\n", entry.Name, entry.Global)
		case entry.Function != nil:
			out.WriteString(entry.Function.String())
		}
	}
	return out.String()
}

func (f Fact) String() string {
	switch {
	case f.Form != ir.Variable:
		return f.VarInfo.String()
	case f.Closure != "":
		return "closure of @" + string(f.Closure)
	case f.Holds != "":
		return fmt.Sprintf("block with @%s in field %d", f.Holds, f.HeldAt)
	}
	return f.Kind.String()
}

func (f *Function) String() string {
	text := fmt.Sprintf("function @%s arity %d, captures %v, gives %s\n", f.Name, f.Arity, f.Captured, f.Result)
	if f.Body != nil {
		text += fmt.Sprintf("; body, size %d\n%s\n", f.Size, f.Body)
	}
	if f.Wrapper != nil {
		text += fmt.Sprintf("; wrapper\n%s\n", f.Wrapper)
	}
	return text
}
