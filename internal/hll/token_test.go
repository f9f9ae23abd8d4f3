package hll

import (
	"math/rand/v2"
	"testing"

	"xtcprob/internal/hll/register"
)

func TestTokenGivesTheRegisterAtEveryPrecision(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		// Long runs of zeros, starting anywhere.
		hash := rng.Uint64()<<rng.IntN(65) | rng.Uint64()>>rng.IntN(65)
		token := tokenOf(hash)
		m := uint64(1) << (4 + rng.IntN(15))
		index, value := register.Split(hash, m)
		if i, r := register.Split(hashOf(token), m); i != index || r != value || !possibleToken(token) || tokenOf(hashOf(token)) != token {
			t.Fatalf("hash %x, %d registers", hash, m)
		}
	}
}
