package main

import (
	"cmp"

	"xtcprob/cmd/xtc-prob/internal/saved"
	"xtcprob/prob"
)

func buildOptions(o *options) prob.FilterOptions {
	const (
		// A larger first stage makes lookups faster, but a short list's file larger.
		firstLines = 100_000
		// A growing filter probes every stage, so it is blocked where that makes the file little larger.
		strictestBlockedRate = 1e-4
	)
	if o.fingerprints {
		return fingerprintOptions(o)
	}
	wanted := bloomOptions(o, firstLines, cmp.Or(o.rate, defaultRate))
	if o.blocked || wanted.Grow && wanted.Rate >= strictestBlockedRate {
		wanted.Layout = prob.Blocked
	}
	if wanted.Grow && !o.given("seed") {
		wanted.Seed = privateSeed
	}
	return wanted
}

func runBuild(o *options) error {
	out, err := openOutput(o)
	if err != nil {
		return err
	}
	defer out.close()
	if err := out.admit(saved.Filter, 0); err != nil {
		return err
	}
	wanted := buildOptions(o)
	filter, err := newFilter(wanted)
	if err != nil {
		return err
	}
	if out.file != nil {
		if err := out.file.TryRoom(leastSize(wanted)); err != nil {
			return err
		}
	}
	read, err := readKeys(o, saved.Open, addingTo(filter))
	if err != nil {
		return err
	}
	if read == 0 {
		complain("warning: %s: the input is empty, so the filter holds no line", out.name)
	} else if read > wanted.Capacity && !wanted.Grow {
		if err := out.refuseOverfull(filter); err != nil {
			return err
		}
	}
	return out.save(&saved.File{Filter: filter})
}
