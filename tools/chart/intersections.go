package main

import (
	"fmt"
	"math"

	"xtcprob/internal/estimate/simulate"
)

const pairRuns = 1000

func printIntersections() {
	printHeader("A", "B", "Shared", "RMS error", "Coverage")
	for _, pair := range []simulate.Pair{
		{A: 1e5, B: 1e5},
		{A: 1e5, B: 1e5, Shared: 1e3},
		{A: 1e5, B: 1e5, Shared: 1e4},
		{A: 1e5, B: 1e5, Shared: 5e4},
		{A: 1e4, B: 1e5, Shared: 1e3},
		{A: 1e4, B: 1e6, Shared: 5e3},
		{A: 1e3, B: 1e6, Shared: 100},
		{A: 4e3, B: 4e3, Shared: 2e3},
		{A: 4e3, B: 4e3, Shared: 2e3, AHasTokens: true},
	} {
		pair.Precision = precision
		r, form := pair.Intersection(pairRuns), ""
		if pair.AHasTokens {
			form = ", as tokens"
		}
		fmt.Printf("| %.0f%s | %.0f | %.0f | %.0f | %.1f%% |\n", pair.A, form, pair.B, pair.Shared, r.RMS(), 100*r.Coverage())
	}
}

// printCoverage prints the lowest coverage over a grid of sizes and overlaps.
func printCoverage() {
	printHeader("Precision", "Registers and registers", "Tokens and registers")
	for _, p := range []int{8, 10} {
		lowest := map[bool]float64{false: 1, true: 1}
		for _, pair := range simulate.Pairs(p) {
			for _, fraction := range []float64{0, 0.02, 0.1, 0.3, 0.5, 0.9, 0.98, 1} {
				pair.Shared = math.Round(fraction * min(pair.A, pair.B))
				lowest[pair.AHasTokens] = min(lowest[pair.AHasTokens], pair.Intersection(pairRuns).Coverage())
			}
		}
		fmt.Printf("| %d | %.1f%% | %.1f%% |\n", p, 100*lowest[false], 100*lowest[true])
	}
}
