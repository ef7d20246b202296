// Package artifact reads, shares and writes compiled files.
package artifact

import (
	"crypto/sha256"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"caravan/compiler/opt/summary"
)

// The extensions of compiled files.
const (
	InterfaceExt = ".cvi"
	SummaryExt   = ".cvx"
	ObjectExt    = ".cvo"
	ArchiveExt   = ".cva"
)

// Digest identifies some contents.
type Digest = [16]byte

// Sum returns the digest of data.
func Sum(data []byte) Digest {
	sum := sha256.Sum256(data)
	return Digest(sum[:])
}

// Summary is a loaded .cvx file.
type Summary struct {
	*summary.Summary
	Digest Digest
}

// DecodeSummary reads a .cvx file.
func DecodeSummary(data []byte) (*Summary, error) {
	decoded, err := summary.Decode(data)
	return &Summary{decoded, Sum(data)}, err
}

// Output is a file to write.
type Output struct {
	Path       string
	Data       []byte
	Executable bool
}

// Write writes every output beside its place and only then moves them all there, so that no reader sees part of a
// file and a full disk leaves nothing behind.
func Write(outputs ...Output) error {
	staged := map[string]string{}
	defer func() {
		for _, temporary := range staged {
			_ = os.Remove(temporary)
		}
	}()
	for _, output := range outputs {
		// Renaming would replace a device such as /dev/null.
		if info, err := os.Stat(output.Path); err == nil && !info.Mode().IsRegular() {
			if err := os.WriteFile(output.Path, output.Data, 0); err != nil {
				return writeError(output.Path, err)
			}
			continue
		}
		mode := fs.FileMode(0o666)
		if output.Executable {
			mode = 0o777
		}
		staged[output.Path] = filepath.Join(filepath.Dir(output.Path), ".caravan-"+strconv.FormatUint(rand.Uint64(), 36))
		if err := os.WriteFile(staged[output.Path], output.Data, mode); err != nil {
			return writeError(output.Path, err)
		}
	}
	for path, temporary := range staged {
		if err := os.Rename(temporary, path); err != nil {
			return writeError(path, err)
		}
		delete(staged, path)
	}
	return nil
}

// writeError names the output instead of its temporary file.
func writeError(path string, err error) error {
	return &fs.PathError{Op: "cannot write", Path: path, Err: errors.Unwrap(err)}
}
