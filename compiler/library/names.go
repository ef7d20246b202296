// Package library says how modules are named and which modules a source file uses.
//
// The driver and the BUILD generator share it, so that what the generator writes in module_deps is exactly what the
// compiler goes on to read.
package library

import (
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Stdlib is the standard library's wrapper.
const Stdlib = "Stdlib"

// separator joins a wrapper and a member in a unit's name.
const separator = "__"

// ModuleName returns the module that a source or compiled file holds.
func ModuleName(path string) string {
	stem, _, _ := strings.Cut(filepath.Base(path), ".")
	return mapFirst(stem, unicode.ToUpper)
}

// FileStem returns the name, without extension, of a unit's compiled files.
func FileStem(unit string) string { return mapFirst(unit, unicode.ToLower) }

func mapFirst(name string, change func(rune) rune) string {
	first, size := utf8.DecodeRuneInString(name)
	if first == utf8.RuneError {
		return name
	}
	return string(change(first)) + name[size:]
}

// IsModuleName reports whether OCaml source can name a module so.
func IsModuleName(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first) && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '\''
	})
}

// IsSource reports whether path names an implementation or an interface.
func IsSource(path string) bool { return filepath.Ext(path) == ".ml" || IsInterface(path) }

// IsInterface reports whether path names an interface.
func IsInterface(path string) bool { return filepath.Ext(path) == ".mli" }

// UnitName returns the program-wide name of a library's module. The wrapper is empty if the library is unwrapped.
// The module that has the wrapper's own name is the library's front page.
func UnitName(wrapper, module string) string {
	if wrapper == "" || module == wrapper {
		return module
	}
	return wrapper + separator + module
}

// SplitUnit undoes UnitName for a member of a wrapped library.
func SplitUnit(unit string) (wrapper, member string, ok bool) {
	wrapper, member, ok = strings.Cut(unit, separator)
	if rest, longer := strings.CutPrefix(member, "_"); longer {
		wrapper, member = wrapper+"_", rest
	}
	return wrapper, member, ok && IsModuleName(member)
}
