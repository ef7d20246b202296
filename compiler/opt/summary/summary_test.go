package summary

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"reflect"
	"slices"
	"testing"

	"caravan/compiler/ir"
)

const sampleUnit = `
data @Lib.table block mutable 3 1 _ 2@Lib.closure
data @Lib.name string "text"
func @Lib.f -> value env
b0(n:int, env)
  k = capture.0.1(env)
  switch(n) -5 b1 b2
b1() cold
  raise(k)
b2()
  x:float, y = call inlined @Other.g(n, 1.5d, -1w)
  return(y)
`

func sampleEntries(t testing.TB) []Entry {
	unit, err := ir.Parse(sampleUnit)
	if err != nil {
		t.Fatal(err)
	}
	body := unit.Funcs[0]
	body.Blocks[2].Instrs[0].Site = &ir.Site{Scope: "Other.h", Ordinal: 2, Caller: &ir.Site{Scope: "Lib.f", Ordinal: 300}}
	function := &Function{Name: "Lib.f", Group: []ir.Symbol{"Lib.f", "Lib.g"}, Body: body, Wrapper: body, Uses: []Use{Called | Compared, 0},
		Captured: []Fact{{Closure: "Lib.h"}}, Result: Fact{VarInfo: ir.FloatConst(2)}, Applies: Fact{VarInfo: ir.AddressConst("Lib.k")}}
	// Setting every plain field here makes the round trip fail if a new one is not encoded.
	for _, field := range reflect.ValueOf(function).Elem().Fields() {
		switch {
		case !field.IsZero():
		case field.Kind() == reflect.Bool:
			field.SetBool(true)
		case field.Kind() == reflect.String:
			field.SetString("Lib.other")
		case field.CanInt():
			field.SetInt(1)
		case field.CanUint():
			field.SetUint(1)
		}
	}
	return []Entry{
		{Name: "Lib", Global: &Fact{VarInfo: ir.AddressConst("Lib.table")}},
		{Name: "Lib.table", Data: unit.Data[0]},
		{Name: "Lib.name", Data: unit.Data[1]},
		{Name: "Lib.f", Function: function},
	}
}

func TestRoundTrip(t *testing.T) {
	entries := sampleEntries(t)
	file := Encode(entries)
	s, err := Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	var decoded []Entry
	for _, entry := range entries {
		decoded = append(decoded, *s.Lookup(entry.Name))
	}
	if !reflect.DeepEqual(decoded[:3], entries[:3]) || !bytes.Equal(Encode(decoded), file) || s.Lookup("Lib.absent") != nil {
		t.Fatalf("decoded as\n%s", s)
	}
	got, want := *decoded[3].Function, *entries[3].Function
	if got.String() != want.String() || !reflect.DeepEqual(got.Body.Blocks, want.Body.Blocks) {
		t.Errorf("the code came back as\n%s", &got)
	}
	if got.Body, got.Wrapper = want.Body, want.Wrapper; !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v\nwant %#v", got, want)
	}
}

// headerSize is that of the file's header, which ends with the checksum.
const headerSize = 19

// decodeAll reads everything in a file with the given contents and the right checksum, as `caravan inspect` would.
func decodeAll(contents []byte) string {
	file := binary.LittleEndian.AppendUint32(Encode(nil)[:headerSize-4], crc32.Checksum(contents, crc32.MakeTable(crc32.Castagnoli)))
	s, err := Decode(append(file, contents...))
	if err != nil {
		return ""
	}
	return s.String()
}

func TestDamagedEntriesDoNotPanic(t *testing.T) {
	contents := Encode(sampleEntries(t))[headerSize:]
	if decodeAll(contents) == "" {
		t.Fatal("the undamaged file was refused")
	}
	for i := range contents {
		for _, value := range []byte{0, 1, 3, 0x7f, 0xff} {
			damaged := slices.Clone(contents)
			damaged[i] = value
			decodeAll(damaged)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(Encode(sampleEntries(f))[headerSize:])
	f.Fuzz(func(_ *testing.T, contents []byte) { decodeAll(contents) })
}
