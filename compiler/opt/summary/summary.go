// Package summary reads and writes .cvx files: what the optimiser knows about a unit that other units can use.
package summary

import "caravan/compiler/wire"

// Format identifies a .cvx file.
var Format = wire.Format{Name: "cvx", Version: 1}

// Summary is a loaded .cvx file. It is safe to share between goroutines.
type Summary struct{}

// Decode reads a .cvx file.
func Decode(data []byte) (*Summary, error) {
	_, err := wire.Open(Format, data)
	return &Summary{}, err
}

// String returns the summary as text for people.
func (s *Summary) String() string { return "" }
