package types

// Operation is a function of the standard library that works on the structure of any value. Knowing that a value is
// one lets a use at a known type be compiled for that type.
type Operation uint8

// The operations.
const (
	NoOperation Operation = iota
	Compare
	Equal
	NotEqual
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
	Min
	Max
	Hash          // Hashtbl.hash
	LastOperation = Hash
)

// ComparisonNamed returns the operation that a primitive of the compiler performs, if any.
func ComparisonNamed(primitive string) Operation { return comparisons[primitive] }

var comparisons = map[string]Operation{
	"%compare": Compare, "%equal": Equal, "%notequal": NotEqual,
	"%lessthan": Less, "%lessequal": LessOrEqual, "%greaterthan": Greater, "%greaterequal": GreaterOrEqual,
}

// Arity returns the number of arguments.
func (op Operation) Arity() int {
	if op == Hash {
		return 1
	}
	return 2
}
