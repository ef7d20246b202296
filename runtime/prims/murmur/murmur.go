// Package murmur is the variant of MurmurHash3 that Hashtbl.hash is defined by.
package murmur

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// The constants of the 32-bit MurmurHash3.
const (
	Scramble1 = 0xcc9e2d51
	Scramble2 = 0x1b873593
	Increment = 0xe6546b64
	Finish1   = 0x85ebca6b
	Finish2   = 0xc2b2ae35
)

// ResultMask keeps the bits that fit a non-negative integer on every platform.
const ResultMask = 1<<30 - 1

// State is a hash in progress. It starts as the seed.
type State uint32

// Uint32 mixes in n.
func (s State) Uint32(n uint32) State {
	n = bits.RotateLeft32(n*Scramble1, 15) * Scramble2
	return State(bits.RotateLeft32(uint32(s)^n, 13)*5 + Increment)
}

// Uint64 mixes in both halves of n.
func (s State) Uint64(n uint64) State { return s.Uint32(uint32(n)).Uint32(uint32(n >> 32)) }

// Word mixes in n so that one that fits 32 bits hashes as on a 32-bit platform.
func (s State) Word(n int64) State { return s.Uint32(uint32(n>>32 ^ n>>63 ^ n)) }

// Float64 mixes in x, making no difference between the zeros nor among the NaNs.
func (s State) Float64(x float64) State {
	switch {
	case x == 0:
		return s.Uint64(0)
	case math.IsNaN(x):
		return s.Uint64(0x7ff0_0000_0000_0001)
	}
	return s.Uint64(math.Float64bits(x))
}

// Float32 is like Float64.
func (s State) Float32(x float32) State {
	switch {
	case x == 0:
		return s.Uint32(0)
	case math.IsNaN(float64(x)):
		return s.Uint32(0x7f80_0001)
	}
	return s.Uint32(math.Float32bits(x))
}

// Bytes mixes in data, padded with zeros to a multiple of four bytes.
func (s State) Bytes(data []byte) State {
	for ; len(data) >= 4; data = data[4:] {
		s = s.Uint32(binary.LittleEndian.Uint32(data))
	}
	if len(data) == 0 {
		return s
	}
	var tail uint32
	for i, b := range data {
		tail |= uint32(b) << (8 * i)
	}
	return s.Uint32(tail)
}

// Text mixes in data and its length.
func (s State) Text(data []byte) State { return s.Bytes(data) ^ State(len(data)) }

// Sum returns the hash.
func (s State) Sum() int {
	s = (s ^ s>>16) * Finish1
	s = (s ^ s>>13) * Finish2
	return int((s ^ s>>16) & ResultMask)
}
