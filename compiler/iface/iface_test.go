package iface_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"caravan/compiler/diag"
	"caravan/compiler/iface"
	"caravan/compiler/source"
	"caravan/compiler/syntax"
	"caravan/compiler/types"
	"caravan/compiler/typing"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
)

// everyForm has each form of item and type, written as the printer writes it.
const everyForm = `type +!'a t
type 'a tree = Leaf | Node of 'a tree * 'a | Named of { mutable name : string; }
and forest = { trees : 'a. 'a tree list; }
type 'a witness = Int : int witness | Pair : 'b witness * 'c witness -> ('b * 'c) witness
type wrapped = Wrapped of int [@@unboxed]
type id = private int
type small [@@immediate]
type 'a first = 'b constraint 'a = 'b * int
type event = ..
type event += Click of int
exception Failed of string
val map : f:('a -> 'b) -> ?limit:int -> 'a t -> 'b t
val ( + ) : int -> int -> int
external length : string -> int = "length" "fast_length" [@@noalloc]
val tags : ([< ` + "`A | `B of int & string > `A ] as 'a) -> [> `C of 'a ]" + `
val stream : < next : 'a; peek : 'b. 'b -> 'b; .. > as 'a
module type S = sig type t val x : t end
module type Unknown
module F : functor (X : S) -> sig type u = X.t list end
module G : functor () -> S
module M : S
module N = M
val applied : F(M).u
val packed : (module S with type t = int)
class ['a] cell : 'a -> object ('b)
  val mutable content : 'a
  method copy : 'b
  method private hidden : int
end
class type shape = object method area : int end
val area : #shape -> int
`

type loader map[string]*types.Unit

func (l loader) Resolve(name string) (string, bool) { return name, l[name] != nil }

func (l loader) Load(name string) (*types.Unit, error) {
	if l[name] == nil {
		return nil, env.ErrNoUnit
	}
	return l[name], nil
}

// compile returns the interface file of an .mli, or of an .ml without one.
func compile(t testing.TB, name, text string, others loader) ([]byte, []iface.Mention) {
	t.Helper()
	reporter := diag.NewReporter(source.NewFile(name, []byte(text)), diag.State{})
	config := typing.Config{Unit: "Case", Loader: others, NoPervasives: true, Reporter: reporter}
	var checked *typing.Interface
	if strings.HasSuffix(name, ".mli") {
		signature, _ := syntax.ParseInterface(reporter)
		checked = typing.CheckInterface(config, signature)
	} else {
		structure, _ := syntax.ParseImplementation(reporter)
		if implementation := typing.CheckImplementation(config, structure, nil); implementation != nil {
			checked = &implementation.Interface
		}
	}
	if reporter.HasErrors() {
		t.Error(reporter.Diagnostics()[0])
		return nil, nil
	}
	return iface.Encode(&types.Unit{Name: "Case", Signature: checked.Signature})
}

func decode(t testing.TB, data []byte) *types.Unit {
	t.Helper()
	unit, err := iface.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return unit
}

func words(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestRoundTrip(t *testing.T) {
	data, _ := compile(t, "case.mli", everyForm, nil)
	unit := decode(t, data)
	if got := printer.Unit(unit); words(got) != words(everyForm) {
		t.Errorf("the interface reads back as:\n%s", got)
	}
	if again, _ := iface.Encode(unit); !bytes.Equal(again, data) {
		t.Error("the decoded interface encodes to other bytes")
	}
}

func TestBytesDependOnTheSignatureAlone(t *testing.T) {
	want, _ := compile(t, "case.ml", "type t = A let f (x : int) = x let g = A", nil)
	for _, edited := range []string{
		"(* a comment *)\n\ntype t =\n  | A\nlet f (x : int) = x\nlet g = A",
		"type t = A let f (_ : int) = 0 let g = let module Local = struct type u = B end in A",
		"let g = 1 type t = A let f (x : int) = let y = x in y let g = A",
	} {
		if got, _ := compile(t, "other.ml", edited, nil); !bytes.Equal(got, want) {
			t.Errorf("other bytes for: %s", edited)
		}
	}
	if got, _ := compile(t, "case.ml", "type t = A let f x = x let g = A", nil); bytes.Equal(got, want) {
		t.Error("another type gives the same bytes")
	}
}

func TestMentions(t *testing.T) {
	data, _ := compile(t, "case.mli", "type t", nil)
	unit := decode(t, data)
	others := loader{"A": unit, "B": unit, "C": unit, "Wrapper": types.NewNamespace("Wrapper", map[string]string{"Member": "C"})}
	_, got := compile(t, "case.mli", "val x : Wrapper.Member.t * A.t module Alias = B", others)
	if want := []iface.Mention{{Unit: "A", Member: "t"}, {Unit: "B"}, {Unit: "C", Member: "t"}}; !slices.Equal(got, want) {
		t.Errorf("mentions are %v, want %v", got, want)
	}
}

func TestUnitsShareAnInterface(t *testing.T) {
	data, _ := compile(t, "case.mli", everyForm, nil)
	shared := decode(t, data)
	const client = `
		let tagged = Lib.tags ` + "`A" + `
		let mapped x = Lib.map ~f:(fun n -> Lib.(n + 1)) x
		let peeked = Lib.stream#next#peek Lib.Leaf
		module A = Lib.F (Lib.N)
		class c = object inherit [int] Lib.cell 1 method area = content end
		let area = Lib.area (new c)
		module Same : module type of Lib = Lib`
	results := make([][]byte, 8)
	var running sync.WaitGroup
	for i := range results {
		running.Go(func() { results[i], _ = compile(t, "client.ml", client, loader{"Lib": shared}) })
	}
	running.Wait()
	for _, result := range results {
		if !bytes.Equal(result, results[0]) {
			t.Error("the same client gave different interfaces")
		}
	}
	if after, _ := iface.Encode(shared); !bytes.Equal(after, data) {
		t.Error("checking the clients changed the shared interface")
	}
}

func TestDamageIsRefused(t *testing.T) {
	data, _ := compile(t, "case.mli", everyForm, nil)
	for i := range data {
		damaged := slices.Clone(data)
		damaged[i] ^= 0x10
		if _, err := iface.Decode(damaged); err == nil {
			t.Errorf("a change to byte %d was not noticed", i)
		}
		if _, err := iface.Decode(data[:i]); err == nil {
			t.Errorf("a file cut at byte %d was not noticed", i)
		}
	}
}

// FuzzDecode reads and prints files whose checksums are right, whatever else is wrong with them.
func FuzzDecode(f *testing.F) {
	data, _ := compile(f, "case.mli", everyForm, nil)
	const headerSize = 19
	header, body := data[:headerSize-4], data[headerSize:]
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		damaged := slices.Clone(body)
		damaged[random.IntN(len(damaged))] = byte(random.IntN(30))
		f.Add(damaged)
	}
	f.Fuzz(func(_ *testing.T, body []byte) {
		file := binary.LittleEndian.AppendUint32(slices.Clone(header), crc32.Checksum(body, crc32.MakeTable(crc32.Castagnoli)))
		if unit, err := iface.Decode(append(file, body...)); err == nil {
			_ = diag.Catch(func() { printer.Unit(unit) })
		}
	})
}
