package hashing

import "math/bits"

// For a short key, the call into package xxh3 costs as much as the hash. So callers compute the
// default hash themselves: single calls in a kernel, and batches that have no kernels with the
// functions for integer-sized keys here.

// An InlineLimit says which keys a kernel may hash with HASH_UNSEEDED. Its owner keeps it at zero,
// which takes none, while anything else stands in the way. One comparison then tests everything.
type InlineLimit uint32

// InlineLimit is zero unless kernels can compute h without a seed.
func (h Hasher) InlineLimit() InlineLimit {
	if h.Plain() && h.HasKernels() {
		return LongestInline + 1
	}
	return 0
}

// Takes reports whether the key is within the limit.
func (l InlineLimit) Takes(key string) bool { return uint(len(key)) < uint(l) }

// IsIntegerSized reports whether the key has 4 to 8 bytes.
func IsIntegerSized(key string) bool { return uint(len(key)-4) <= 4 }

// Word packs an integer-sized key. It is apart from IntegerSized so that the compiler inlines both.
func Word(key string) uint64 { return load32(key, 0)<<32 | load32(key, len(key)-4) }

// IntegerSized is the default hash of the key with that Word and length.
func IntegerSized(word uint64, length int) uint64 {
	h := word ^ secretUpTo8
	h = (h ^ bits.RotateLeft64(h, 49) ^ bits.RotateLeft64(h, 24)) * primeMX2
	h = (h ^ (h>>35 + uint64(length))) * primeMX2
	return h ^ h>>28
}
