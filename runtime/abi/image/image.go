// Package image reads the descriptor of the runtime's executable, which may be stripped, for the linker.
package image

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"unsafe"

	"caravan/runtime/abi"
)

// Image is what the linker needs to know about the runtime's executable.
type Image struct {
	Routines   abi.Routines
	Primitives map[string]Primitive
	SavedStack [3]uint64

	programOffset int
	detours       []detour
}

// Primitive says how to call a primitive. Exactly one field is set.
type Primitive struct {
	Code    uint64 // call this address
	Closure uint64 // jump to Routines.Gate with this in R11
}

// slice, descriptor and goPrimitive are the file's view of a Go slice, abi.Descriptor and abi.Primitive.
type slice struct{ Address, Length, Capacity uint64 }

type descriptor struct {
	Magic, Version     uint64
	Program            abi.Program
	Routines           uint64
	Primitives, Direct slice
	SavedStack         [3]uint64
}

type goPrimitive struct{ Name, NameLength, Type, Closure uint64 }

// Read finds the descriptor in the bytes of the runtime's executable.
func Read(executable []byte) (*Image, error) {
	file, err := elf.NewFile(bytes.NewReader(executable))
	if err != nil {
		return nil, fmt.Errorf("the runtime is not an ELF executable: %w", err)
	}
	r := reader{executable: executable, segments: file.Progs}
	address, found := r.findDescriptor()
	if !found {
		return nil, errors.New("the runtime is not from this version of Caravan")
	}
	root := load[descriptor](&r, address)
	image := &Image{
		Routines:      load[abi.Routines](&r, root.Routines),
		Primitives:    make(map[string]Primitive, 512),
		SavedStack:    root.SavedStack,
		programOffset: r.offset(address, 1) + int(unsafe.Offsetof(root.Program)),
	}
	for i := uint64(0); i < root.Primitives.Length && r.err == nil; i++ {
		image.addGoTable(&r, load[slice](&r, load[uint64](&r, root.Primitives.Address+8*i)))
	}
	for i := uint64(0); i < root.Direct.Length && r.err == nil; i++ {
		image.addDirectTable(&r, load[uint64](&r, root.Direct.Address+8*i))
	}
	image.findDetours(&r, file)
	if r.err != nil {
		return nil, r.err
	}
	return image, nil
}

// SetProgram writes program into a copy of the executable that the image was read from, and puts in
// the routines that replace Go's.
func (image *Image) SetProgram(executable []byte, program *abi.Program) error {
	binary.LittleEndian.PutUint64(executable[unsafe.Offsetof(elf.Header64{}.Entry):], image.Routines.Entry)
	for _, d := range image.detours {
		executable[d.offset] = abi.LongJumpOpcode
		binary.LittleEndian.PutUint32(executable[d.offset+1:], d.distance)
	}
	_, err := binary.Encode(executable[image.programOffset:], binary.LittleEndian, program)
	return err
}

func (image *Image) addGoTable(r *reader, table slice) {
	for i := uint64(0); i < table.Length && r.err == nil; i++ {
		entry := load[goPrimitive](r, table.Address+i*uint64(unsafe.Sizeof(goPrimitive{})))
		name := string(r.bytes(entry.Name, entry.NameLength))
		if _, repeated := image.Primitives[name]; r.err == nil && (repeated || entry.Closure == 0) {
			r.err = fmt.Errorf("the runtime's primitive %s is defined twice, or not statically", name)
		}
		image.Primitives[name] = Primitive{Closure: entry.Closure}
	}
}

func (image *Image) addDirectTable(r *reader, address uint64) {
	for ; ; address += uint64(unsafe.Sizeof(abi.DirectPrimitive{})) {
		entry := load[abi.DirectPrimitive](r, address)
		if entry.Code == 0 {
			return
		}
		image.Primitives[string(bytes.TrimRight(entry.Name[:], "\x00"))] = Primitive{Code: entry.Code}
	}
}

// reader reads the executable by address. After its first error it yields zeros.
type reader struct {
	executable []byte
	segments   []*elf.Prog
	err        error
}

func (r *reader) findDescriptor() (address uint64, found bool) {
	magic := binary.LittleEndian.AppendUint64(nil, abi.DescriptorMagic)
	magic = binary.LittleEndian.AppendUint64(magic, abi.DescriptorVersion)
	for _, segment := range r.segments {
		if segment.Type == elf.PT_LOAD && segment.Flags&elf.PF_W != 0 {
			if at := bytes.Index(r.bytes(segment.Vaddr, segment.Filesz), magic); at >= 0 {
				return segment.Vaddr + uint64(at), true
			}
		}
	}
	return 0, false
}

// offset returns where size bytes at address lie in the file, or -1.
func (r *reader) offset(address, size uint64) int {
	for _, segment := range r.segments {
		within := address - segment.Vaddr
		inFile := segment.Off <= uint64(len(r.executable)) && segment.Filesz <= uint64(len(r.executable))-segment.Off
		if segment.Type == elf.PT_LOAD && inFile && within <= segment.Filesz && size <= segment.Filesz-within {
			return int(segment.Off + within)
		}
	}
	if r.err == nil {
		r.err = fmt.Errorf("the runtime is damaged: it has no data at %#x", address)
	}
	return -1
}

func (r *reader) bytes(address, size uint64) []byte {
	offset := r.offset(address, size)
	if r.err != nil {
		return nil
	}
	return r.executable[offset:][:size]
}

func load[T any](r *reader, address uint64) (result T) {
	if data := r.bytes(address, uint64(unsafe.Sizeof(result))); r.err == nil {
		_, r.err = binary.Decode(data, binary.LittleEndian, &result)
	}
	return result
}
