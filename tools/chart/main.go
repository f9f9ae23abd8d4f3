// Chart measures the four estimates on simulated sketches. It draws their error
// against the number of keys, and prints the tables of docs/accuracy.md.
//
//	go run ./tools/chart [-o docs/accuracy.svg]
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"strings"

	"xtcprob/internal/estimate/simulate"
)

const (
	precision = 14
	registers = 1 << precision
	runs      = 10000
)

func main() {
	path := flag.String("o", "docs/accuracy.svg", "the chart's file")
	flag.Parse()
	if err := os.WriteFile(*path, []byte(drawChart(measureCurves())), 0o644); err != nil {
		log.Fatal(err)
	}
	printMethods()
	fmt.Println()
	printIntersections()
}

// percent turns an error of simulate.Methods into a percentage of the count.
func percent(scaled float64) float64 { return 100 * scaled / math.Sqrt(registers) }

func measureCurves() (curves [len(simulate.MethodNames)][]point) {
	const pointsPerDecade = 32
	for i := firstDecade * pointsPerDecade; i <= lastDecade*pointsPerDecade; i++ {
		keys := math.Round(math.Pow(10, float64(i)/pointsPerDecade))
		for m, r := range simulate.Methods(precision, keys, runs) {
			curves[m] = append(curves[m], point{keys, percent(r.RMS())})
		}
	}
	return curves
}

func printMethods() {
	printHeader(append([]string{"Keys"}, simulate.MethodNames[:]...)...)
	for _, keys := range []float64{1e3, 1e4, 4.1e4, 1e5, 1e6, 1e10, 1e18} {
		fmt.Printf("| %g |", keys)
		for _, r := range simulate.Methods(precision, keys, runs) {
			fmt.Printf(" %.2f%% (%.1f) |", percent(r.RMS()), 100*r.Coverage())
		}
		fmt.Println()
	}
}

func printIntersections() {
	const larger, pairRuns = 100_000, 1000
	printHeader("Smaller set", "None shared", "10%", "50%", "90%", "All")
	for _, smaller := range []float64{larger, larger / 10, larger / 100} {
		fmt.Printf("| %g |", smaller)
		for _, share := range []float64{0, 10, 50, 90, 100} {
			pair := simulate.Pair{Precision: precision, A: smaller, B: larger, Shared: smaller * share / 100}
			r := pair.Intersection(pairRuns)
			fmt.Printf(" %.0f (%.1f) |", r.RMS(), 100*r.Coverage())
		}
		fmt.Println()
	}
}

func printHeader(columns ...string) {
	fmt.Printf("| %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}
