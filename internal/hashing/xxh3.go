package hashing

import (
	"math/bits"

	"github.com/zeebo/xxh3"
)

// For a key of a few bytes, the call into package xxh3 costs as much as the hash. So XXH3-64's
// paths for the common widths are here too, in pieces small enough for the compiler to inline.

// Words of XXH3's default secret, XORed in pairs.
const (
	ShortSecret = 0xc73ab174c5ecd5a2
	pairSecretA = 0x6782737bea4239b9
	pairSecretB = 0xaf56bc3b0996523a
)

// Long is XXH3-64 for a key of any length.
func Long(key string) uint64 { return xxh3.HashString(key) }

// IsShort reports whether Short(Word(key), len(key)) is the key's hash.
func IsShort(key string) bool { return ShortOpen.Takes(key) }

// A Shortcut is a path for short keys that its owner opens only when nothing else stands in their
// way, so that a single comparison tests both the owner and the key. The zero Shortcut is closed.
type Shortcut uint32

// ShortOpen takes the five lengths from 4 to 8.
const ShortOpen Shortcut = 5

// Takes reports whether s is open and the key is short.
func (s Shortcut) Takes(key string) bool { return uint(len(key)-4) < uint(s) }

// Word packs a short key.
func Word(key string) uint64 { return load32(key, 0)<<32 | load32(key, len(key)-4) }

// Short is XXH3-64 for a key of 4 to 8 bytes.
func Short(word uint64, length int) uint64 {
	const prime = 0x9fb21c651e98df25
	h := word ^ ShortSecret
	h = (h ^ bits.RotateLeft64(h, 49) ^ bits.RotateLeft64(h, 24)) * prime
	h = (h ^ (h>>35 + uint64(length))) * prime
	return h ^ h>>28
}

// pair is XXH3-64 for a key of 16 bytes.
func pair(a, b uint64) uint64 {
	a ^= pairSecretA
	b ^= pairSecretB
	hi, lo := bits.Mul64(a, b)
	h := 16 + bits.ReverseBytes64(a) + b + (hi ^ lo)
	h = (h ^ h>>37) * 0x165667919e3779f9
	return h ^ h>>32
}
