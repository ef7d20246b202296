package link_test

import (
	"bytes"
	"debug/dwarf"
	"debug/elf"
	"slices"
	"strings"
	"testing"

	"caravan/compiler/backend/native"
	"caravan/compiler/ir"
	"caravan/compiler/link"
	"caravan/compiler/obj"
)

func TestMain(m *testing.M) { native.Main(m) }

const library = `unit @Lib @Lib.init
data @Lib.module block 0 _ @Lib.closure
data @Lib.closure closure @Lib.unused with
data @$shared string "once"
func @Lib.unused -> value group @Lib.unused
b0(x)
  r = external @no_such_primitive(x)
  return(r)
func @Lib.text -> value
b0()
  return(@$shared)
func @Lib.init -> value
b0()
  box = alloc.0(1)
  setfield(@Lib.module, box)
  u = external @show_word(1w)
  return(u)
`

const client = `unit @Main @Main.init
data @$shared string "once"
func @Main.init -> value
b0()
  text = call @Lib.text()
  same = cmp.eq(text, @$shared)
  box = field.0(@Lib.module)
  one = field.0(box)
  two = add(same, one)
  w:word = untag(two)
  u = external @show_word(w)
  g = external @caml_gc_full_major(0)
  return(g)
`

func linked(t *testing.T, options link.Options, files ...*obj.File) *elf.File {
	t.Helper()
	return native.Must(elf.NewFile(bytes.NewReader(native.Must(link.Link(native.Runtime(t), files, options))(t))))(t)
}

func TestLinkInitialisesInOrderAndMergesSharedAtoms(t *testing.T) {
	if got := native.Run(t, "", native.CompileText(t, library), native.CompileText(t, client)); got != "1\n2\n" {
		t.Errorf("got %q", got)
	}
}

func TestLinkDropsTheFieldsThatNothingReads(t *testing.T) {
	symbols := native.Must(linked(t, link.Options{}, native.CompileText(t, library), native.CompileText(t, client)).Symbols())(t)
	for name, want := range map[string]bool{"Lib.text": true, "Lib.unused": false} {
		if got := slices.ContainsFunc(symbols, func(s elf.Symbol) bool { return s.Name == name }); got != want {
			t.Errorf("%s is in the symbol table: %t", name, got)
		}
	}
}

func TestLinkMergesEqualSpecialisations(t *testing.T) {
	const unit = `unit @U @U.init
func @U.count$$x -> value
b0(n)
  done = cmp.eq(n, 0)
  branch(done) b1 b2
b1()
  r = call @U.last$$x()
  return(r)
b2()
  m = sub(n, 1)
  s = call @U.count$$x(m)
  return(s)
func @U.last$$x -> value
b0()
  u = external @show_word(Nw)
  return(u)
func @U.init -> value
b0()
  u = call @U.count$$x(3)
  return(u)
`
	instance := func(name, shown string) *obj.File {
		return native.CompileText(t, strings.NewReplacer("@U", "@"+name, "Nw", shown).Replace(unit))
	}
	files := []*obj.File{instance("A", "1w"), instance("B", "2w"), instance("C", "1w")}
	var kept []string
	for _, symbol := range native.Must(linked(t, link.Options{}, files...).Symbols())(t) {
		if strings.HasSuffix(symbol.Name, "count$$x") {
			kept = append(kept, symbol.Name)
		}
	}
	if want := []string{"A.count$$x", "B.count$$x"}; !slices.Equal(kept, want) {
		t.Errorf("kept %q, want %q", kept, want)
	}
	if got := native.Run(t, "", files...); got != "1\n2\n1\n" {
		t.Errorf("got %q", got)
	}
}

func TestNoSegmentIsWritableAndExecutable(t *testing.T) {
	for _, segment := range linked(t, link.Options{}, native.CompileText(t, library)).Progs {
		if segment.Flags&elf.PF_W != 0 && segment.Flags&elf.PF_X != 0 {
			t.Errorf("%+v", segment.ProgHeader)
		}
	}
}

func TestLinkErrors(t *testing.T) {
	lib := native.CompileText(t, library)
	for want, files := range map[string][]*obj.File{
		"Main.init uses Lib.text, which none":                {native.CompileText(t, client)},
		"Lib.text, which none of the units linked before it": {native.CompileText(t, client), lib},
		"the module Lib is linked twice":                     {lib, lib},
		`Lib.unused uses the external "no_such_primitive"`:   {lib, native.CompileText(t, strings.Replace(client, "@$shared)", "@Lib.module)", 1))},
	} {
		if _, err := link.Link(native.Runtime(t), files, link.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestDebugLinkGivesCallsTheirLines(t *testing.T) {
	unit := native.Must(ir.Parse(client))(t)
	unit.Places = map[ir.Symbol][]ir.Place{"Main.init": {{File: "main.ml", Line: 12}}}
	unit.Funcs[0].Blocks[0].Instrs[0].Site = &ir.Site{Scope: "Main.init"}
	data := native.Must(linked(t, link.Options{Debug: true}, native.CompileText(t, library), native.Compile(t, unit)).DWARF())(t)
	reader := data.Reader()
	for entry := native.Must(reader.Next())(t); entry != nil; entry = native.Must(reader.Next())(t) {
		if entry.Val(dwarf.AttrName) != "main.ml" {
			continue
		}
		var line dwarf.LineEntry
		err := native.Must(data.LineReader(entry))(t).SeekPC(entry.Val(dwarf.AttrLowpc).(uint64), &line)
		if err != nil || line.File.Name != "main.ml" || line.Line != 12 {
			t.Errorf("got %+v, %v", line, err)
		}
		return
	}
	t.Error("no compilation unit is named main.ml")
}
