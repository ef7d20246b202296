package types

// Variance is a set of facts about how a type depends on a parameter.
type Variance uint8

// The single facts. The first three are upper bounds and the rest lower bounds.
const (
	MayPos  Variance = 1 << iota // may occur positively
	MayNeg                       // may occur negatively
	MayWeak                      // may occur where the relaxed value restriction does not generalise
	Inj                          // the parameter is determined by the type
	Pos                          // does occur positively
	Neg                          // does occur negatively
	Inv                          // occurs invariantly, under a type that is not an abbreviation
)

// The usual combinations.
const (
	Bivariant       Variance = 0
	UnknownVariance          = MayPos | MayNeg | MayWeak
	Covariant                = MayPos | Pos | Inj
	Contravariant            = MayNeg | MayWeak | Neg | Inj
	Invariant                = Covariant | Contravariant | Inv
)

// Has reports whether v includes all of facts.
func (v Variance) Has(facts Variance) bool { return v&facts == facts }

// With returns v with facts, and what they imply, if on is true, and otherwise v.
func (v Variance) With(facts Variance, on bool) Variance {
	if !on {
		return v
	}
	if facts&Inv != 0 {
		facts |= Invariant
	}
	if facts&Pos != 0 {
		facts |= Covariant
	}
	if facts&Neg != 0 {
		facts |= Contravariant
	}
	if facts&MayNeg != 0 {
		facts |= MayWeak
	}
	return v | facts
}

// Conjugate returns v as seen from a negative position.
func (v Variance) Conjugate() Variance {
	return (v&^(MayPos|MayNeg|Pos|Neg)).
		With(MayPos, v.Has(MayNeg)).With(MayNeg, v.Has(MayPos)).
		With(Pos, v.Has(Neg)).With(Neg, v.Has(Pos))
}

// Compose returns the variance of a position of variance inner inside one of variance v.
func (v Variance) Compose(inner Variance) Variance {
	if v.Has(Inv) && inner.Has(Inj) {
		return Invariant
	}
	both := func(a, b Variance) bool { return v.Has(a) && inner.Has(b) }
	return Bivariant.
		With(MayPos, both(MayPos, MayPos) || both(MayNeg, MayNeg)).
		With(MayNeg, both(MayPos, MayNeg) || both(MayNeg, MayPos)).
		With(MayWeak, v.Has(MayWeak) && inner != 0 || v != 0 && inner.Has(MayWeak)).
		With(Inj, both(Inj, Inj)).
		With(Pos, both(Pos, Pos) || both(Neg, Neg)).
		With(Neg, both(Pos, Neg) || both(Neg, Pos))
}

// Strengthen drops MayWeak unless the position may be negative.
func (v Variance) Strengthen() Variance {
	if v.Has(MayNeg) {
		return v
	}
	return v &^ MayWeak
}

// UnknownVariances returns the variances of an abstract type's n parameters.
func UnknownVariances(n int, injective bool) []Variance {
	variances := make([]Variance, n)
	for i := range variances {
		variances[i] = UnknownVariance.With(Inj, injective)
	}
	return variances
}

// Separability says how a parameter must behave for a type to hold only floats or no floats.
type Separability uint8

// The demands on a parameter, weakest first.
const (
	Independent Separability = iota
	Separable
	DeeplySeparable
)

// Immediacy says whether all values of a type are unboxed integers.
type Immediacy uint8

// The degrees of immediacy, weakest first.
const (
	NotImmediate Immediacy = iota
	Immediate64
	Immediate
)
