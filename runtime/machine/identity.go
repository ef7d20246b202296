package machine

import (
	"sync/atomic"

	"caravan/runtime/value"
)

// identities counts those given out, here and by caml_fresh_oo_id.
var identities int64

// NewIdentity returns a number that no other object or extension constructor has.
func NewIdentity() value.Value { return value.Int(int(atomic.AddInt64(&identities, 1) - 1)) }
