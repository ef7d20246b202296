package driver

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"caravan/compiler/artifact"
	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/library"
	"caravan/compiler/source"
	"caravan/compiler/syntax"
	"github.com/golang/glog"
)

// task is the work on one source file. While it runs, only its own goroutine touches it.
type task struct {
	*compilation
	module *module
	path   string
	rank   int

	reporter *diag.Reporter
	messages bytes.Buffer
	// err is a failure that is not about the source: a bad import, or a fault.
	err error

	sourceDigest artifact.Digest
	isParsed     bool
	signature    ast.Signature
	structure    ast.Structure
	free         []syntax.Dependency
	// named are the units that the source names, outside the standard library.
	named []string
	after []edge
	// doubtfulCycles are the errors to report if the source does use these units.
	doubtfulCycles map[string]*diag.Diagnostic

	signaturesRead, summariesRead map[string]artifact.Digest
	previous                      *record // from the last build, if the source is the same
	isFresh                       bool    // compiled to the end in this build

	stage string
	began time.Time
}

func (t *task) isInterface() bool { return t == t.module.intf }

// displayName keeps the place where the standard library was built out of backtraces and assertions.
func (t *task) displayName() string {
	if t.isStdlib {
		return filepath.Base(t.path)
	}
	return t.path
}

func (t *task) hasFailed() bool { return t.err != nil || t.reporter != nil && t.reporter.HasErrors() }

func (t *task) fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

// reject reports an error that is found while no task is running.
func (t *task) reject(d *diag.Diagnostic) {
	t.reporter.Report(d)
	t.failed.Store(true)
}

// enter notes the start of a stage, for fault reports and tracing.
func (t *task) enter(stage string) {
	if glog.V(1) {
		if t.stage != "" {
			glog.Infof("%s %s: %v", t.stage, t.path, time.Since(t.began))
		}
		t.began = time.Now()
	}
	if t.stage = stage; t.reporter != nil {
		t.reporter.Doing = source.Span{}
	}
}

// place names the file, and the line of the definition in hand if the stage has said which that is.
func (t *task) place() string {
	if t.reporter == nil || t.reporter.Doing.IsZero() {
		return t.path
	}
	return fmt.Sprintf("the definition at %s:%d", t.path, t.reporter.File.LineIndex(t.reporter.Doing.Start)+1)
}

// run does work on one of the pool's turns, and keeps a panic from reaching other tasks.
func (t *task) run(work func()) {
	t.pool.acquire(t.rank)
	defer func() {
		if cause := recover(); cause != nil {
			t.fail(&Fault{Path: t.place(), Stage: t.stage, Cause: cause, Stack: debug.Stack()})
		}
		if t.hasFailed() {
			t.failed.Store(true)
		}
		t.enter("")
		t.pool.release()
	}()
	work()
}

// scan reads the source and finds the modules that it names.
func (t *task) scan() {
	t.run(func() {
		content, err := t.ReadFile(t.path)
		t.reporter = diag.NewReporter(source.NewFile(t.displayName(), content), t.Warnings)
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			t.reporter.Errorf(source.Span{}, "Cannot read this file: %v", pathErr.Err)
			return
		}
		if !library.IsModuleName(t.module.name) {
			t.reporter.Warnf(diag.BadModuleName, source.Span{}, "this file's name makes the module %q, which no code can name.", t.module.name)
		}
		if t.Incremental != nil {
			t.sourceDigest = artifact.Sum(content)
			t.previous = t.Incremental.load(t)
		}
		switch {
		case t.previous != nil:
			t.free = t.previous.free
		case t.ctx.Err() != nil || !t.parse():
		case t.isInterface():
			t.free = syntax.Dependencies(t.signature)
		default:
			t.free = syntax.Dependencies(t.structure)
		}
	})
}

func (t *task) parse() bool {
	if !t.isParsed {
		t.enter("parsing")
		if t.isInterface() {
			t.signature, t.isParsed = syntax.ParseInterface(t.reporter)
		} else {
			t.structure, t.isParsed = syntax.Options{Unsafe: t.Unsafe}.ParseImplementation(t.reporter)
		}
	}
	return t.isParsed
}

// compile takes the file through every stage, once the signatures that it names exist.
func (t *task) compile() {
	m := t.module
	publishSignature, publishSummary := func() {}, func() {}
	if t == m.declarer() {
		publishSignature = sync.OnceFunc(func() { close(m.typed) })
	}
	if t == m.impl {
		publishSummary = sync.OnceFunc(func() { close(m.optimised) })
	}
	defer t.finished.Add(1)
	defer publishSummary()
	defer publishSignature()

	for _, e := range t.after {
		// Errors that only follow from another file's are not worth reporting.
		if <-e.to.module.typed; e.to.module.signature == nil {
			return
		}
	}
	t.run(func() {
		if t.hasFailed() || t.ctx.Err() != nil || t.reuse() || !t.parse() {
			return
		}
		if t.Progress != nil {
			t.Progress(int(t.finished.Load()), len(t.tasks), t.path)
		}
		t.signaturesRead, t.summariesRead = map[string]artifact.Digest{}, map[string]artifact.Digest{}
		if t.isInterface() {
			t.isFresh = t.checkInterface()
		} else {
			t.isFresh = t.compileImplementation(publishSignature, publishSummary)
		}
		t.explainUnboundModules()
	})
}

// renderDiagnostics moves the reporter's diagnostics to t.messages.
func (t *task) renderDiagnostics() {
	if t.reporter != nil {
		t.fail(t.Renderer.Render(&t.messages, t.reporter.Diagnostics()))
	}
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
