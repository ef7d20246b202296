// Package unify relates types to one another in an environment: unification,
// with GADT equations in patterns; generality, equality, compatibility and
// subtyping; and what these rest on, the expansion of abbreviations and the
// keeping of levels and scopes.
package unify
