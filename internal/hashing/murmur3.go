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
	low, high := loadTail(key)
	a ^= scrambleA(low) ^ length
	b ^= scrambleB(high) ^ length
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

// loadTail pads up to 15 bytes with zeros. Its loads overlap, since a loop over the bytes would end
// where the CPU cannot guess.
func loadTail(tail string) (low, high uint64) {
	switch n := len(tail); {
	case n >= 8:
		return load64(tail, 0), load64(tail, n-8) >> (8 * uint(16-n))
	case n >= 4:
		return load32(tail, 0) | load32(tail, n-4)<<(8*uint(n-4)), 0
	case n > 0:
		return uint64(tail[0]) | uint64(tail[n/2])<<(8*uint(n/2)) | uint64(tail[n-1])<<(8*uint(n-1)), 0
	}
	return 0, 0
}

func scrambleA(word uint64) uint64 { return bits.RotateLeft64(word*murmurC1, 31) * murmurC2 }
func scrambleB(word uint64) uint64 { return bits.RotateLeft64(word*murmurC2, 33) * murmurC1 }

func murmurFinish(x uint64) uint64 {
	x = (x ^ x>>33) * 0xff51afd7ed558ccd
	x = (x ^ x>>33) * 0xc4ceb9fe1a85ec53
	return x ^ x>>33
}
