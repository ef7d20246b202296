package env

import (
	"strings"

	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/types"
)

type delayedCheck struct {
	state diag.State
	run   func()
}

// Later queues check until the unit has been checked. It runs under the present warning settings.
func (e *Env) Later(check func()) {
	e.delayed = append(e.delayed, delayedCheck{e.Reporter.State, check})
}

// DelayedMark returns a point that DropDelayed can return to.
func (e *Env) DelayedMark() int { return len(e.delayed) }

// DropDelayed forgets the checks queued since mark.
func (e *Env) DropDelayed(mark int) { e.delayed = e.delayed[:mark] }

// RunDelayedChecks runs and forgets the queued checks.
func (e *Env) RunDelayedChecks() {
	for i := 0; i < len(e.delayed); i++ {
		e.withState(e.delayed[i].state, e.delayed[i].run)
	}
	e.delayed = nil
}

func (e *Env) withState(state diag.State, work func()) {
	defer e.Reporter.Restore(e.Reporter.State)
	e.Reporter.State = state
	work()
}

// TrackAs returns a Usage that causes warning w if nothing marks it, or nil if w is off.
func (e *Env) TrackAs(w diag.Warning, span source.Span, text string) *types.Usage {
	return e.track(w, span, func(uses types.Use) string {
		if uses != 0 {
			return ""
		}
		return text
	})
}

// track is TrackAs with a text that depends on the uses, and is empty for no warning.
func (e *Env) track(w diag.Warning, span source.Span, complaint func(types.Use) string) *types.Usage {
	if !e.Reporter.Enabled(w) {
		return nil
	}
	usage := &types.Usage{}
	e.Later(func() {
		if text := complaint(usage.Uses); text != "" {
			e.Reporter.Warnf(w, span, "%s", text)
		}
	})
	return usage
}

func mayBeUnused(name string) bool {
	return name == "" || name[0] == '_' || strings.Contains(name, "#")
}

// Track arranges for a warning if decl, or one of its constructors or fields, goes unused.
func (e *Env) Track(name string, decl types.Decl) {
	if mayBeUnused(name) {
		return
	}
	simple := func(w diag.Warning, kind string) {
		if info := decl.Common(); e.Reporter.Enabled(w) {
			info.Usage = e.TrackAs(w, info.Span, "the "+kind+" "+name+" is never used.")
		}
	}
	switch decl := decl.(type) {
	case *types.Value:
		simple(diag.UnusedValueDeclaration, "value")
	case *types.ModuleDecl:
		simple(diag.UnusedModule, "module")
	case *types.Extension:
		kind := "extension constructor"
		if decl.TypePath.Same(types.ExnPath) {
			kind = "exception"
		}
		e.trackConstructor(diag.UnusedExtension, kind, name, &decl.ConstructorDecl, decl.Private)
	case *types.TypeDecl:
		simple(diag.UnusedTypeDeclaration, "type")
		for _, constructor := range decl.Constructors {
			e.trackConstructor(diag.UnusedConstructor, "constructor", constructor.Name, constructor, decl.Private)
		}
		for _, label := range decl.Labels {
			e.trackField(label, decl.Private)
		}
	}
}

func (e *Env) trackConstructor(w diag.Warning, kind, name string, c *types.ConstructorDecl, private bool) {
	if e.inSignature || mayBeUnused(name) {
		return
	}
	c.Usage = e.track(w, c.Span, func(uses types.Use) string {
		switch {
		case uses == 0:
			return "the " + kind + " " + name + " is never used."
		case private || uses&(types.Constructed|types.Exported) != 0:
			return ""
		case uses&types.Read != 0:
			return "the " + kind + " " + name + " is matched, but never built."
		}
		return "the " + kind + " " + name + " is never built here, and is private to other modules."
	})
}

func (e *Env) trackField(label *types.LabelDecl, private bool) {
	if e.inSignature || mayBeUnused(label.Name) {
		return
	}
	label.Usage = e.track(diag.UnusedField, label.Span, func(uses types.Use) string {
		read := uses&(types.Read|types.ExportedPrivate) != 0
		switch {
		case uses&types.Exported != 0:
		case uses == 0 || private && !read:
			return "the field " + label.Name + " is never used."
		case !read:
			return "the field " + label.Name + " is written, but never read."
		case label.Mutable && !private && uses&types.Mutated == 0:
			return "the field " + label.Name + " is mutable, but never assigned."
		}
		return ""
	})
}
