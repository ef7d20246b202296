package prims

import (
	"fmt"
	"strings"

	"caravan/compiler/ir"
	"caravan/compiler/lower/emit"
	"caravan/runtime/abi"
)

func (t table) addControl() {
	for _, name := range []string{"%identity", "%bytes_to_string", "%bytes_of_string"} {
		t.add(name, 1, func(c *Call) ir.Var { return c.Args[0] })
	}
	t.add("%ignore", 1, (*Call).unit)
	t.add("%opaque", 1, func(c *Call) ir.Var { return c.Op(ir.OpOpaque, ir.Value, c.Args[0]) })
	t.add("%apply", 2, func(c *Call) ir.Var { return c.Apply(c.Args[0], c.resultKind(), c.Args[1]) })
	t.add("%revapply", 2, func(c *Call) ir.Var { return c.Apply(c.Args[1], c.resultKind(), c.Args[0]) })
	t.add("%lazy_force", 1, func(c *Call) ir.Var { return Force(c.Function, c.Library, c.Args[0], c.resultKind()) })

	for name, raise := range map[string]func(*emit.Function, ir.Var){
		"%raise": (*emit.Function).Throw, "%reraise": (*emit.Function).Rethrow, "%raise_notrace": (*emit.Function).Raise,
	} {
		t.add(name, 1, func(c *Call) ir.Var {
			raise(c.Function, c.Args[0])
			return ir.NoVar
		})
	}
	t.add("%raise_with_backtrace", 2, func(c *Call) ir.Var {
		c.External("caml_restore_raw_backtrace", 0, ir.Int, c.Args...)
		c.Rethrow(c.Args[0])
		return ir.NoVar
	})

	t.add("%perform", 1, runtime("caml_perform"))
	t.add("%reperform", 3, runtime("caml_reperform"))
	t.add("%resume", 4, runtime("caml_resume"))
	t.add("%runstack", 3, runtime("caml_runstack"))
	t.add("%dls_get", 1, runtime("caml_dls_get"))
	t.add("%poll", 1, func(c *Call) ir.Var {
		c.Poll()
		return c.unit()
	})
}

// Force returns the value, of the given kind, of a lazy value. Only one that has not been forced yet takes a call.
func Force(f *emit.Function, library Library, lazy ir.Var, kind ir.Kind) ir.Var {
	var block, itself, forwarded, pending, done emit.Label
	f.If(f.Op(ir.OpIsInt, ir.Int, lazy), &itself, &block)
	f.Place(&block)
	tag := f.Emit(ir.Instr{Op: ir.OpBlockTag, Flags: ir.FlagMutable, Args: f.Operands(lazy)}, ir.Int)
	f.Table(tag, []int64{abi.ForcingTag, abi.LazyTag, abi.ForwardTag}, []*emit.Label{&pending, &pending, &forwarded}, &itself)
	f.Place(&forwarded)
	f.Goto(&done, f.MutableField(lazy, 0, kind))
	f.Place(&pending)
	force := library.LibraryValue("CamlinternalLazy", "force_lazy_block")
	f.Goto(&done, f.ApplyHinted(emit.Hints{Flags: ir.FlagNeverInlined}, force, kind, lazy))
	f.Place(&itself)
	f.Goto(&done, lazy)
	return f.Join(&done, kind)
}

func (t table) addSystem() {
	for name, value := range map[string]int64{
		"%big_endian": 0, "%word_size": 64, "%int_size": 63, "%max_wosize": 1<<(64-abi.SizeShift) - 1, "%backend_type": 0,
		"%ostype_unix": 1, "%ostype_win32": 0, "%ostype_cygwin": 0, "%frame_pointers": 0,
	} {
		t.add(name, 1, func(c *Call) ir.Var { return c.Int(value) })
	}
	t.add("%sys_argv", 0, func(c *Call) ir.Var { return c.External("caml_sys_argv", 0, ir.Value, c.unit()) })
}

func (t table) addPositions() {
	for name, describe := range map[string]func(*Call) ir.Var{
		"FILE":     func(c *Call) ir.Var { return c.String(c.Unit.File.Position(c.Span.Start).Filename) },
		"MODULE":   func(c *Call) ir.Var { return c.String(string(c.Unit.Name())) },
		"FUNCTION": func(c *Call) ir.Var { return c.String(c.functionName()) },
		"LINE":     func(c *Call) ir.Var { return c.Field(c.Const(c.Position()), 1, ir.Int) },
		"POS":      func(c *Call) ir.Var { return c.Const(c.Position(ir.IntConst(int64(c.endColumn())))) },
		"LOC": func(c *Call) ir.Var {
			start := c.Unit.File.Position(c.Span.Start)
			text := fmt.Sprintf("File %q, line %d, characters %d-%d", start.Filename, start.Line, start.Column, c.endColumn())
			return c.Const(c.Private("position", &ir.Data{Form: ir.StringData, Opaque: true, Bytes: text}))
		},
	} {
		t.add("%loc_"+name, anyPosition, func(c *Call) ir.Var {
			if len(c.Args) == 0 {
				return describe(c)
			}
			return c.Tuple(describe(c), c.Args[0])
		})
	}
}

// endColumn counts from the start of the span's first line.
func (c *Call) endColumn() int {
	return c.Unit.File.Position(c.Span.Start).Column + int(c.Span.End-c.Span.Start)
}

// MethodMark starts the scope name of a method. No operator that can be defined has a letter after it.
const MethodMark = "#"

func (c *Call) functionName() string {
	var text strings.Builder
	for i, name := range c.ScopeNames {
		isOperator := strings.ContainsAny(name[len(name)-1:], "!#$%&*+-./:<=>?@^|~")
		switch {
		case isOperator:
			name = ".(" + name + ")"
		case i > 0 && !strings.HasPrefix(name, MethodMark):
			name = "." + name
		}
		text.WriteString(name)
	}
	return text.String()
}
