package wire

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
)

var testFormat = Format{Name: "tst", Version: 7}

func sample() (file []byte, markOffset int) {
	var w Writer
	w.Uint(1<<62 - 1)
	w.Int(math.MinInt64)
	w.Bool(true)
	w.String("repeated")
	w.Section(func() {
		w.String("")
		w.Section(func() { w.String("repeated") })
	})
	markOffset = w.Len()
	w.Bytes([]byte{0, 255})
	w.Uint(128)
	return w.Finish(testFormat), markOffset
}

func TestRoundTrip(t *testing.T) {
	file, mark := sample()
	if n := strings.Count(string(file), "repeated"); n != 1 {
		t.Errorf("a string is stored %d times", n)
	}
	r, err := Open(testFormat, file)
	if err != nil {
		t.Fatal(err)
	}
	if r.Uint() != 1<<62-1 || r.Int() != math.MinInt64 || !r.Bool() || r.String() != "repeated" {
		t.Error("the scalars changed")
	}
	outer, marked := r.Section(), r.At(mark)
	for _, rest := range []*Reader{&r, &marked} {
		if !slices.Equal(rest.Bytes(), []byte{0, 255}) || rest.Uint() != 128 || rest.Err() != nil {
			t.Error("what follows the section changed")
		}
	}
	empty := outer.String()
	if inner := outer.Section(); empty != "" || inner.String() != "repeated" || inner.Err() != nil {
		t.Error("the section changed")
	}
	if outer.Uint() != 0 || !errors.Is(outer.Err(), ErrCorrupt) || r.Err() != nil {
		t.Error("reading past a section's end should fail it, and it alone")
	}
}

func TestDamageIsRefused(t *testing.T) {
	file, _ := sample()
	for i := range file {
		if _, err := Open(testFormat, file[:i]); err == nil {
			t.Errorf("the first %d bytes passed", i)
		}
		for bit := range 8 {
			damaged := slices.Clone(file)
			damaged[i] ^= 1 << bit
			if _, err := Open(testFormat, damaged); err == nil {
				t.Errorf("flipping bit %d of byte %d passed", bit, i)
			}
		}
	}
}

func TestOtherFormatsAreNamed(t *testing.T) {
	file, _ := sample()
	for format, want := range map[Format]string{{"cvx", 7}: "not a Caravan .cvx file", {"tst", 8}: "version 7 and this compiler reads version 8"} {
		if _, err := Open(format, file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("as %v: got %v, want %q", format, err, want)
		}
	}
}

// FuzzReader gives the contents a valid checksum, which would otherwise stop nearly every input.
func FuzzReader(f *testing.F) {
	file, _ := sample()
	f.Add(file[headerSize:], []byte{0, 1, 2, 3, 3, 4, 0})
	f.Add([]byte{0, 0xff, 0xff, 0xff, 0xff, 0x0f, 1}, []byte{5, 6, 2})
	f.Fuzz(func(t *testing.T, contents, reads []byte) {
		r, err := Open(testFormat, append(binary.LittleEndian.AppendUint32(slices.Clone(file[:headerSize-4]), checksum(contents)), contents...))
		if err != nil {
			return
		}
		for _, read := range reads {
			size := 0
			switch read % 7 {
			case 0:
				size = min(r.Uint(), 0)
			case 1:
				r.Int()
			case 2:
				size = len(r.String())
			case 3:
				r = r.Section()
			case 4:
				size = len(r.Bytes())
			case 5:
				size = r.Count()
			case 6:
				r = r.At(r.Uint())
			}
			if size < 0 || size > len(contents) || size > 0 && r.Err() != nil {
				t.Fatalf("read %d gave the size %d, with the error %v", read%7, size, r.Err())
			}
		}
	})
}
