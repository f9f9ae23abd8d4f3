package main

import (
	"encoding/binary"
	"fmt"
	"log"
	"math/rand/v2"
	"strconv"

	"xtcprob/internal/bloom"
	"xtcprob/internal/errs"
	"xtcprob/internal/estimate"
	"xtcprob/internal/estimate/simulate"
	"xtcprob/internal/hashing"
	"xtcprob/internal/hll"
)

// These sections add real keys to the library's own filters and sketches.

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

func printPitfalls() {
	random := rand.NewPCG(1, 2)
	seed, otherSeed := random.Uint64(), random.Uint64()
	for _, o := range []bloom.Options{{Flags: bloom.Blocked}, {Flags: bloom.Blocked, Seed: seed}, {}} {
		o.Rate = 0.01
		fmt.Printf("one shard of 16, %s\n", falsePositives(o, 4))
	}
	for _, seeds := range [][2]uint64{{1, 2}, {seed, otherSeed}} {
		fmt.Printf("text 0 to 999, seeds %#x: %d hashes in common\n", seeds, commonHashes(seeds))
	}
	for _, last := range []int{1860, 1861} {
		sketch := must(hll.New(hll.Options{Precision: precision}))
		addText(sketch, 1, last)
		fmt.Printf("text 1 to %d: count %d\n", last, sketch.Count())
		sketch.Free()
	}
	printDisjointFilters()
}

func addText(to interface{ Add(string) }, first, last int) {
	for i := first; i <= last; i++ {
		to.Add(strconv.Itoa(i))
	}
}

// falsePositives fills a filter with the keys of a shard, and looks up as many others of that shard.
func falsePositives(o bloom.Options, shardBits int) string {
	const keys = 100_000
	o.Capacity = keys
	filter, source, hits := must(bloom.New(o)), shard{bits: shardBits}, 0
	defer filter.Free()
	for range keys {
		filter.Add(source.next())
	}
	for range keys {
		if filter.MayContain(source.next()) {
			hits++
		}
	}
	return fmt.Sprintf("blocked %t, seed %#x: a rate of %.1f%% for %g%%", o.Flags == bloom.Blocked, o.Seed, 100.0*float64(hits)/keys, 100*o.Rate)
}

func commonHashes(seeds [2]uint64) (common int) {
	seen := map[uint64]bool{}
	for _, seed := range seeds {
		for i := range 1000 {
			hash := hashing.New(hashing.XXH3, seed).Key(strconv.Itoa(i)).First
			if seen[hash] {
				common++
			}
			seen[hash] = true
		}
	}
	return common
}

func printDisjointFilters() {
	o := bloom.Options{Capacity: 1000, Rate: 0.01}
	a, b := must(bloom.New(o)), must(bloom.New(o))
	addText(a, 1, 1000)
	addText(b, 1001, 2000)
	union := must(a.Copy())
	must(union, union.Merge(b))
	bySizes := int64(a.Info().Keys + b.Info().Keys - union.Info().Keys)
	must(a, a.Intersect(b))
	fmt.Printf("disjoint filters of 1,000 keys: %d keys after intersect, %d from the sizes\n", a.Info().Keys, bySizes)
	for _, filter := range []*bloom.Filter{a, b, union} {
		filter.Free()
	}
}
