package hashing

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// For a key of a few dozen bytes, a call into package xxh3 costs as much as the hash. So kernels
// hash such keys themselves, with the macros of xxh3_amd64.h and entries_amd64.h. Package xxh3 is
// their reference.

// LongestInline is the length of the longest key that a batch hashes by its class of lengths.
const LongestInline = 128

const (
	secretUpTo8 = 0xc73ab174c5ecd5a2
	primeMX2    = 0x9fb21c651e98df25
)

// A Secret is XXH3-64's constants for keys up to LongestInline, with a seed applied. xxh3_amd64.h
// knows the order of its fields.
type Secret struct {
	stripes [16]uint64 // for 17 bytes or more
	beyond  [8]uint64  // the rest of XXH3's secret, which is for longer keys, and read only from Unseeded
	upTo16  [2]uint64
	upTo8   uint64
	upTo3   uint64
	empty   uint64
	seed    uint64
	isWide  bool // it is XXH3-128's, which shares only the stripes
	wide    wideSecret
}

// A wideSecret is the part of XXH3-128's constants that XXH3-64 does not share, with a seed applied.
type wideSecret struct {
	empty  Sum
	upTo3  [2]uint64
	upTo8  uint64
	upTo16 [2]uint64
	prime4 uint64
}

// Unseeded is the Secret of seed 0.
var Unseeded = Secret{
	stripes: [16]uint64{
		0xbe4ba423396cfeb8, 0x1cad21f72c81017c, 0xdb979083e96dd4de, 0x1f67b3b7a4a44072,
		0x78e5c0cc4ee679cb, 0x2172ffcc7dd05a82, 0x8e2443f7744608b8, 0x4c263a81e69035e0,
		0xcb00c391bb52283c, 0xa32e531b8b65d088, 0x4ef90da297486471, 0xd8acdea946ef1938,
		0x3f349ce33f76faa8, 0x1d4f0bc7c7bbdcf9, 0x3159b4cd4be0518a, 0x647378d9c97e9fc8,
	},
	beyond: [8]uint64{
		0xc3ebd33483acc5ea, 0xeb6313faffa081c5, 0x49daf0b751dd0d17, 0x9e68d429265516d3,
		0xfca1477d58be162b, 0xce31d07ad1b8f88f, 0x280416958f3acb45, 0x7e404bbbcafbd7af,
	},
	upTo16: [2]uint64{0x6782737bea4239b9, 0xaf56bc3b0996523a},
	upTo8:  secretUpTo8,
	upTo3:  0x87275a9b,
	empty:  0x8726f9105dc21ddc,
}

// As operands in memory, these save the kernels an instruction each. xxh3_amd64.h names them. The
// first eight also start the sums of a long key.
//
//lint:ignore U1000 the kernels read it
var multipliers = [...]uint64{
	0xc2b2ae3d, 0x9e3779b185ebca87, 0xc2b2ae3d27d4eb4f, 0x165667b19e3779f9,
	0x85ebca77c2b2ae63, 0x85ebca77, 0x27d4eb2f165667c5, 0x9e3779b1,
	0x165667919e3779f9, primeMX2, splitMix1, splitMix2, Golden,
}

func (s *Secret) set(h Hasher) {
	key, seed := &Unseeded.stripes, h.Seed
	*s = Unseeded
	for i := 0; i < len(s.stripes); i += 2 {
		s.stripes[i] += seed
		s.stripes[i+1] -= seed
	}
	s.upTo16[0] += seed
	s.upTo16[1] -= seed
	s.upTo8 = SecretUpTo8(seed)
	s.upTo3 += seed
	s.empty ^= seed
	s.seed = seed
	if h.Kind != XXH128 {
		return
	}
	s.isWide, s.wide = true, wideSecret{
		empty:  h.Key(""),
		upTo3:  [2]uint64{s.upTo3, uint64(uint32(key[1]>>32^key[1])) - seed},
		upTo8:  (key[2] ^ key[3]) + (seed ^ uint64(bits.ReverseBytes32(uint32(seed)))<<32),
		upTo16: [2]uint64{(key[4] ^ key[5]) - seed, (key[6] ^ key[7]) + seed},
		prime4: 0x85ebca77c2b2ae63,
	}
}

// SecretUpTo8 is the word of a Secret for keys of 4 to 8 bytes. A handle has no room for a Secret, so
// its entries apply the seed as they go. It keeps this word, for which that would take too long.
func SecretUpTo8(seed uint64) uint64 {
	return secretUpTo8 - (seed ^ uint64(bits.ReverseBytes32(uint32(seed)))<<32)
}

// Where there are no kernels, batches hash integer-sized keys with the next three functions.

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

// These read little-endian words with no bounds check: every caller has tested the length.

func load32(key string, at int) uint64 {
	return uint64(binary.LittleEndian.Uint32((*[4]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(key)), at))[:]))
}

func load64(key string, at int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(key)), at))[:])
}
