package table

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestRowsComeInOrder(t *testing.T) {
	// The names share starts of many lengths, and some differ only in their number of NULs.
	random, counts := rand.New(rand.NewPCG(1, 2)), map[string]uint64{}
	var names, keys []string
	for range 20000 {
		name := strings.Repeat("x", []int{0, 6, 7, 14, 600}[random.IntN(5)])
		for range random.IntN(12) {
			name += string("\x00\x00a\xff"[random.IntN(4)])
		}
		if counts[name] < 3 {
			counts[name]++
			names, keys = append(names, name), append(keys, fmt.Sprint(counts[name]))
		}
	}
	table := tableOf("a", 14, 0)
	must(0, table.Add(names, keys))
	want := slices.Sorted(maps.Keys(counts))
	for _, byCount := range []bool{false, true} {
		if byCount {
			slices.SortStableFunc(want, func(a, b string) int { return int(counts[b]) - int(counts[a]) })
		}
		var got []string
		for row := range table.rows(byCount) {
			got = append(got, string(row.name))
		}
		if !slices.Equal(got, want) {
			t.Errorf("by count: %v: the order differs", byCount)
		}
	}
}
