// Package hashing turns keys into the words that filters and sketches work from. Its results are
// part of the stored format: see docs/format.md.
package hashing

import (
	"github.com/zeebo/xxh3"

	"xtcprob/internal/cpu"
)

// Kind has the values of xtc_prob_hash_t.
type Kind uint32

const (
	Default Kind = iota
	XXH3
	XXH128
	Murmur3
	FNV1a
)

// Valid reports whether k names a hash. Default does not: the caller must choose one for it.
func (k Kind) Valid() bool { return k >= XXH3 && k <= FNV1a }

// Wide reports whether k gives 128 bits.
func (k Kind) Wide() bool { return k == XXH128 || k == Murmur3 }

// Golden is 2^64 over the golden ratio.
const Golden = 0x9e3779b97f4a7c15

// A Sum is a key's hash. Second is Golden where the hash has only 64 bits.
type Sum struct{ First, Second uint64 }

// A Hasher is a hash and its seed. Equal Hashers give equal Sums.
type Hasher struct {
	Kind Kind
	Seed uint64
}

// New returns the Hasher for a valid kind.
func New(kind Kind, seed uint64) Hasher { return Hasher{kind, seed} }

// Plain reports whether h is XXH3 with no seed, which is the default.
func (h Hasher) Plain() bool { return h == Hasher{XXH3, 0} }

// Plain is the First word of a key under the plain Hasher.
func Plain(key string) uint64 { return xxh3.HashString(key) }

// Key hashes a byte key.
func (h Hasher) Key(key string) Sum {
	switch h.Kind {
	case XXH128:
		wide := xxh3.HashString128Seed(key, h.Seed)
		return Sum{wide.Lo, wide.Hi}
	case Murmur3:
		return murmur3(key, h.Seed)
	case FNV1a:
		// On its own, FNV-1a leaves the top bits of related keys alike.
		return Sum{mix(fnv1a(key, h.Seed)), Golden}
	}
	if h.Seed == 0 {
		return Sum{Plain(key), Golden}
	}
	return Sum{xxh3.HashStringSeed(key, h.Seed), Golden}
}

// ID hashes an integer, or a hash of unknown quality. The seed is mixed first, or near seeds would
// only shift a range of ids onto itself.
func (h Hasher) ID(id uint64) Sum {
	return Sum{mix(id*Golden + mix(h.Seed+Golden)), Golden}
}

// IDs puts the First word of each id's Sum in hashes. There are 1 to ChunkSize of them.
func (h Hasher) IDs(hashes, ids []uint64) {
	salt := mix(h.Seed + Golden)
	if hasKernels && cpu.HasKernels() && cpu.HasAVX512() {
		hashIDsAVX512(&hashes[0], &ids[0], 1<<uint(len(hashes))-1, salt)
		return
	}
	for i, id := range ids[:len(hashes)] {
		hashes[i] = mix(id*Golden + salt)
	}
}

const splitMix1, splitMix2 = 0xbf58476d1ce4e5b9, 0x94d049bb133111eb

// mix is the finaliser of SplitMix64, a bijection.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * splitMix1
	x = (x ^ x>>27) * splitMix2
	return x ^ x>>31
}

func fnv1a(key string, seed uint64) uint64 {
	const offsetBasis, prime = 0xcbf29ce484222325, 0x100000001b3
	h := offsetBasis ^ seed
	for i := range len(key) {
		h = (h ^ uint64(key[i])) * prime
	}
	return h
}
