#include "go_asm.h"
#include "textflag.h"

#define DIRECT(index, name, routine) \
	DATA ·Direct+(64*index)(SB)/56, $name; \
	DATA ·Direct+(64*index+56)(SB)/8, $routine(SB)

DIRECT(0, "exp", caravan_exp)
DIRECT(1, "log", caravan_log)
DIRECT(2, "caml_log2", caravan_log2)
DIRECT(3, "pow", caravan_pow)
DIRECT(4, "sin", caravan_sin)
DIRECT(5, "cos", caravan_cos)
DIRECT(6, "tan", caravan_tan)
DIRECT(7, "asin", caravan_asin)
DIRECT(8, "acos", caravan_acos)
DIRECT(9, "atan", caravan_atan)
DIRECT(10, "atan2", caravan_atan2)
DIRECT(11, "log10", caravan_log10)
DIRECT(12, "caml_exp2", caravan_exp2)
DIRECT(13, "caml_fma", caravan_fma)
GLOBL ·Direct(SB), NOPTR, $(64*const_directLength)
