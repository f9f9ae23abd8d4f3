package hashing

import "math/bits"

// A wideSecret is the part of XXH3-128's constants that XXH3-64 does not share, with a seed applied.
type wideSecret struct {
	empty  Sum
	upTo3  [2]uint64
	upTo8  uint64
	upTo16 [2]uint64
	seed   uint64
	prime4 uint64
}

// For makes s the Secret of a Hasher that HasRowKernels.
func (s *Secret) For(h Hasher) {
	if s.Seed(h.Seed); h.Kind != XXH128 {
		return
	}
	key, seed := &Unseeded.stripes, h.Seed
	s.isWide, s.wide = true, wideSecret{
		empty:  h.Key(""),
		upTo3:  [2]uint64{s.upTo3, uint64(uint32(key[1]>>32^key[1])) - seed},
		upTo8:  (key[2] ^ key[3]) + (seed ^ uint64(bits.ReverseBytes32(uint32(seed)))<<32),
		upTo16: [2]uint64{(key[4] ^ key[5]) - seed, (key[6] ^ key[7]) + seed},
		seed:   seed,
		prime4: 0x85ebca77c2b2ae63,
	}
}
