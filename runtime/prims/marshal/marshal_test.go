package marshal

import (
	"bytes"
	"math/rand/v2"
	"sync"
	"testing"

	"caravan/runtime/abi"
	"caravan/runtime/machine"
	"caravan/runtime/prims/bigarray"
	"caravan/runtime/value"
)

var domain = sync.OnceValue(func() *machine.Domain {
	program := new(abi.Program)
	d := machine.Start(program)
	for i := range program.Exceptions {
		program.Exceptions[i] = uint64(d.Block(abi.ObjectTag, d.NewString(abi.PredefinedExceptions[i]), value.Int(-1-i)))
	}
	return d
})

// sample returns the data, with no header, of a value with every kind of item.
func sample(d *machine.Domain) []byte {
	text := d.NewString("shared")
	array, _ := bigarray.New(d, bigarray.Flags(bigarray.Int), []int{2, 3})
	clear(array.Bytes())
	v := d.Block(17, value.Int(-300), text, d.Block(1, text, d.NewFloat(1.5)), d.NewBoxed(abi.CustomNativeint, 1<<40),
		value.Value(array), d.Filled(2, abi.DoubleArrayTag, value.Unit), machine.NotFound.Constructor(), machine.Atom(0))
	return bytes.Clone(new(encoder).encode(d, v, value.EmptyList)[smallHeaderBytes:])
}

// read decodes data, checks that the outcome is Failure or a sound value no larger than the data can justify, and
// returns that value's data.
func read(t *testing.T, data []byte) (rewritten []byte) {
	d := domain()
	v := new(decoder).decode(d, (&header{objects: 1}).append(nil), data)
	if exception := d.Catch(); exception != 0 {
		if exception.Field(0) != machine.Failure.Constructor() {
			t.Fatalf("%x raises something other than Failure", data)
		}
		return nil
	}
	if words := new(encoder).reachableWords(v); words > 3*len(data) {
		t.Fatalf("%x takes %d words", data, words)
	}
	whole := new(encoder).encode(d, v, value.EmptyList)
	if d.Catch() != 0 {
		t.Fatalf("%x cannot be written again", data)
	}
	return whole[smallHeaderBytes:]
}

func TestWhatIsReadIsWrittenAlike(t *testing.T) {
	data := sample(domain())
	if got := read(t, data); !bytes.Equal(got, data) {
		t.Errorf("got %x, want %x", got, data)
	}
}

func TestInvalidDataRaises(t *testing.T) {
	invalid := [][]byte{
		{codeShared8, 1},
		{codeSmallBlock + 1<<4, codeShared8, 0},
		{codeBlock64, 0, 0xff, 0xff, 0xff, 0xff, 0xff, 0xfc, 0},
		{codeString64, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff},
		{codeFloats64Little, 0x20, 0, 0, 0, 0, 0, 0, 0},
		{codeBlock32, 0, 0, 4, abi.StringTag, codeSmallInt},
		{codeBlock32, 0, 0, 4, abi.ClosureTag, codeSmallInt},
		{codeCustomFixed, '_', '?', 0, 0, 0, 0, 0},
		{codeCodePointer, 0, 0, 0, 0},
	}
	whole := sample(domain())
	for length := range whole {
		invalid = append(invalid, whole[:length])
	}
	for _, data := range invalid {
		if read(t, data) != nil {
			t.Errorf("%x is accepted", data)
		}
	}
}

func TestDamagedDataIsSafe(t *testing.T) {
	random, whole := rand.New(rand.NewPCG(1, 2)), sample(domain())
	for range 20000 {
		data := bytes.Clone(whole)
		for range 1 + random.IntN(3) {
			data[random.IntN(len(data))] = byte(random.Uint32() >> random.IntN(8))
		}
		read(t, data)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(sample(domain()))
	f.Fuzz(func(t *testing.T, data []byte) { read(t, data) })
}
