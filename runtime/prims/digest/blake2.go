package digest

import "encoding/binary"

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

func (b *blake2) compress(last uint64) {
	b.total, b.buffered = b.total+uint64(b.buffered), 0
	var state [16]uint64
	*(*[8]uint64)(state[:8]), *(*[8]uint64)(state[8:]) = b.chain, initial
	state[12] ^= b.total
	state[14] ^= last
	mixRounds(&state, &b.block)
	for i := range b.chain {
		b.chain[i] ^= state[i] ^ state[8+i]
	}
}

// mixRounds is in assembly because Go's compiler spills much of the state.
//
//go:noescape
func mixRounds(state *[16]uint64, block *[blockBytes]byte)
