// Package memory lays out the address space and maps the memory that Go's collector never sees.
package memory

import (
	"syscall"
	"unsafe"
)

// The fixed regions. They lie below where the kernel puts mappings, so nothing is reserved: each is mapped as it
// fills. An address alone says which region a block is in.
const (
	GoBase     = 0x4400_0000_0000
	MarkBase   = 0x4800_0000_0000
	MajorBase  = 0x5000_0000_0000
	MajorBytes = 1 << 42
	YoungBase  = 0x6000_0000_0000
)

// The sizes of the processor's pages.
const (
	PageBytes     = 4 << 10
	HugePageBytes = 2 << 20
)

const (
	mapFixedNoReplace = 0x100000
	headroomBytes     = 16 << 20
)

// At returns a pointer to memory outside Go's heap. The address must not be 0: Go takes the result never to be nil.
func At[T any](address uintptr) *T { return (*T)(unsafe.Add(nil, address)) }

// Slice returns count elements of memory outside Go's heap.
func Slice[T any](address uintptr, count int) []T {
	// unsafe.Slice would check for overflow on every call.
	header := struct {
		data             unsafe.Pointer
		length, capacity int
	}{unsafe.Add(nil, address), count, count}
	return *(*[]T)(unsafe.Pointer(&header))
}

// Address is the inverse of At.
func Address[T any](pointer *T) uintptr { return uintptr(unsafe.Pointer(pointer)) }

// RoundUp rounds n up to a multiple of unit, a power of two.
func RoundUp(n, unit uintptr) uintptr { return (n + unit - 1) &^ (unit - 1) }

// Map returns size bytes of zeros, or 0 if the system has none.
func Map(size uintptr) uintptr { return mapWith(0, size, 0) }

// MapAt maps size bytes of zeros at address, and reports whether it could.
func MapAt(address, size uintptr) bool { return mapWith(address, size, mapFixedNoReplace) == address }

// mapWith refuses to take the last of a limited address space. Go's runtime needs some, to let the program handle Out_of_memory.
func mapWith(address, size, flags uintptr) uintptr {
	headroom := mmap(0, headroomBytes, 0)
	if headroom == 0 {
		return 0
	}
	defer Unmap(headroom, headroomBytes)
	return mmap(address, size, flags)
}

func mmap(address, size, flags uintptr) uintptr {
	mapped, _, errno := syscall.RawSyscall6(syscall.SYS_MMAP, address, size, syscall.PROT_READ|syscall.PROT_WRITE,
		syscall.MAP_PRIVATE|syscall.MAP_ANONYMOUS|flags, ^uintptr(0), 0)
	if errno != 0 {
		return 0
	}
	return mapped
}

// Unmap undoes Map or MapAt.
func Unmap(address, size uintptr) { _, _, _ = syscall.RawSyscall(syscall.SYS_MUNMAP, address, size, 0) }

// PreferHugePages asks for huge pages. A kernel may refuse, which only costs speed.
func PreferHugePages(address, size uintptr) { advise(address, size, syscall.MADV_HUGEPAGE) }

// Release gives pages back to the system. They stay mapped, and read as zeros.
func Release(address, size uintptr) { advise(address, size, syscall.MADV_DONTNEED) }

func advise(address, size, advice uintptr) {
	_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, address, size, advice)
}

// Fill sets every element of a slice.
func Fill[T any](elements []T, element T) {
	const direct, cached = 32, 2048
	filled := min(len(elements), direct)
	for i := range filled {
		elements[i] = element
	}
	for filled < len(elements) {
		filled += copy(elements[filled:], elements[:min(filled, cached)])
	}
}
