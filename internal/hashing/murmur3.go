package hashing

import "math/bits"

const murmurC1, murmurC2 = 0x87c37b91114253d5, 0x4cf5ad432745937f

// murmur3 is MurmurHash3 x64-128. The original has a 32-bit seed; a longer one fills both lanes.
func murmur3(key string, seed uint64) Sum {
	length := uint64(len(key))
	a, b := seed, seed
	for ; len(key) >= 16; key = key[16:] {
		a = (bits.RotateLeft64(a^scrambleA(load64(key, 0)), 27)+b)*5 + 0x52dce729
		b = (bits.RotateLeft64(b^scrambleB(load64(key, 8)), 31)+a)*5 + 0x38495ab5
	}
	var tail [2]uint64
	for i := range uint(len(key)) {
		tail[i/8] |= uint64(key[i]) << (i % 8 * 8)
	}
	a ^= scrambleA(tail[0]) ^ length
	b ^= scrambleB(tail[1]) ^ length
	a += b
	b += a
	a, b = murmurFinish(a), murmurFinish(b)
	a += b
	if a+b == 0 {
		// The empty key hashes to zeros, from which every probe would fall on the same bit.
		return Sum{a, Golden}
	}
	return Sum{a, a + b}
}

func scrambleA(word uint64) uint64 { return bits.RotateLeft64(word*murmurC1, 31) * murmurC2 }
func scrambleB(word uint64) uint64 { return bits.RotateLeft64(word*murmurC2, 33) * murmurC1 }

func murmurFinish(x uint64) uint64 {
	x = (x ^ x>>33) * 0xff51afd7ed558ccd
	x = (x ^ x>>33) * 0xc4ceb9fe1a85ec53
	return x ^ x>>33
}
