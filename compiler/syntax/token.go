package syntax

import "caravan/compiler/source"

// A token holds no pointers, so that the collector need not scan a file's worth of them.
type token struct {
	kind tokenKind
	span source.Span
	// decoded is 1 + an index into lexer.decoded, or 0 when the token's text is its source.
	decoded int32
}

type tokenKind uint8

const (
	tokEOF   tokenKind = iota
	tokError           // stands where the lexer gave up

	tokLower
	tokUpper
	tokLabel    // ~name:
	tokOptLabel // ?name:
	tokInt
	tokFloat
	tokChar
	tokString
	tokQuotedExtension // {%name|...|}
	tokQuotedItem      // {%%name|...|}

	tokPrefixOp
	tokCompareOp
	tokConcatOp
	tokAddOp
	tokMulOp
	tokPowerOp
	tokHashOp
	tokDotOp
	tokLetOp
	tokAndOp

	tokAmper
	tokAmperAmper
	tokArrow
	tokBackquote
	tokBang
	tokBar
	tokBarBar
	tokBarBracket
	tokColon
	tokColonColon
	tokColonEqual
	tokColonGreater
	tokComma
	tokDot
	tokDotDot
	tokEqual
	tokGreater
	tokGreaterBrace
	tokGreaterBracket
	tokHash
	tokLBrace
	tokLBraceLess
	tokLBracket
	tokLBracketAt
	tokLBracketAtAt
	tokLBracketAtAtAt
	tokLBracketBar
	tokLBracketGreater
	tokLBracketLess
	tokLBracketPercent
	tokLBracketPercentPercent
	tokLeftArrow
	tokLess
	tokLParen
	tokMinus
	tokMinusDot
	tokPercent
	tokPlus
	tokPlusDot
	tokPlusEqual
	tokQuestion
	tokQuote
	tokRBrace
	tokRBracket
	tokRParen
	tokSemi
	tokSemiSemi
	tokStar
	tokTilde
	tokUnderscore

	tokAnd
	tokAs
	tokAssert
	tokBegin
	tokClass
	tokConstraint
	tokDo
	tokDone
	tokDownto
	tokEffect
	tokElse
	tokEnd
	tokException
	tokExternal
	tokFalse
	tokFor
	tokFun
	tokFunction
	tokFunctor
	tokIf
	tokIn
	tokInclude
	tokInherit
	tokInitializer
	tokLazy
	tokLet
	tokMatch
	tokMethod
	tokModule
	tokMutable
	tokNew
	tokNonrec
	tokObject
	tokOf
	tokOpen
	tokOr
	tokPrivate
	tokRec
	tokSig
	tokStruct
	tokThen
	tokTo
	tokTrue
	tokTry
	tokType
	tokVal
	tokVirtual
	tokWhen
	tokWhile
	tokWith

	tokenKinds
	firstKeyword = tokAnd
)

var spellings = [tokenKinds]string{
	tokAmper: "&", tokAmperAmper: "&&", tokArrow: "->", tokBackquote: "`", tokBang: "!",
	tokBar: "|", tokBarBar: "||", tokBarBracket: "|]", tokColon: ":", tokColonColon: "::",
	tokColonEqual: ":=", tokColonGreater: ":>", tokComma: ",", tokDot: ".", tokDotDot: "..",
	tokEqual: "=", tokGreater: ">", tokGreaterBrace: ">}", tokGreaterBracket: ">]", tokHash: "#",
	tokLBrace: "{", tokLBraceLess: "{<", tokLBracket: "[", tokLBracketAt: "[@", tokLBracketAtAt: "[@@",
	tokLBracketAtAtAt: "[@@@", tokLBracketBar: "[|", tokLBracketGreater: "[>", tokLBracketLess: "[<", tokLBracketPercent: "[%",
	tokLBracketPercentPercent: "[%%", tokLeftArrow: "<-", tokLess: "<", tokLParen: "(", tokMinus: "-",
	tokMinusDot: "-.", tokPercent: "%", tokPlus: "+", tokPlusDot: "+.", tokPlusEqual: "+=",
	tokQuestion: "?", tokQuote: "'", tokRBrace: "}", tokRBracket: "]", tokRParen: ")",
	tokSemi: ";", tokSemiSemi: ";;", tokStar: "*", tokTilde: "~", tokUnderscore: "_",
	tokAnd: "and", tokAs: "as", tokAssert: "assert", tokBegin: "begin", tokClass: "class",
	tokConstraint: "constraint", tokDo: "do", tokDone: "done", tokDownto: "downto", tokEffect: "effect",
	tokElse: "else", tokEnd: "end", tokException: "exception", tokExternal: "external", tokFalse: "false",
	tokFor: "for", tokFun: "fun", tokFunction: "function", tokFunctor: "functor", tokIf: "if",
	tokIn: "in", tokInclude: "include", tokInherit: "inherit", tokInitializer: "initializer", tokLazy: "lazy",
	tokLet: "let", tokMatch: "match", tokMethod: "method", tokModule: "module", tokMutable: "mutable",
	tokNew: "new", tokNonrec: "nonrec", tokObject: "object", tokOf: "of", tokOpen: "open",
	tokOr: "or", tokPrivate: "private", tokRec: "rec", tokSig: "sig", tokStruct: "struct",
	tokThen: "then", tokTo: "to", tokTrue: "true", tokTry: "try", tokType: "type",
	tokVal: "val", tokVirtual: "virtual", tokWhen: "when", tokWhile: "while", tokWith: "with",
}

// fixedTokens maps reserved words and symbols to their kinds.
var fixedTokens = func() map[string]tokenKind {
	kinds := map[string]tokenKind{
		"mod": tokMulOp, "land": tokMulOp, "lor": tokMulOp, "lxor": tokMulOp,
		"lsl": tokPowerOp, "lsr": tokPowerOp, "asr": tokPowerOp, "!=": tokCompareOp,
	}
	for kind, spelling := range spellings {
		if spelling != "" {
			kinds[spelling] = tokenKind(kind)
		}
	}
	return kinds
}()

type tokenSet [256]bool

func setOf(kinds ...tokenKind) *tokenSet { return tokenSet{}.with(kinds...) }

func (s tokenSet) with(kinds ...tokenKind) *tokenSet {
	for _, kind := range kinds {
		s[kind] = true
	}
	return &s
}
