package abi

// LightClobbers are the only general registers that a light primitive changes. Of the float registers it may change
// X14 and X15.
var LightClobbers = [...]Register{RAX, RBX, RCX, RDI, RSI, R10, R11}

// IsLight reports whether the primitive called name is light: a direct primitive of at most five integer arguments
// that keeps the registers outside LightClobbers, so that its callers need not spill. Its call's descriptor lists the
// live registers, so it may fall back on Go, and so collect or raise, through the gate that keeps every register.
func IsLight(name string) bool {
	switch name {
	case "caml_dls_get":
		return true
	}
	return false
}
