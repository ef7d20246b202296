package driver

import (
	"fmt"
	"os"
	"path/filepath"

	"caravan/compiler/artifact"
	"caravan/compiler/library"
	"caravan/compiler/obj"
	"caravan/compiler/source"
	"caravan/compiler/syntax"
	"caravan/compiler/wire"
	"github.com/golang/glog"
)

// BuildDir keeps, for each source file, its last result and the digests of all that went into it.
//
// A record is written whole and checked before use, so a damaged folder, or one that two builds share, only costs
// time. For the same reason no failure to read or write it is an error.
type BuildDir struct {
	Path string
	// Configuration describes all else that results depend on: the compiler, the standard library and the flags.
	Configuration string
}

var recordFormat = wire.Format{Name: "cvr", Version: 1}

type record struct {
	free                  []syntax.Dependency
	named                 string
	signatures, summaries map[string]artifact.Digest
	// The files are empty where the task does not make them.
	messages, cvi, cvx, cvo []byte
}

func (b *BuildDir) recordPath(t *task) string {
	return filepath.Join(b.Path, library.FileStem(t.module.unit)+filepath.Ext(t.path)+".record")
}

func (b *BuildDir) key(t *task) string {
	return fmt.Sprintf("%s %q %x %t", b.Configuration, t.path, t.sourceDigest, t.module.intf != nil)
}

// load returns the record of a task whose source has not changed, or nil.
func (b *BuildDir) load(t *task) *record {
	data, err := os.ReadFile(b.recordPath(t))
	if err != nil {
		return nil
	}
	r, err := wire.Open(recordFormat, data)
	if err != nil || r.String() != b.key(t) {
		return nil
	}
	rec := &record{free: make([]syntax.Dependency, r.Count())}
	for i := range rec.free {
		rec.free[i] = syntax.Dependency{
			Module: r.String(), Member: r.String(), Opened: r.Bool(),
			Span: source.Span{Start: source.Pos(r.Uint()), End: source.Pos(r.Uint())},
		}
	}
	rec.named, rec.signatures, rec.summaries = r.String(), readDigests(&r), readDigests(&r)
	rec.messages, rec.cvi, rec.cvx, rec.cvo = r.Bytes(), r.Bytes(), r.Bytes(), r.Bytes()
	if r.Err() != nil {
		return nil
	}
	return rec
}

func readDigests(r *wire.Reader) map[string]artifact.Digest {
	digests := map[string]artifact.Digest{}
	for range r.Count() {
		var digest artifact.Digest
		unit := r.String()
		copy(digest[:], r.Bytes())
		digests[unit] = digest
	}
	return digests
}

func (b *BuildDir) encode(t *task) []byte {
	var w wire.Writer
	w.String(b.key(t))
	w.Uint(len(t.free))
	for _, free := range t.free {
		w.String(free.Module)
		w.String(free.Member)
		w.Bool(free.Opened)
		w.Uint(int(free.Span.Start))
		w.Uint(int(free.Span.End))
	}
	w.String(fmt.Sprint(t.named))
	for _, digests := range []map[string]artifact.Digest{t.signaturesRead, t.summariesRead} {
		w.Uint(len(digests))
		for _, unit := range sortedKeys(digests) {
			digest := digests[unit]
			w.String(unit)
			w.Bytes(digest[:])
		}
	}
	m := t.module
	var cvi, cvx, cvo []byte
	if t == m.declarer() {
		cvi = (&artifact.Interface{Own: m.signature}).Encode()
	}
	if t == m.impl {
		cvx, cvo = m.summaryData, m.object.Encode()
	}
	for _, data := range [][]byte{t.messages.Bytes(), cvi, cvx, cvo} {
		w.Bytes(data)
	}
	return w.Finish(recordFormat)
}

// save records the tasks that were compiled. A build that fails does not create the folder. A nil b saves nothing.
func (b *BuildDir) save(tasks []*task, succeeded bool) {
	if b == nil {
		return
	}
	if _, err := os.Stat(b.Path); err != nil {
		if !succeeded || os.MkdirAll(b.Path, 0o777) != nil {
			return
		}
		_ = os.WriteFile(filepath.Join(b.Path, ".gitignore"), []byte("*\n"), 0o666)
	}
	for _, t := range tasks {
		if t.isFresh && !t.hasFailed() {
			if err := artifact.Write(artifact.Output{Path: b.recordPath(t), Data: b.encode(t)}); err != nil {
				glog.V(1).Info(err)
			}
		}
	}
}

// reuse takes the last build's result, if all that the task read then is still the same.
func (t *task) reuse() bool {
	rec := t.previous
	t.previous = nil
	if rec == nil || rec.named != fmt.Sprint(t.named) {
		return false
	}
	t.enter("checking the last build of")
	for unit, digest := range rec.signatures {
		if t.Stdlib.Has(unit) {
			continue
		}
		if found, err := t.findDeclaration(unit); found.whole == nil || err != nil || found.whole.Digest() != digest {
			return false
		}
	}
	for unit, digest := range rec.summaries {
		if t.Stdlib.Has(unit) {
			continue
		}
		var now artifact.Digest
		if found, err := t.findSummary(unit); found != nil && err == nil {
			now = found.Digest
		}
		if now != digest {
			return false
		}
	}

	m := t.module
	if t == m.impl {
		var err error
		if m.object, err = obj.Decode(rec.cvo); err != nil || m.setSummary(rec.cvx) != nil {
			return false
		}
	}
	if t == m.declarer() {
		file, err := artifact.DecodeInterface(rec.cvi)
		if err != nil {
			return false
		}
		m.signature = file.Own
	}
	t.messages.Write(rec.messages)
	t.reporter = nil
	return true
}
