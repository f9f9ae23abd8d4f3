package main

import (
	"math/rand/v2"
	"strconv"
	"testing"
	"time"
)

func TestAWindowForgetsBetweenItsLengthAndAQuarterMore(t *testing.T) {
	const length = time.Hour
	var now time.Duration
	w := newWindow(length, fingerprintOptions(&options{}), func() time.Duration { return now })
	dice := rand.New(rand.NewPCG(1, 2))
	printedAt := map[string]time.Duration{}
	for range 20000 {
		now += time.Duration(dice.Int64N(int64(time.Minute)))
		if dice.IntN(1000) == 0 {
			now += 3 * length
		}
		keys, repeated := make([]string, 3), make([]bool, 3)
		for i := range keys {
			keys[i] = strconv.Itoa(dice.IntN(60))
		}
		err := w.printNew(keys, repeated, func(uint64) error {
			tested := now
			if dice.IntN(100) == 0 {
				now += length / 2 // a slow reader
			}
			for i, key := range keys {
				last, seen := printedAt[key]
				age := tested - last
				if !repeated[i] && seen && age < length || repeated[i] && (!seen || age > length*5/4) {
					t.Fatalf("repeated is %v for a key that was printed (%v) %v ago", repeated[i], seen, age)
				}
				if !repeated[i] {
					printedAt[key] = now
				}
			}
			return nil
		})
		if err != nil || len(w.periods) > periodsPerWindow+1 {
			t.Fatalf("%d filters, error %v", len(w.periods), err)
		}
	}
}
