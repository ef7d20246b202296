// Package stdlib describes the pinned standard library.
package stdlib

import (
	_ "embed"
	"strings"
)

//go:embed SHA256SUMS
var sums string

// Files returns the names of the standard library's source files.
func Files() (names []string) {
	for line := range strings.Lines(sums) {
		names = append(names, strings.Fields(line)[1])
	}
	return names
}
