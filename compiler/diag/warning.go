package diag

// Warning is a warning's number, the same as OCaml's.
type Warning uint8

// The warnings.
const (
	CommentStart                       Warning = 1
	CommentNotEnd                      Warning = 2
	FragileMatch                       Warning = 4
	IgnoredPartialApplication          Warning = 5
	LabelsOmitted                      Warning = 6
	MethodOverride                     Warning = 7
	PartialMatch                       Warning = 8
	MissingRecordFieldPattern          Warning = 9
	NonUnitStatement                   Warning = 10
	RedundantCase                      Warning = 11
	RedundantSubpat                    Warning = 12
	InstanceVariableOverride           Warning = 13
	IllegalBackslash                   Warning = 14
	ImplicitPublicMethods              Warning = 15
	UnerasableOptionalArgument         Warning = 16
	UndeclaredVirtualMethod            Warning = 17
	NotPrincipal                       Warning = 18
	NonPrincipalLabels                 Warning = 19
	IgnoredExtraArgument               Warning = 20
	NonreturningStatement              Warning = 21
	Preprocessor                       Warning = 22
	UselessRecordWith                  Warning = 23
	BadModuleName                      Warning = 24
	UnusedVar                          Warning = 26
	UnusedVarStrict                    Warning = 27
	WildcardArgToConstantConstr        Warning = 28
	EolInString                        Warning = 29
	DuplicateDefinitions               Warning = 30
	ModuleLinkedTwice                  Warning = 31
	UnusedValueDeclaration             Warning = 32
	UnusedOpen                         Warning = 33
	UnusedTypeDeclaration              Warning = 34
	UnusedForIndex                     Warning = 35
	UnusedAncestor                     Warning = 36
	UnusedConstructor                  Warning = 37
	UnusedExtension                    Warning = 38
	UnusedRecFlag                      Warning = 39
	NameOutOfScope                     Warning = 40
	AmbiguousName                      Warning = 41
	DisambiguatedName                  Warning = 42
	NonoptionalLabel                   Warning = 43
	OpenShadowIdentifier               Warning = 44
	OpenShadowLabelConstructor         Warning = 45
	BadEnvVariable                     Warning = 46
	AttributePayload                   Warning = 47
	EliminatedOptionalArguments        Warning = 48
	NoCmiFile                          Warning = 49
	UnexpectedDocstring                Warning = 50
	WrongTailcallExpectation           Warning = 51
	FragileLiteralPattern              Warning = 52
	MisplacedAttribute                 Warning = 53
	DuplicatedAttribute                Warning = 54
	InliningImpossible                 Warning = 55
	UnreachableCase                    Warning = 56
	AmbiguousVarInPatternGuard         Warning = 57
	NoCmxFile                          Warning = 58
	FlambdaAssignmentToNonMutableValue Warning = 59
	UnusedModule                       Warning = 60
	UnboxableTypeInPrimDecl            Warning = 61
	ConstraintOnGadt                   Warning = 62
	ErroneousPrintedSignature          Warning = 63
	UnsafeArraySyntaxWithoutParsing    Warning = 64
	RedefiningUnit                     Warning = 65
	UnusedOpenBang                     Warning = 66
	UnusedFunctorParameter             Warning = 67
	MatchOnMutableStatePreventUncurry  Warning = 68
	UnusedField                        Warning = 69
	MissingMli                         Warning = 70
	UnusedTmcAttribute                 Warning = 71
	TmcBreaksTailcall                  Warning = 72
	GenerativeApplicationExpectsUnit   Warning = 73
	DegradedToPartialMatch             Warning = 74

	lastWarning = DegradedToPartialMatch
)

var warningNames = [lastWarning + 1]string{
	CommentStart:                       "comment-start",
	CommentNotEnd:                      "comment-not-end",
	FragileMatch:                       "fragile-match",
	IgnoredPartialApplication:          "ignored-partial-application",
	LabelsOmitted:                      "labels-omitted",
	MethodOverride:                     "method-override",
	PartialMatch:                       "partial-match",
	MissingRecordFieldPattern:          "missing-record-field-pattern",
	NonUnitStatement:                   "non-unit-statement",
	RedundantCase:                      "redundant-case",
	RedundantSubpat:                    "redundant-subpat",
	InstanceVariableOverride:           "instance-variable-override",
	IllegalBackslash:                   "illegal-backslash",
	ImplicitPublicMethods:              "implicit-public-methods",
	UnerasableOptionalArgument:         "unerasable-optional-argument",
	UndeclaredVirtualMethod:            "undeclared-virtual-method",
	NotPrincipal:                       "not-principal",
	NonPrincipalLabels:                 "non-principal-labels",
	IgnoredExtraArgument:               "ignored-extra-argument",
	NonreturningStatement:              "nonreturning-statement",
	Preprocessor:                       "preprocessor",
	UselessRecordWith:                  "useless-record-with",
	BadModuleName:                      "bad-module-name",
	UnusedVar:                          "unused-var",
	UnusedVarStrict:                    "unused-var-strict",
	WildcardArgToConstantConstr:        "wildcard-arg-to-constant-constr",
	EolInString:                        "eol-in-string",
	DuplicateDefinitions:               "duplicate-definitions",
	ModuleLinkedTwice:                  "module-linked-twice",
	UnusedValueDeclaration:             "unused-value-declaration",
	UnusedOpen:                         "unused-open",
	UnusedTypeDeclaration:              "unused-type-declaration",
	UnusedForIndex:                     "unused-for-index",
	UnusedAncestor:                     "unused-ancestor",
	UnusedConstructor:                  "unused-constructor",
	UnusedExtension:                    "unused-extension",
	UnusedRecFlag:                      "unused-rec-flag",
	NameOutOfScope:                     "name-out-of-scope",
	AmbiguousName:                      "ambiguous-name",
	DisambiguatedName:                  "disambiguated-name",
	NonoptionalLabel:                   "nonoptional-label",
	OpenShadowIdentifier:               "open-shadow-identifier",
	OpenShadowLabelConstructor:         "open-shadow-label-constructor",
	BadEnvVariable:                     "bad-env-variable",
	AttributePayload:                   "attribute-payload",
	EliminatedOptionalArguments:        "eliminated-optional-arguments",
	NoCmiFile:                          "no-cmi-file",
	UnexpectedDocstring:                "unexpected-docstring",
	WrongTailcallExpectation:           "wrong-tailcall-expectation",
	FragileLiteralPattern:              "fragile-literal-pattern",
	MisplacedAttribute:                 "misplaced-attribute",
	DuplicatedAttribute:                "duplicated-attribute",
	InliningImpossible:                 "inlining-impossible",
	UnreachableCase:                    "unreachable-case",
	AmbiguousVarInPatternGuard:         "ambiguous-var-in-pattern-guard",
	NoCmxFile:                          "no-cmx-file",
	FlambdaAssignmentToNonMutableValue: "flambda-assignment-to-non-mutable-value",
	UnusedModule:                       "unused-module",
	UnboxableTypeInPrimDecl:            "unboxable-type-in-prim-decl",
	ConstraintOnGadt:                   "constraint-on-gadt",
	ErroneousPrintedSignature:          "erroneous-printed-signature",
	UnsafeArraySyntaxWithoutParsing:    "unsafe-array-syntax-without-parsing",
	RedefiningUnit:                     "redefining-unit",
	UnusedOpenBang:                     "unused-open-bang",
	UnusedFunctorParameter:             "unused-functor-parameter",
	MatchOnMutableStatePreventUncurry:  "match-on-mutable-state-prevent-uncurry",
	UnusedField:                        "unused-field",
	MissingMli:                         "missing-mli",
	UnusedTmcAttribute:                 "unused-tmc-attribute",
	TmcBreaksTailcall:                  "tmc-breaks-tailcall",
	GenerativeApplicationExpectsUnit:   "generative-application-expects-unit",
	DegradedToPartialMatch:             "degraded-to-partial-match",
}

// Name returns the mnemonic that -w accepts, or "" for a retired number.
func (w Warning) Name() string { return warningNames[w] }

// warningLetters holds the groups that a letter stands for, except for "a", which is all.
var warningLetters = map[byte][]Warning{
	'c': {1, 2},
	'd': {3},
	'e': {4},
	'f': {5},
	'k': {32, 33, 34, 35, 36, 37, 38, 39},
	'l': {6},
	'm': {7},
	'p': {8},
	'r': {9},
	's': {10},
	'u': {11, 12},
	'v': {13},
	'x': {14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 30},
	'y': {26},
	'z': {27},
}
