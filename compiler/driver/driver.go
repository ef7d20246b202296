// Package driver runs the compiler's stages over sets of source files, in parallel, and links the results.
//
// Each source file is a task. The tasks are put in one order that respects their dependencies, and a task may wait
// only for an earlier one. That rules out deadlock, and makes what a task can see independent of timing.
package driver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"caravan/compiler/artifact"
	"caravan/compiler/diag"
	"caravan/compiler/library"
	"caravan/compiler/obj"
	"caravan/compiler/opt"
)

// ErrReported says that the input has errors, which have been printed.
var ErrReported = errors.New("errors were reported")

// Fault is a failure of the compiler itself.
type Fault struct {
	Path, Stage string
	Cause       any
	Stack       []byte
}

func (f *Fault) Error() string {
	return fmt.Sprintf("internal error while %s %s: %v", f.Stage, f.Path, f.Cause)
}

// Session is the surroundings of one command.
type Session struct {
	// Dir is where relative paths start; empty for the current directory. It never reaches an output or a message.
	Dir string
	// Stdlib is nil only while the standard library itself is compiled.
	Stdlib *artifact.Archive
	Cache  *artifact.Cache
	// Messages receives diagnostics and dumps.
	Messages io.Writer
	Renderer diag.Renderer
	// Jobs is how many files are worked on at once, at least one.
	Jobs int
	// Progress, if not nil, is told as each file is begun, with how many are done. Calls may be concurrent.
	Progress func(done, total int, path string)
}

// Stage says how far to compile.
type Stage uint8

// The stages at which a compilation can stop.
const (
	Objects Stage = iota
	Types
	Syntax
)

// Options apply to every file of a target.
type Options struct {
	Warnings  diag.State
	Opens     []string
	StopAfter Stage
	// Optimiser is completed by the driver with Imports and DumpTo.
	Optimiser                                                opt.Options
	NoLabels, NoPervasives, StrictSequence, Unsafe, NoAssert bool
}

// Target is a set of source files that are compiled together.
type Target struct {
	Options
	Sources []string
	// Wrapper is the name of the library, if it is wrapped.
	Wrapper string
	// Imports are the .cvi and .cvx files of other modules.
	Imports []string
	// Separate promises the same bytes however the target is divided between commands, by using the summaries of only
	// those modules that a source names.
	Separate bool
	Bazel    BazelTarget
	// Incremental, if not nil, keeps results for the next build.
	Incremental *BuildDir

	isStdlib bool
}

// Unit is a compiled module.
type Unit struct {
	Name      string
	Interface *artifact.Interface
	// Summary and Object are nil if the module has no .ml, or if compilation stopped early.
	Summary []byte
	Object  *obj.File
	// Optimised is what the optimiser reported, unless the unit came from a BuildDir.
	Optimised opt.Result
}

// Outputs returns the unit's files, in dir.
func (u *Unit) Outputs(dir string) []artifact.Output {
	stem := filepath.Join(dir, library.FileStem(u.Name))
	outputs := []artifact.Output{{Path: stem + artifact.InterfaceExt, Data: u.Interface.Encode()}}
	if u.Object != nil {
		outputs = append(outputs,
			artifact.Output{Path: stem + artifact.SummaryExt, Data: u.Summary},
			artifact.Output{Path: stem + artifact.ObjectExt, Data: u.Object.Encode()})
	}
	return outputs
}

// Compile compiles a target and prints its diagnostics. It returns the units in the order of the sources wherever
// dependencies allow, and writes no output.
func (s *Session) Compile(ctx context.Context, target *Target) ([]*Unit, error) {
	c := &compilation{Session: s, Target: target, ctx: ctx, pool: newPool(s.Jobs)}
	if err := c.addSources(); err != nil {
		return nil, err
	}
	var err error
	if c.imports, err = newImports(s, target); err != nil {
		return nil, err
	}
	c.forEachFile((*task).scan)
	if c.StopAfter != Syntax && c.plan() {
		c.forEachFile((*task).compile)
	}
	if err := c.finish(); err != nil || c.StopAfter == Syntax {
		return nil, err
	}
	return c.units()
}

// Path returns where a path of the command line is found.
func (s *Session) Path(path string) string {
	if s.Dir == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.Dir, path)
}

// ReadFile reads a path of the command line, and names it so in an error.
func (s *Session) ReadFile(path string) ([]byte, error) { return s.readInto(nil, path) }

// readInto is ReadFile that uses the memory of buffer if that is enough.
func (s *Session) readInto(buffer []byte, path string) ([]byte, error) {
	contents := bytes.NewBuffer(buffer[:0])
	file, err := os.Open(s.Path(path))
	if err == nil {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			contents.Grow(int(info.Size()) + bytes.MinRead)
		}
		_, err = contents.ReadFrom(file)
		_ = file.Close() // nothing was written
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		pathErr.Op, pathErr.Path = "cannot read", path
	}
	return contents.Bytes(), err
}

// decodeFile reads a compiled file.
func decodeFile[T any](s *Session, path string, decode func([]byte) (*T, error)) (*T, error) {
	data, err := s.ReadFile(path)
	if err != nil {
		return nil, err
	}
	decoded, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return decoded, nil
}
