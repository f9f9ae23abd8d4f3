// Chart measures all that docs/accuracy.md states, and draws its chart. With no arguments it runs
// every section.
//
//	go run ./tools/chart [-o docs/accuracy.svg] [chart methods intersections coverage shards]
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"slices"
	"strings"

	"xtcprob/internal/estimate/simulate"
)

const (
	precision = 14
	registers = 1 << precision
	runs      = 10000
)

var path = flag.String("o", "docs/accuracy.svg", "the chart's file")

var sections = []struct {
	name string
	run  func()
}{
	{"chart", writeChart},
	{"methods", printMethods},
	{"intersections", printIntersections},
	{"coverage", printCoverage},
	{"shards", printShards},
}

func main() {
	flag.Parse()
	ran := 0
	for _, section := range sections {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), section.name) {
			section.run()
			fmt.Println()
			ran++
		}
	}
	if ran < flag.NArg() {
		log.Fatal("unknown section: docs/accuracy.md names them")
	}
}

func writeChart() {
	if err := os.WriteFile(*path, []byte(drawChart(measureCurves())), 0o644); err != nil {
		log.Fatal(err)
	}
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

func printHeader(columns ...string) {
	fmt.Printf("| %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}
