package digest

import (
	"encoding/binary"
	"math/bits"
)

const blockBytes = 128

// blake2 is BLAKE2b, as RFC 7693 defines it. It is written here so that its state can lie in the OCaml heap.
type blake2 struct {
	chain    [8]uint64
	total    uint64
	buffered int
	block    [blockBytes]byte
}

var initial = [8]uint64{
	0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
	0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
}

// schedule is the order in which each round takes a block's words.
var schedule = [10][16]uint8{
	{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
	{14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3},
	{11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4},
	{7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8},
	{9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13},
	{2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9},
	{12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11},
	{13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10},
	{6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5},
	{10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0},
}

func (b *blake2) start(size int, key []byte) {
	const sequential, maxKeyBytes = 0x01010000, 64
	key = key[:min(len(key), maxKeyBytes)]
	*b = blake2{chain: initial}
	b.chain[0] ^= uint64(sequential | len(key)<<8 | size)
	if copy(b.block[:], key) > 0 {
		b.buffered = blockBytes
	}
}

// write holds a full block back, since it may be the last.
func (b *blake2) write(data []byte) {
	for len(data) > 0 {
		if b.buffered == blockBytes {
			b.compress(0)
		}
		taken := copy(b.block[b.buffered:], data)
		b.buffered, data = b.buffered+taken, data[taken:]
	}
}

func (b *blake2) sum() (sum [64]byte) {
	clear(b.block[b.buffered:])
	b.compress(^uint64(0))
	for i, word := range b.chain {
		binary.LittleEndian.PutUint64(sum[8*i:], word)
	}
	return sum
}

func mix(a, b, c, d, x, y uint64) (_, _, _, _ uint64) {
	a += b + x
	d = bits.RotateLeft64(d^a, -32)
	c += d
	b = bits.RotateLeft64(b^c, -24)
	a += b + y
	d = bits.RotateLeft64(d^a, -16)
	c += d
	return a, bits.RotateLeft64(b^c, -63), c, d
}

func (b *blake2) compress(last uint64) {
	b.total, b.buffered = b.total+uint64(b.buffered), 0
	var words [16]uint64
	for i := range words {
		words[i] = binary.LittleEndian.Uint64(b.block[8*i:])
	}
	h := &b.chain
	v0, v1, v2, v3, v4, v5, v6, v7 := h[0], h[1], h[2], h[3], h[4], h[5], h[6], h[7]
	v8, v9, v10, v11 := initial[0], initial[1], initial[2], initial[3]
	v12, v13, v14, v15 := initial[4]^b.total, initial[5], initial[6]^last, initial[7]
	for round := range 12 {
		order := &schedule[round%len(schedule)]
		word := func(i int) uint64 { return words[order[i]%16] }
		v0, v4, v8, v12 = mix(v0, v4, v8, v12, word(0), word(1))
		v1, v5, v9, v13 = mix(v1, v5, v9, v13, word(2), word(3))
		v2, v6, v10, v14 = mix(v2, v6, v10, v14, word(4), word(5))
		v3, v7, v11, v15 = mix(v3, v7, v11, v15, word(6), word(7))
		v0, v5, v10, v15 = mix(v0, v5, v10, v15, word(8), word(9))
		v1, v6, v11, v12 = mix(v1, v6, v11, v12, word(10), word(11))
		v2, v7, v8, v13 = mix(v2, v7, v8, v13, word(12), word(13))
		v3, v4, v9, v14 = mix(v3, v4, v9, v14, word(14), word(15))
	}
	for i, change := range [...]uint64{v0 ^ v8, v1 ^ v9, v2 ^ v10, v3 ^ v11, v4 ^ v12, v5 ^ v13, v6 ^ v14, v7 ^ v15} {
		h[i] ^= change
	}
}
