package driver

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"

	"caravan/compiler/artifact"
	"caravan/compiler/library"
	"caravan/compiler/obj"
	"caravan/compiler/opt"
)

// compilation is one call of Session.Compile.
type compilation struct {
	*Session
	*Target
	ctx     context.Context
	pool    *pool
	imports *imports
	scope   library.Scope

	modules map[string]*module // by unit name
	tasks   []*task            // by rank
	// failed is set by the first error, after which no more code is generated.
	failed   atomic.Bool
	finished atomic.Int64
}

// module is a .ml file, a .mli file or both.
type module struct {
	name, unit string
	intf, impl *task

	// signature is set, unless there was an error, before typed is closed; likewise summary before optimised.
	signature        *artifact.Signature
	summary          *artifact.Summary
	typed, optimised chan struct{}

	summaryData []byte
	object      *obj.File
	report      opt.Result
}

// declarer returns the task that makes the module's signature.
func (m *module) declarer() *task {
	if m.intf != nil {
		return m.intf
	}
	return m.impl
}

// last returns the task after which the module is complete.
func (m *module) last() *task {
	if m.impl != nil {
		return m.impl
	}
	return m.intf
}

func (c *compilation) unitName(module string) string {
	if c.isStdlib && isOutsideStdlibWrapper(module) {
		return module
	}
	return library.UnitName(c.Wrapper, module)
}

func (c *compilation) addSources() error {
	c.modules = make(map[string]*module, len(c.Sources))
	for _, path := range c.Sources {
		name := library.ModuleName(path)
		unit := c.unitName(name)
		if c.Stdlib.Has(unit) {
			return fmt.Errorf("%s: the standard library already defines the module %s", path, unit)
		}
		m := c.modules[unit]
		if m == nil {
			m = &module{name: name, unit: unit, typed: make(chan struct{}), optimised: make(chan struct{})}
			c.modules[unit] = m
		}
		slot := &m.impl
		if library.IsInterface(path) {
			slot = &m.intf
		}
		if *slot == nil {
			*slot = &task{compilation: c, module: m, path: path, rank: len(c.tasks)}
			c.tasks = append(c.tasks, *slot)
		} else if filepath.Clean((*slot).path) != filepath.Clean(path) {
			return fmt.Errorf("%s and %s both define the module %s", (*slot).path, path, name)
		}
	}
	return nil
}

func (c *compilation) forEachFile(work func(*task)) {
	var running sync.WaitGroup
	for _, t := range c.tasks {
		running.Go(func() { work(t) })
	}
	running.Wait()
}

// finish prints every task's messages, in an order that does not depend on timing, and says how it all went.
func (c *compilation) finish() error {
	var failure error
	for _, t := range c.tasks {
		if t.err == nil {
			t.renderDiagnostics() // after a bad import or a fault they would only mislead
		}
		if _, err := c.Messages.Write(t.messages.Bytes()); err != nil {
			return err
		}
		if failure == nil {
			failure = t.err
		}
	}
	if failure == nil && c.failed.Load() {
		failure = ErrReported
	}
	if err := errors.Join(c.ctx.Err(), failure); err != nil {
		c.Incremental.save(c.tasks, false)
		return err
	}
	return nil
}

func (c *compilation) units() ([]*Unit, error) {
	var units []*Unit
	carried := newCarried(c)
	for _, t := range c.tasks {
		m := t.module
		if t != m.last() {
			continue
		}
		unit := &Unit{
			Name:      m.unit,
			Interface: &artifact.Interface{Own: m.signature},
			Summary:   m.summaryData,
			Object:    m.object,
			Optimised: m.report,
		}
		if c.Separate {
			var err error
			if unit.Interface, err = carried.complete(m); err != nil {
				return nil, err
			}
		}
		units = append(units, unit)
	}
	c.Incremental.save(c.tasks, true)
	return units, nil
}
