package main

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

// runInFolder is one run at that time. It returns the keys that it printed, and saves if asked to.
func runInFolder(t *testing.T, path string, length, now time.Duration, saves bool, keys ...string) map[string]bool {
	t.Helper()
	f, err := openFolder(path, newWindow(length, fingerprintOptions(&options{}), func() time.Duration { return now }))
	if err != nil {
		t.Fatal(err)
	}
	defer f.turn.End()
	repeated, printed := make([]bool, len(keys)), map[string]bool{}
	err = f.printNew(keys, repeated, func(uint64) error { return nil })
	if err == nil && saves {
		err = f.save()
	}
	if err != nil {
		t.Fatal(err)
	}
	for i, key := range keys {
		printed[key] = printed[key] || !repeated[i]
	}
	return printed
}

const (
	day     = 24 * time.Hour
	someDay = 20000 * day
)

func TestAFolderForgetsAcrossRunsAsAWindowDoes(t *testing.T) {
	const length = 7 * day
	path, now := t.TempDir(), someDay
	dice := rand.New(rand.NewPCG(3, 4))
	printedAt := map[string]time.Duration{}
	for range 150 {
		now += time.Duration(1+dice.IntN(24*60)) * time.Minute
		keys := make([]string, 8)
		for i := range keys {
			keys[i] = strconv.Itoa(dice.IntN(40))
		}
		saves := dice.IntN(5) > 0
		for key, printed := range runInFolder(t, path, length, now, saves, keys...) {
			last, seen := printedAt[key]
			if age := now - last; printed && seen && age < length || !printed && (!seen || age > length*5/4) {
				t.Fatalf("printed is %v for a key that was printed (%v) %v ago", printed, seen, age)
			}
			if printed && saves {
				printedAt[key] = now
			}
		}
		if files, _ := os.ReadDir(path); len(files) > periodsPerWindow+1 {
			t.Fatalf("the folder holds %v", files)
		}
	}
}

// A step is a run, and whether it prints the key.
type step struct {
	length, at time.Duration
	key        string
	prints     bool
}

func takeSteps(t *testing.T, path string, steps ...step) {
	t.Helper()
	for _, s := range steps {
		if runInFolder(t, path, s.length, someDay+s.at, true, s.key)[s.key] != s.prints {
			t.Errorf("%+v went the other way", s)
		}
	}
}

func TestAClockThatGoesBackStandsForNoTime(t *testing.T) {
	for _, back := range []time.Duration{time.Hour, 3 * day, 10000 * day} {
		takeSteps(t, t.TempDir(),
			step{7 * day, -3 * day, "old", true},
			step{7 * day, 0, "new", true},
			step{7 * day, -back, "new", false},
			step{7 * day, -back + 4*day - time.Second, "old", false},
			step{7 * day, -back + 4*day, "old", true},
			step{7 * day, -back + 7*day - time.Second, "new", false},
			step{7 * day, -back + 7*day, "new", true})
	}
}

func TestAChangedWindowAppliesToTheLinesThatAreLeft(t *testing.T) {
	takeSteps(t, t.TempDir(),
		step{7 * day, 0, "a", true},
		step{time.Hour, 59 * time.Minute, "a", false},
		step{time.Hour, time.Hour, "a", true},
		step{30 * day, 29 * day, "a", false},
		step{30 * day, 31 * day, "a", true})
}

func TestAKillBetweenARenameAndItsSaveLosesNothing(t *testing.T) {
	path := t.TempDir()
	takeSteps(t, path, step{8 * day, 0, "a", true})
	old, renamed := period{first: someDay, last: someDay}, period{first: someDay, last: someDay + 2*day}
	if err := os.Rename(filepath.Join(path, old.name()), filepath.Join(path, renamed.name())); err != nil {
		t.Fatal(err)
	}
	takeSteps(t, path,
		step{8 * day, 3 * day, "a", false},
		step{8 * day, 3 * day, "the killed run's", true},
		step{8 * day, 10 * day, "a", true})
}
