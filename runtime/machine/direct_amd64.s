#include "textflag.h"

#define DIRECT(index, name, routine) \
	DATA ·Direct+(64*index)(SB)/56, $name; \
	DATA ·Direct+(64*index+56)(SB)/8, $routine(SB)

DIRECT(0, "caml_perform", caml_perform)
DIRECT(1, "caml_reperform", caml_reperform)
DIRECT(2, "caml_resume", caml_resume)
DIRECT(3, "caml_runstack", caml_runstack)
DIRECT(4, "caml_alloc_stack", caml_alloc_stack)
DIRECT(5, "caml_continuation_use_noexc", caml_continuation_use_noexc)
DIRECT(6, "caml_continuation_use_and_update_handler_noexc", caml_continuation_use_and_update_handler_noexc)
DIRECT(7, "caml_atomic_exchange", caml_atomic_exchange)
DIRECT(8, "caml_atomic_cas", caml_atomic_cas)
DIRECT(9, "caml_atomic_fetch_add", caml_atomic_fetch_add)
DIRECT(10, "caml_dls_get", caml_dls_get)
DIRECT(11, "caml_lazy_update_to_forcing", caml_lazy_update_to_forcing)
DIRECT(12, "caml_lazy_reset_to_lazy", caml_lazy_reset_to_lazy)
DIRECT(13, "caml_lazy_update_to_forward", caml_lazy_update_to_forward)
DIRECT(14, "caml_fresh_oo_id", caml_fresh_oo_id)
GLOBL ·Direct(SB), NOPTR, $(64*16)
