// Package wire is the binary encoding that the compiler's three file formats share: varints, a string table, and a
// header with a magic number, a version and a checksum.
package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"unsafe"
)

// Format identifies one kind of file.
type Format struct {
	Name    string // three letters, such as "cvi"
	Version uint32
}

const (
	magic      = "caravan."
	headerSize = len(magic) + 3 + 4 + 4
)

// ErrCorrupt reports a file that is cut short or damaged.
var ErrCorrupt = errors.New("the file is truncated or corrupt")

func checksum(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }

// Matches reports whether data claims to be of this format, in any version.
func (f Format) Matches(data []byte) bool {
	return len(data) >= len(magic)+3 && string(data[:len(magic)+3]) == magic+f.Name
}

// Writer builds a file.
type Writer struct {
	body    []byte
	table   []string
	indices map[string]int
}

// Len returns the offset of the next thing written, for Reader.At.
func (w *Writer) Len() int { return len(w.body) }

// Uint writes a count, an index or an enumeration.
func (w *Writer) Uint(n int) { w.body = binary.AppendUvarint(w.body, uint64(n)) }

// Int writes a signed number.
func (w *Writer) Int(n int64) { w.body = binary.AppendVarint(w.body, n) }

// Bool writes a flag.
func (w *Writer) Bool(b bool) {
	if b {
		w.Uint(1)
	} else {
		w.Uint(0)
	}
}

// String writes s, storing equal strings once.
func (w *Writer) String(s string) {
	index, ok := w.indices[s]
	if !ok {
		if w.indices == nil {
			w.indices = map[string]int{}
		}
		index = len(w.table)
		w.indices[s] = index
		w.table = append(w.table, s)
	}
	w.Uint(index)
}

// Bytes writes data in place.
func (w *Writer) Bytes(data []byte) {
	w.Uint(len(data))
	w.body = append(w.body, data...)
}

// Section writes what fill writes, in a form that Reader.Section can skip and decode later.
func (w *Writer) Section(fill func()) {
	start := len(w.body)
	w.body = append(w.body, 0, 0, 0, 0)
	fill()
	binary.LittleEndian.PutUint32(w.body[start:], uint32(len(w.body)-start-4))
}

// Take returns what has been written since the last Take, which must hold no string, for Part to read.
func (w *Writer) Take() []byte {
	part := w.body[:len(w.body):len(w.body)]
	if w.body = w.body[len(w.body):]; cap(w.body) < takeRoom/16 {
		w.body = make([]byte, 0, takeRoom)
	}
	return part
}

// takeRoom is how many bytes of small parts share one allocation.
const takeRoom = 4096

// Finish returns the whole file.
func (w *Writer) Finish(format Format) []byte {
	out := append(make([]byte, 0, headerSize+len(w.body)+24*len(w.table)), magic+format.Name...)
	out = binary.LittleEndian.AppendUint32(out, format.Version)
	out = binary.AppendUvarint(append(out, 0, 0, 0, 0), uint64(len(w.table)))
	for _, s := range w.table {
		out = binary.AppendUvarint(out, uint64(len(s)))
	}
	for _, s := range w.table {
		out = append(out, s...)
	}
	out = append(out, w.body...)
	binary.LittleEndian.PutUint32(out[headerSize-4:], checksum(out[headerSize:]))
	return out
}

// Reader decodes a file. After the first fault every read gives zero and Err reports it, so callers check once.
// A copy of a Reader reads independently of the original.
type Reader struct {
	body   []byte
	rest   []byte
	table  *stringTable
	failed bool
}

// stringTable holds a file's strings. The one with index i is text[ends[i]:ends[i+1]].
type stringTable struct {
	text string
	ends []uint32
}

// Open checks the header of data and returns a reader at the start of its contents. The strings that it reads
// are parts of data, which must never change.
func Open(format Format, data []byte) (Reader, error) {
	if !format.Matches(data) {
		return Reader{}, fmt.Errorf("this is not a Caravan .%s file", format.Name)
	}
	if len(data) < headerSize {
		return Reader{}, ErrCorrupt
	}
	if version := binary.LittleEndian.Uint32(data[headerSize-8:]); version != format.Version {
		return Reader{}, fmt.Errorf("this .%s file has format version %d and this compiler reads version %d: rebuild it",
			format.Name, version, format.Version)
	}
	if binary.LittleEndian.Uint32(data[headerSize-4:]) != checksum(data[headerSize:]) {
		return Reader{}, ErrCorrupt
	}
	r := Reader{rest: data[headerSize:]}
	ends, total := make([]uint32, 1+r.Count()), 0
	for i := range ends[1:] {
		total += r.Count()
		ends[i+1] = uint32(total)
	}
	text := r.take(total)
	if r.failed || total > math.MaxUint32 {
		return Reader{}, ErrCorrupt
	}
	r.table = &stringTable{unsafe.String(unsafe.SliceData(text), len(text)), ends}
	r.body = r.rest
	return r, nil
}

// Part returns a reader of what Writer.Take gave.
func Part(data []byte) Reader { return Reader{body: data, rest: data} }

// Fail marks the file as corrupt.
func (r *Reader) Fail() { r.failed, r.rest = true, nil }

// Err returns ErrCorrupt if any read has failed.
func (r *Reader) Err() error {
	if r.failed {
		return ErrCorrupt
	}
	return nil
}

// At returns a reader at an offset that Writer.Len gave.
func (r *Reader) At(offset int) Reader {
	at := Reader{body: r.body, rest: r.body, table: r.table}
	at.take(offset)
	return at
}

func (r *Reader) take(n int) []byte {
	if n > len(r.rest) {
		r.Fail()
		return nil
	}
	data := r.rest[:n:n]
	r.rest = r.rest[n:]
	return data
}

// Uint reads what Writer.Uint wrote. It is never negative.
func (r *Reader) Uint() int {
	if len(r.rest) > 0 && r.rest[0] < 0x80 {
		n := r.rest[0]
		r.rest = r.rest[1:]
		return int(n)
	}
	n, size := binary.Uvarint(r.rest)
	if size <= 0 || n>>62 != 0 {
		r.Fail()
		return 0
	}
	r.rest = r.rest[size:]
	return int(n)
}

// Index reads a number that must be less than limit.
func (r *Reader) Index(limit int) int {
	n := r.Uint()
	if n >= limit {
		r.Fail()
		return 0
	}
	return n
}

// Count reads the length of a list whose items take a byte or more each, so it is safe to allocate for.
func (r *Reader) Count() int { return r.Index(len(r.rest)) }

// Int reads what Writer.Int wrote.
func (r *Reader) Int() int64 {
	n, size := binary.Varint(r.rest)
	if size <= 0 {
		r.Fail()
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

// Bool reads what Writer.Bool wrote.
func (r *Reader) Bool() bool { return r.Uint() != 0 }

// String reads what Writer.String wrote.
func (r *Reader) String() string {
	if r.table == nil {
		r.Fail()
		return ""
	}
	index := r.Index(len(r.table.ends) - 1)
	if r.failed {
		return ""
	}
	return r.table.text[r.table.ends[index]:r.table.ends[index+1]]
}

// Bytes reads what Writer.Bytes wrote, without copying it.
func (r *Reader) Bytes() []byte { return r.take(r.Count()) }

// Section skips what Writer.Section wrote and returns a reader of it.
func (r *Reader) Section() Reader {
	var contents []byte
	if size := r.take(4); size != nil {
		contents = r.take(int(binary.LittleEndian.Uint32(size)))
	}
	return Reader{body: r.body, rest: contents, table: r.table, failed: r.failed}
}
