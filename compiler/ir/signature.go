package ir

// signature is an operation's name and the representations that it takes and gives, one letter each:
// v is a value, w a word, f a float and ? anything. A * stands for any number of operands that are checked elsewhere.
type signature struct{ name, args, results string }

var signatures = [opCount]signature{
	OpInvalid: {"invalid", "", ""},
	OpAdd:     {"add", "vv", "v"}, OpSub: {"sub", "vv", "v"}, OpMul: {"mul", "vv", "v"},
	OpDiv: {"div", "vv", "v"}, OpMod: {"mod", "vv", "v"},
	OpAnd: {"and", "vv", "v"}, OpOr: {"or", "vv", "v"}, OpXor: {"xor", "vv", "v"},
	OpShl: {"shl", "vv", "v"}, OpShr: {"shr", "vv", "v"}, OpSar: {"sar", "vv", "v"},

	OpWordAdd: {"wadd", "ww", "w"}, OpWordSub: {"wsub", "ww", "w"}, OpWordMul: {"wmul", "ww", "w"},
	OpWordDiv: {"wdiv", "ww", "w"}, OpWordMod: {"wmod", "ww", "w"},
	OpWordAnd: {"wand", "ww", "w"}, OpWordOr: {"wor", "ww", "w"}, OpWordXor: {"wxor", "ww", "w"},
	OpWordShl: {"wshl", "ww", "w"}, OpWordShr: {"wshr", "ww", "w"}, OpWordSar: {"wsar", "ww", "w"},

	OpSignExtend: {"extend", "w", "w"}, OpByteSwap: {"bswap", "w", "w"},
	OpTag: {"tag", "w", "v"}, OpUntag: {"untag", "v", "w"},

	OpFloatAdd: {"fadd", "ff", "f"}, OpFloatSub: {"fsub", "ff", "f"},
	OpFloatMul: {"fmul", "ff", "f"}, OpFloatDiv: {"fdiv", "ff", "f"},
	OpFloatNeg: {"fneg", "f", "f"}, OpFloatAbs: {"fabs", "f", "f"}, OpFloatSqrt: {"fsqrt", "f", "f"},
	OpWordToFloat: {"tofloat", "w", "f"}, OpFloatToWord: {"toword", "f", "w"},
	OpFloatBits: {"floatbits", "f", "w"}, OpBitsFloat: {"bitsfloat", "w", "f"},

	OpCompare: {"cmp", "??", "v"}, OpFloatCompare: {"fcmp", "ff", "v"}, OpSelect: {"select", "v??", "?"},
	OpBox: {"box", "?", "v"}, OpUnbox: {"unbox", "v", "?"},

	OpIsInt: {"isint", "v", "v"}, OpBlockTag: {"blocktag", "v", "v"}, OpLength: {"length", "v", "v"},
	OpStringLength: {"strlength", "v", "v"}, OpIsFloatArray: {"isfloatarray", "v*", "v"},

	OpAlloc: {"alloc", "?*", "v"}, OpField: {"field", "v", "?"}, OpSetField: {"setfield", "v?", ""},
	OpElement: {"element", "vv", "?"}, OpSetElement: {"setelement", "vv?", ""},
	OpLoad: {"load", "?v", "?"}, OpStore: {"store", "?v?", ""},
	OpGetGlobal: {"getglobal", "", "v"}, OpSetGlobal: {"setglobal", "v", ""},

	OpClosure: {"closure", "*", "v*"}, OpCapture: {"capture", "v", "v"},
	OpSibling: {"sibling", "v", "v"}, OpArity: {"arity", "v", "v"},
	OpRuns: {"runs", "v", "v"}, OpAs: {"as", "v", "v"}, OpExcept: {"except", "v", "v"},

	OpCall: {"call", "*", "*"}, OpApply: {"apply", "vv*", "v"}, OpExternal: {"external", "*", "?"}, OpPoll: {"poll", "", ""},
	OpCaught: {"caught", "", "v"}, OpTrace: {"trace", "v", ""}, OpOpaque: {"opaque", "?", "?"},
}

func (op Op) String() string { return signatures[op].name }

// IsWellFormed reports whether the instruction has a known operation, and an immediate that means something to it.
func (in *Instr) IsWellFormed() bool {
	names := in.Op.immNames()
	return OpInvalid < in.Op && in.Op < opCount && (names == nil || uint64(in.Imm) < uint64(len(names)))
}

var (
	condNames = []string{"eq", "ne", "lt", "le", "gt", "ge", "below", "beloweq", "above", "aboveeq"}
	exitNames = []string{"unreachable", "jump", "branch", "switch", "return", "raise", "catch"}
	flagNames = []string{"mutable", "nobarrier", "reraise", "pure", "inlined", "inlinedhint", "neverinlined",
		"specialised", "unspecialised", "static", "tentative", "equalarms", "unrolled", "expanded"}
	accessNames = []string{"u8", "i8", "u16", "i16", "i32", "i64", "f32", "f64"}
	formNames   = []string{"block", "string", "int32", "int64", "native", "closure"}
	hintNames   = []string{"default", "always", "never"}
)

func (c Cond) String() string   { return condNames[c] }
func (e Exit) String() string   { return exitNames[e] }
func (a Access) String() string { return accessNames[a] }

// immNames returns the names of op's immediates, or nil if they are numbers.
func (op Op) immNames() []string {
	switch op {
	case OpCompare, OpFloatCompare:
		return condNames
	case OpBox, OpUnbox:
		return kindNames[:]
	case OpLoad, OpStore:
		return accessNames
	}
	return nil
}
