package prob_test

import (
	"fmt"
	"log"
	"os"

	"xtcprob/prob"
)

// A filter with fingerprints drops repeats from a stream of any length, and practically never a line
// that is new.
func Example_dropRepeats() {
	seen, err := prob.NewFilter(prob.FilterOptions{Layout: prob.Fingerprints})
	if err != nil {
		log.Fatal(err)
	}
	for _, url := range []string{"/home", "/about", "/home", "/shop", "/about"} {
		if !seen.TestAndAddString(url) {
			fmt.Println(url)
		}
	}
	// Output:
	// /home
	// /about
	// /shop
}

// Sketches of two days merge into one that counts each visitor once.
func Example_countAndMerge() {
	var monday, tuesday, both prob.Sketch
	for visitor := range uint64(60_000) {
		monday.AddUint64(visitor)
		tuesday.AddUint64(visitor + 40_000)
	}
	for _, day := range []*prob.Sketch{&monday, &tuesday} {
		if err := both.Merge(day); err != nil {
			log.Fatal(err)
		}
	}
	returned, err := monday.Overlap(&tuesday)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(both.Count(), "visitors")
	fmt.Printf("%.0f to %.0f came on both days\n", returned.Low, returned.High)
	// Output:
	// 100176 visitors
	// 19165 to 20226 came on both days
}

// This file has the keys "0" to "999", as xtc_bloom_save writes them in C.
func Example_readFileFromC() {
	file, err := os.Open("../tests/golden/v1/bloom-classic-1000.xtc")
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()

	var filter prob.Filter
	if _, err := filter.ReadFrom(file); err != nil {
		log.Fatal(err)
	}
	info := filter.Info()
	fmt.Println(info.Layout, info.Capacity, info.Rate)
	fmt.Println(filter.MayContainString("999"), filter.MayContainString("1000"))
	// Output:
	// classic 1000 0.01
	// true false
}
