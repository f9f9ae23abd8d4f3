package main

import (
	"encoding/binary"
	"fmt"
	"log"

	"xtcprob/internal/errs"
	"xtcprob/internal/estimate"
	"xtcprob/internal/estimate/simulate"
	"xtcprob/internal/hashing"
	"xtcprob/internal/hll"
)

// This section adds real keys to the library's own sketches.

func must[T any](result T, code errs.Code) T {
	if code != errs.OK {
		log.Fatalf("the library failed with code %d", code)
	}
	return result
}

// A shard yields the 8-byte integers whose unseeded XXH3 starts with so many zero bits.
type shard struct {
	bits int
	last uint64
}

func (s *shard) next() string {
	for key := [8]byte{}; ; {
		s.last++
		binary.LittleEndian.PutUint64(key[:], s.last)
		if hashing.Plain(string(key[:]))>>(64-s.bits) == 0 {
			return string(key[:])
		}
	}
}

func printShards() {
	const shardRuns = 200
	printHeader("Shard", "Its keys", "Other keys", "RMS error", "Coverage")
	sketch := must(hll.New(hll.Options{Precision: precision}))
	defer sketch.Free()
	for _, c := range []struct{ bits, keys, others int }{{1, 100_000, 0}, {4, 100_000, 0}, {4, 100_000, 20_000}, {7, 10_000, 100_000}, {10, 10_000, 100_000}, {12, 1000, 100_000}} {
		source, all := shard{bits: c.bits}, shard{last: 1 << 62}
		var r simulate.Record
		for range shardRuns {
			sketch.Clear()
			for range c.keys {
				sketch.Add(source.next())
			}
			for range c.others {
				sketch.Add(all.next())
			}
			keys := float64(c.keys + c.others)
			r.Add(must(sketch.Estimate(estimate.Best)), keys, keys)
		}
		fmt.Printf("| 1 of %d | %d | %d | %.1f%% | %.1f%% |\n", 1<<c.bits, c.keys, c.others, 100*r.RMS(), 100*r.Coverage())
	}
}
