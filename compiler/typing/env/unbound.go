package env

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/types"
)

func (e *Env) unbound(ns namespace, name *ast.LongIdent, parent *components) *diag.Diagnostic {
	failure := diag.Errorf(name.Span, "The %s %s is not defined", ns, name)
	failure = failure.WithHint(e.unboundHint(ns, name, parent))
	if ns == modules {
		failure.Code, failure.Subject = diag.UnboundModule, name.String()
	}
	other, confusable := map[namespace]namespace{modules: moduleTypes, moduleTypes: modules, classes: classTypes}[ns]
	if confusable && name.IsSimple() {
		if en, _ := e.lookupName(other, name.Name); en != nil {
			failure = failure.WithHint(name.Name + " names a " + other.String() + ", and a " + ns.String() + " is needed here.")
		}
	}
	return failure
}

// names lists, in no order, what parent contains, or what is in scope if parent is nil.
func (e *Env) names(ns namespace, parent *components) (names []string) {
	add := func(c *components) {
		names = slices.AppendSeq(names, c.index.Names(ns))
	}
	if parent != nil {
		add(parent)
		return names
	}
	e.table(ns).EachKey(func(name string) {
		if e.table(ns).Get(types.HashName(name), name).status != unusable {
			names = append(names, name)
		}
	})
	for o := e.opens; o != nil; o = o.outer {
		add(o.components)
	}
	return names
}

// ValueNames lists the values in scope, in no order, for spelling hints.
func (e *Env) ValueNames() []string { return e.names(values, nil) }

// foreignValues are what people bring from other languages.
var foreignValues = map[string]string{
	"%":      "The remainder is written mod.",
	"return": "There is no return: a function gives the value of its last expression.",
	"null":   "An absent value is None, of an option type.",
	"++":     "Use ^ to join strings, and @ to join lists.",
	"+=":     "For a reference, write r := !r + n.",
}

// unboundHint guesses what name was meant to be. A definition of that very name elsewhere beats a near spelling.
func (e *Env) unboundHint(ns namespace, name *ast.LongIdent, parent *components) string {
	spelling := diag.DidYouMean(name.Name, e.names(ns, parent))
	if parent != nil {
		if functor := e.componentsOf(parent.named(modules, "Make")); functor != nil && functor.functor != nil {
			if result, ok := e.ResolveModuleType(functor.functor.Result).(*types.Signature); ok && result.Index().Find(ns, name.Name) != types.NoMember {
				return fmt.Sprintf("The modules that %s.Make makes have it. Write module M = %[1]s.Make (...), and then M.%s.", name.Prefix, name.Name)
			}
		}
		return spelling
	}
	if en, _ := e.lookupName(ns, name.Name); en != nil || name.Span.IsZero() || e.Reporter == nil {
		return spelling
	}
	rest := e.Reporter.File.Content[name.Span.End:]
	if ns == values {
		module := strings.ToUpper(name.Name[:1]) + name.Name[1:]
		if en, _ := e.lookupName(modules, module); en != nil && strings.HasPrefix(rest, ".") {
			return "A module's name starts with a capital letter. Did you mean " + module + "?"
		}
		spelling = cmp.Or(foreignValues[name.Name], spelling)
	}
	if at := laterDefinition(ns, name.Name, rest); at >= 0 {
		line := e.Reporter.File.Position(name.Span.End + source.Pos(at)).Line
		return fmt.Sprintf("It is defined later, on line %d. Move that up, or join the two definitions with and.", line)
	}
	if qualified := e.qualifiedNames(ns, name.Name); len(qualified) > 0 && foreignValues[name.Name] == "" {
		return strings.TrimSpace(spelling + "\nIt exists as " + diag.Alternatives(qualified) + ".")
	}
	return spelling
}

// laterDefinition returns the offset in text of a line that looks like a top-level definition of name, or -1.
func laterDefinition(ns namespace, name, text string) int {
	keyword := map[namespace]string{values: `let(?: rec)?`, typeNames: `type(?: '\w+| \(.*?\))?`}[ns]
	if keyword == "" {
		return -1
	}
	if found := regexp.MustCompile(`\n` + keyword + ` ` + regexp.QuoteMeta(name) + `\s`).FindStringIndex(text); found != nil {
		return found[0] + 1
	}
	return -1
}

// qualifiedNames lists the members called name of the modules in scope, unless there are too many to help.
func (e *Env) qualifiedNames(ns namespace, name string) (qualified []string) {
	const most = 6
	for _, module := range slices.Compact(slices.Sorted(slices.Values(e.names(modules, nil)))) {
		en, _ := e.lookupName(modules, module)
		if en == nil || en.status >= unusable || strings.HasSuffix(module, "Labels") {
			continue
		}
		if c := e.componentsOf(en); c != nil && c.named(ns, name) != nil {
			if qualified = append(qualified, module+"."+name); len(qualified) > most {
				return nil
			}
		}
	}
	return qualified
}

func (e *Env) missingRecHint(definition source.Span) string {
	hint := "For a definition to refer to itself, write let rec"
	if e.Reporter == nil || e.Reporter.File == nil {
		return hint
	}
	return hint + " on line " + strconv.Itoa(e.Reporter.File.Position(definition.Start).Line) + "."
}
