package artifact

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"caravan/compiler/library"
)

// Archive is a .cva file: the compiled files of a library in an uncompressed zip, dependencies first.
// Members are read when they are first asked for. It is safe for concurrent use.
type Archive struct {
	Path string
	// Units lists the units that have code, in the archive's order.
	Units []string

	info       fs.FileInfo
	objects    map[string]*zip.File
	interfaces map[string]func() (*Interface, error)
	summaries  map[string]func() (*Summary, error)
}

// EncodeArchive returns an archive of the given files.
func EncodeArchive(members []Output) ([]byte, error) {
	var buf bytes.Buffer
	archive := zip.NewWriter(&buf)
	for _, member := range members {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: member.Path, Method: zip.Store})
		if err != nil {
			return nil, err
		}
		if _, err := w.Write(member.Data); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return buf.Bytes(), err
}

// OpenArchive opens a .cva file, which stays open until the result is garbage.
func OpenArchive(path string) (*Archive, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	contents, err := zip.NewReader(file, info.Size())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	a := &Archive{
		Path:       path,
		info:       info,
		objects:    map[string]*zip.File{},
		interfaces: map[string]func() (*Interface, error){},
		summaries:  map[string]func() (*Summary, error){},
	}
	for _, member := range contents.File {
		switch unit := library.ModuleName(member.Name); filepath.Ext(member.Name) {
		case InterfaceExt:
			a.interfaces[unit] = lazily(a, member, DecodeInterface)
		case SummaryExt:
			a.summaries[unit] = lazily(a, member, DecodeSummary)
		case ObjectExt:
			a.objects[unit] = member
			a.Units = append(a.Units, unit)
		}
	}
	return a, nil
}

func lazily[T any](a *Archive, member *zip.File, decode func([]byte) (*T, error)) func() (*T, error) {
	return sync.OnceValues(func() (*T, error) {
		data, err := a.read(member)
		if err != nil {
			return nil, err
		}
		decoded, err := decode(data)
		return decoded, a.blame(member, err)
	})
}

func (a *Archive) read(member *zip.File) ([]byte, error) {
	// Each member has a checksum of its own, so the zip's need not be computed.
	r, err := member.OpenRaw()
	if err != nil {
		return nil, a.blame(member, err)
	}
	data := make([]byte, min(member.CompressedSize64, uint64(a.info.Size())))
	_, err = io.ReadFull(r, data)
	return data, a.blame(member, err)
}

func (a *Archive) blame(member *zip.File, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s(%s): %w", a.Path, member.Name, err)
}

// Has reports whether the archive holds a unit. A nil archive holds none.
func (a *Archive) Has(unit string) bool {
	return a != nil && (a.interfaces[unit] != nil || a.objects[unit] != nil)
}

// Interface returns the interface of a unit, or nil.
func (a *Archive) Interface(unit string) (*Interface, error) {
	if a == nil || a.interfaces[unit] == nil {
		return nil, nil
	}
	return a.interfaces[unit]()
}

// Summary returns the summary of a unit, or nil.
func (a *Archive) Summary(unit string) (*Summary, error) {
	if a == nil || a.summaries[unit] == nil {
		return nil, nil
	}
	return a.summaries[unit]()
}

// Object returns the .cvo file of one of Units.
func (a *Archive) Object(unit string) ([]byte, error) { return a.read(a.objects[unit]) }
