package driver

import (
	"fmt"
	"slices"

	"caravan/compiler/link"
	"caravan/compiler/obj"
	"golang.org/x/sync/errgroup"
)

// decodeAll gives each candidate its object, or its header.
func decodeAll(candidates []*candidate, jobs int) error {
	var group errgroup.Group
	for share := range slices.Chunk(candidates, (len(candidates)+jobs-1)/jobs) {
		group.Go(func() (err error) {
			var buffer []byte
			for _, c := range share {
				if buffer, err = c.decode(buffer); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// decode may use buffer, and returns one that is free for the next file.
func (c *candidate) decode(buffer []byte) (free []byte, err error) {
	if c.object != nil {
		return buffer, nil
	}
	data, err := c.read(buffer)
	if err != nil {
		return nil, err
	}
	decode := obj.Decode
	if c.isReadTwice {
		decode, free = obj.DecodeHeader, data
	}
	if c.object, err = decode(data); err != nil {
		return nil, fmt.Errorf("%s: %w", c.origin, err)
	}
	if c.object.Name != c.name {
		return nil, fmt.Errorf("%s holds the module %s, not %s", c.origin, c.object.Name, c.name)
	}
	return free, nil
}

// readAhead is how many files are being read again while the linker works on one.
const readAhead = 32

// rereading is a file that is read for the second time, into memory that then serves for another.
type rereading struct {
	data []byte
	file obj.File
	done chan error
}

// feed adds the units, which are in the order of initialisation, to linker.
func (sel *selection) feed(linker *link.Linker, units []*obj.File) error {
	var slots [readAhead]rereading
	start := func(index int) {
		if index >= 0 && sel.byName[units[index].Name].isReadTwice {
			slot := &slots[index%readAhead]
			slot.done = make(chan error, 1)
			go func() { slot.done <- slot.read(sel.byName[units[index].Name]) }()
		}
	}
	for ahead := range readAhead {
		start(len(units) - 1 - ahead)
	}
	for index, file := range slices.Backward(units) {
		if slot := &slots[index%readAhead]; sel.byName[file.Name].isReadTwice {
			if err := <-slot.done; err != nil {
				return err
			}
			file = &slot.file
		}
		if err := linker.Add(file); err != nil {
			return err
		}
		start(index - readAhead)
	}
	return nil
}

func (r *rereading) read(c *candidate) (err error) {
	if r.data, err = c.read(r.data); err != nil {
		return err
	}
	if err := r.file.Decode(r.data); err != nil {
		return fmt.Errorf("%s: %w", c.origin, err)
	}
	if now, before := &r.file, c.object; now.Name != before.Name || now.CVI != before.CVI || now.CVX != before.CVX || !slices.Equal(now.Assumed, before.Assumed) {
		return fmt.Errorf("%s changed while it was being linked", c.origin)
	}
	return nil
}
