package main

import "testing"

func seedFor(t *testing.T, arguments ...string) uint64 {
	o, err := parseOptions(&subcommand{options: "state window seed"}, arguments)
	if err != nil {
		t.Fatal(err)
	}
	return uniqOptions(o).Seed
}

func TestFingerprintsThatAreNeverSavedGetARandomSeed(t *testing.T) {
	for _, arguments := range [][]string{nil, {"--window=1h"}} {
		if first, second := seedFor(t, arguments...), seedFor(t, arguments...); first == second {
			t.Errorf("%v: both runs have the seed %d", arguments, first)
		}
	}
	for _, argument := range []string{"--seed=0", "--state=seen"} {
		if seed := seedFor(t, argument); seed != 0 {
			t.Errorf("%s: the seed is %d", argument, seed)
		}
	}
}
