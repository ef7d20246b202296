package structural

import (
	"caravan/runtime/abi"
	"caravan/runtime/machine"
	"caravan/runtime/prims/bigarray"
	"caravan/runtime/prims/murmur"
	"caravan/runtime/value"
)

// MaxHashed is the most values that one hash looks at.
const MaxHashed = 256

// maxForwards bounds a chain of forced lazy values, which may be a cycle.
const maxForwards = 1000

// HashString is String.seeded_hash.
func HashString(_ *machine.Domain, seed, s value.Value) value.Value {
	return value.Int(murmur.State(seed.Int()).Text(s.Bytes()).Sum())
}

// Hash goes breadth first until it has mixed in enough meaningful values or queued the limit.
func Hash(_ *machine.Domain, meaningful, limit, seed, root value.Value) value.Value {
	var queue [MaxHashed]value.Value
	capacity := int(min(uint(limit.Int()), MaxHashed))
	state, wanted := murmur.State(seed.Int()), meaningful.Int()
	queue[0] = root
	for next, queued := 0, 1; next < queued && wanted > 0; next++ {
		v := queue[next]
		for hops := 0; hops < maxForwards && machine.IsValue(v) && isForward(v); hops++ {
			v = v.Field(0)
		}
		if v.IsInt() || !machine.IsValue(v) {
			state, wanted = state.Word(int64(v)), wanted-1
			continue
		}
		switch v.Tag() {
		case abi.StringTag:
			state, wanted = state.Text(v.Bytes()), wanted-1
		case abi.DoubleTag, abi.DoubleArrayTag:
			for _, x := range v.Floats()[:min(v.Size(), wanted)] {
				state, wanted = state.Float64(x), wanted-1
			}
		case abi.ObjectTag:
			state, wanted = state.Word(int64(v.Field(1).Int())), wanted-1
		case abi.CustomTag:
			state, wanted = mixCustom(state, v), wanted-1
		case abi.InfixTag:
			state, wanted = state.Word(int64(v.Field(0))), wanted-1
		case abi.AbstractTag, abi.ContTag, abi.ForwardTag:
		default:
			state = state.Uint32(uint32(abi.Header(v.Size(), v.Tag())))
			queued += copy(queue[queued:max(queued, capacity)], v.Fields())
		}
	}
	return value.Int(state.Sum())
}

func mixCustom(state murmur.State, v value.Value) murmur.State {
	switch v.Custom() {
	case abi.CustomBigarray:
		return state.Uint32(bigarray.Array(v).Hash())
	case abi.CustomInt64:
		return state.Uint32(uint32(v.Int64() ^ v.Int64()>>32))
	}
	return state.Word(v.Int64())
}
