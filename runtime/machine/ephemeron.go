package machine

import (
	"slices"

	"caravan/runtime/abi"
	"caravan/runtime/heap"
	"caravan/runtime/memory"
	"caravan/runtime/value"
)

// An ephemeron, or a weak array, is an old abstract block that its domain lists. Fields are cleared only in a pause,
// and whatever is read out of one is shaded, so the marker never needs to look inside.
const (
	ephemeronData     = 1
	ephemeronFirstKey = 2
	// unset is an empty field.
	unset Value = 0
)

// ephemeronKey is a key that holds a young block.
type ephemeronKey struct {
	ephemeron Value
	field     int
}

func ephemeronKeys(ephemeron Value) []Value { return ephemeron.Fields()[ephemeronFirstKey:] }

func (d *Domain) updateYoungKeys() {
	for _, key := range d.youngKeys {
		if slot := key.ephemeron.Slot(key.field); slot.IsYoung() {
			if *slot = heap.Forwarded(*slot); *slot == unset {
				key.ephemeron.Init(ephemeronData, unset)
			}
		}
	}
	d.youngKeys = d.youngKeys[:0]
}

// markEphemerons marks the data of every live ephemeron whose keys are all alive, which may bring more to life.
func markEphemerons() {
	var waiting []Value
	for _, d := range allDomains() {
		waiting = append(waiting, markData(d.ephemerons)...)
	}
	// Chains tend to run one way through the list, so the passes alternate.
	for before := -1; len(waiting) != before; slices.Reverse(waiting) {
		before = len(waiting)
		waiting = markData(waiting)
	}
}

// markData makes one pass, and returns the ephemerons whose data is still unmarked.
func markData(ephemerons []Value) (waiting []Value) {
	for _, ephemeron := range ephemerons {
		data := ephemeron.Field(ephemeronData)
		switch {
		case heap.IsMarked(data):
		case heap.IsMarked(ephemeron) && !slices.ContainsFunc(ephemeronKeys(ephemeron), isUnmarked):
			worker.marker.Add(data)
			worker.marker.Mark(unbounded)
		default:
			waiting = append(waiting, ephemeron)
		}
	}
	return waiting
}

func isUnmarked(v Value) bool { return !heap.IsMarked(v) }

func (d *Domain) clearEphemerons() {
	d.ephemerons = slices.DeleteFunc(d.ephemerons, isUnmarked)
	for _, ephemeron := range d.ephemerons {
		keys := ephemeronKeys(ephemeron)
		for i, key := range keys {
			if isUnmarked(key) {
				keys[i] = unset
				ephemeron.Init(ephemeronData, unset)
			}
		}
	}
}

func createEphemeron(d *Domain, length Value) Value {
	if length.Int() < 0 || length.Int() > value.MaxWords-ephemeronFirstKey {
		return d.InvalidArgument("Weak.create")
	}
	words := ephemeronFirstKey + length.Int()
	if !d.CanAllocate(words) {
		return value.Unit
	}
	ephemeron := d.AllocOld(words, abi.AbstractTag)
	memory.Fill(ephemeron.Fields(), unset)
	d.ephemerons = append(d.ephemerons, ephemeron)
	return ephemeron
}

func keyField(index Value) int { return ephemeronFirstKey + index.Int() }

func (d *Domain) storeKey(ephemeron Value, field int, key Value) {
	old := ephemeron.Field(field)
	ephemeron.Init(field, key)
	if key.IsYoung() && !old.IsYoung() {
		d.youngKeys = append(d.youngKeys, ephemeronKey{ephemeron, field})
		d.addPressure(64) // four times the entry, as for a backlog
	}
}

// fetch returns a field's contents as an option.
func (d *Domain) fetch(v Value) Value {
	if v == unset {
		return value.None
	}
	d.Shade(v)
	return d.Some(v)
}

// fetchCopy is fetch with a shallow copy, which does not keep the original alive.
// fetchCopy copies static blocks too, since the optimiser makes top-level mutable values static.
func (d *Domain) fetchCopy(v Value) Value {
	if v == unset || v.IsInt() || v.Size() == 0 || v.Tag() == abi.CustomTag || v.Tag() == abi.ContTag {
		return d.fetch(v)
	}
	whole := v.Enclosing()
	duplicate := d.Joined(whole.Tag(), whole.Fields())
	if whole.Tag() < abi.AbstractTag {
		d.shadeAll(duplicate.Fields())
	}
	return d.Some(duplicate + (v - whole))
}

func getKey(d *Domain, ephemeron, index Value) Value {
	return d.fetch(ephemeron.Field(keyField(index)))
}

func getKeyCopy(d *Domain, ephemeron, index Value) Value {
	return d.fetchCopy(ephemeron.Field(keyField(index)))
}

func setKey(d *Domain, ephemeron, index, key Value) Value {
	d.storeKey(ephemeron, keyField(index), key)
	return value.Unit
}

func unsetKey(d *Domain, ephemeron, index Value) Value { return setKey(d, ephemeron, index, unset) }

func checkKey(_ *Domain, ephemeron, index Value) Value {
	return value.Bool(ephemeron.Field(keyField(index)) != unset)
}

func blitKeys(d *Domain, source, from, target, to, length Value) Value {
	for n := range length.Int() {
		if to.Int() > from.Int() {
			n = length.Int() - 1 - n
		}
		d.storeKey(target, keyField(to)+n, source.Field(keyField(from)+n))
	}
	return value.Unit
}

func getData(d *Domain, ephemeron Value) Value { return d.fetch(ephemeron.Field(ephemeronData)) }

func getDataCopy(d *Domain, ephemeron Value) Value {
	return d.fetchCopy(ephemeron.Field(ephemeronData))
}

// setData remembers young data as an ordinary field, so it survives one minor collection whatever its keys do.
func setData(d *Domain, ephemeron, data Value) Value {
	ephemeron.Init(ephemeronData, data)
	if data.IsYoung() {
		d.remember(ephemeron.Slot(ephemeronData))
	}
	return value.Unit
}

func unsetData(d *Domain, ephemeron Value) Value { return setData(d, ephemeron, unset) }

func checkData(_ *Domain, ephemeron Value) Value {
	return value.Bool(ephemeron.Field(ephemeronData) != unset)
}

func blitData(d *Domain, source, target Value) Value {
	return setData(d, target, source.Field(ephemeronData))
}
