package image

import (
	"debug/elf"
	"debug/gosym"
)

const jumpSize = 5

// detour is a jump to be written over the start of a function of Go's runtime.
type detour struct {
	offset   int
	distance uint32
}

// findDetours looks the functions up in Go's own table, which stripping leaves. Programs run without any that it misses.
func (image *Image) findDetours(r *reader, file *elf.File) {
	lines, text := file.Section(".gopclntab"), file.Section(".text")
	if lines == nil || text == nil {
		return
	}
	table, err := gosym.NewTable(nil, gosym.NewLineTable(r.bytes(lines.Addr, lines.Size), text.Addr))
	if err != nil {
		return
	}
	for name, routine := range map[string]uint64{
		"runtime.sysReserveOS": image.Routines.GoReserve,
		"runtime.sysMapOS":     image.Routines.GoMap,
		"runtime.sysAllocOS":   image.Routines.GoAllocate,
	} {
		if function := table.LookupFunc(name); function != nil {
			image.detours = append(image.detours, detour{r.offset(function.Entry, jumpSize), uint32(routine - function.Entry - jumpSize)})
		}
	}
}
