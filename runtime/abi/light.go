package abi

// LightClobbers are the only general registers that a light primitive changes. Of the float registers it may change
// X14 and X15.
var LightClobbers = [...]Register{RAX, RBX, RCX, RDI, RSI, R10, R11}

// IsLight reports whether the primitive called name is light: a direct primitive of at most five integer arguments
// that keeps the registers outside LightClobbers, so that its callers need not spill. Its call's descriptor lists the
// live registers, so it may fall back on Go, and so collect or raise, through the gate that keeps every register.
func IsLight(name string) bool {
	switch name {
	case "caml_compare", "caml_equal", "caml_notequal", "caml_lessthan", "caml_lessequal", "caml_greaterthan",
		"caml_greaterequal", "caml_hash", "caml_string_hash", "caml_string_equal", "caml_bytes_equal",
		"caml_string_notequal", "caml_bytes_notequal", "caml_string_compare", "caml_bytes_compare",
		"caml_create_bytes", "caml_blit_bytes", "caml_blit_string", "caml_fill_bytes", "caml_ml_output",
		"caml_ml_output_bytes", "caml_ml_output_char", "caml_ml_input_char", "caml_obj_tag", "caml_lxm_next_unboxed",
		"caml_dls_get", "caml_fresh_oo_id", "caml_obj_block", "caml_obj_dup", "caml_atomic_cas", "caml_atomic_exchange",
		"caml_atomic_fetch_add", "caml_lazy_update_to_forcing", "caml_lazy_update_to_forward", "caml_continuation_use_noexc",
		"caml_array_make", "caml_make_vect", "caml_array_sub", "caml_floatarray_sub", "caml_array_append",
		"caml_floatarray_append", "caml_array_create_float", "caml_floatarray_create", "caml_format_int":
		return true
	}
	return false
}
