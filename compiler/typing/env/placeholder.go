// Package env maps names to declarations.
package env

// Env is a typing environment.
type Env struct{}
