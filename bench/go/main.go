// Command go races package prob against the usual Go libraries, on the text of "make bench". Its
// arguments are the folder of the keys, and their kinds. It is a module of its own, so that no user depends on the peers.
package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/axiomhq/hyperloglog"
	"github.com/bits-and-blooms/bloom/v3"

	"xtcprob/prob"
)

const (
	rounds    = 7
	rate      = 0.01
	batchSize = 1024
)

// A contender is a way to take all the keys.
type contender struct {
	name string
	// prepare, unless it is nil, runs before each round, and is not timed.
	prepare, run func()
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: go run . FOLDER KIND...")
	}
	fmt.Printf("Nanoseconds per key, as medians of %d rounds, and how many times as fast as the peer\n", rounds)
	for _, kind := range os.Args[2:] {
		text := must(os.ReadFile(filepath.Join(os.Args[1], kind+".txt")))
		keys := bytes.Split(bytes.TrimSuffix(text, []byte("\n")), []byte("\n"))
		adds, hits := filterRaces(keys)
		race(kind+", filter adds", len(keys), adds)
		race(kind+", filter hits", len(keys), hits) // in the filters that the adds have left
		race(kind+", sketch adds", len(keys), sketchRace(keys))
	}
}

// race lets the contenders take turns, so that a slow spell of the machine falls on all. The peer is
// the first.
func race(title string, keys int, contenders []contender) {
	times := make([][rounds]time.Duration, len(contenders))
	for round := range rounds {
		for i, c := range contenders {
			if c.prepare != nil {
				c.prepare()
			}
			start := time.Now()
			c.run()
			times[i][round] = time.Since(start)
		}
	}
	median := func(i int) float64 {
		slices.Sort(times[i][:])
		return float64(times[i][rounds/2]) / float64(keys)
	}
	for i, c := range contenders {
		fmt.Printf("%-19s %-22s %6.1f %5.1f\n", title, c.name, median(i), median(0)/median(i))
	}
}

// Each loop is written out, so that no contender pays for a call through a function value per key.

func filterRaces(keys [][]byte) (adds, hits []contender) {
	const peerName = "bits-and-blooms/bloom"
	peer := bloom.NewWithEstimates(uint(len(keys)), rate)
	adds = append(adds, contender{peerName, func() { peer.ClearAll() }, func() {
		for _, key := range keys {
			peer.Add(key)
		}
	}})
	hits = append(hits, contender{peerName, nil, func() {
		for _, key := range keys {
			require(peer.Test(key))
		}
	}})
	found := make([]bool, batchSize)
	for _, layout := range []prob.Layout{prob.Classic, prob.Blocked} {
		f := must(prob.NewFilter(prob.FilterOptions{Capacity: uint64(len(keys)), Rate: rate, Layout: layout}))
		single, batch := layout.String()+", single", layout.String()+", batch"
		adds = append(adds, contender{single, f.Clear, func() {
			for _, key := range keys {
				f.Add(key)
			}
		}}, contender{batch, f.Clear, inBatches(keys, func(some [][]byte) bool {
			return f.AddBatch(prob.Bytes(some)) == nil
		})})
		hits = append(hits, contender{single, nil, func() {
			for _, key := range keys {
				require(f.MayContain(key))
			}
		}}, contender{batch, nil, inBatches(keys, func(some [][]byte) bool {
			return f.MayContainBatch(prob.Bytes(some), found) == len(some)
		})})
	}
	return adds, hits
}

// The peer starts dense, as ours does.
func sketchRace(keys [][]byte) []contender {
	var peer *hyperloglog.Sketch
	s := must(prob.NewSketch(prob.SketchOptions{}))
	return []contender{
		{"axiomhq/hyperloglog", func() { peer = hyperloglog.NewNoSparse() }, func() {
			for _, key := range keys {
				peer.Insert(key)
			}
		}},
		{"single", s.Clear, func() {
			for _, key := range keys {
				s.Add(key)
			}
		}},
		{"batch", s.Clear, inBatches(keys, func(some [][]byte) bool { return s.AddBatch(prob.Bytes(some)) == nil })},
	}
}

func inBatches(keys [][]byte, call func(some [][]byte) (ok bool)) func() {
	return func() {
		for some := range slices.Chunk(keys, batchSize) {
			require(call(some))
		}
	}
}

func require(ok bool) {
	if !ok {
		panic("a call failed, or a key is missing")
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
