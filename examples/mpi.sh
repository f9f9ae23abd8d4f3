#!/bin/sh
# mpi.sh XTC_PROB TEXT DISTINCT_LINES LAUNCHER...
# Runs the program of mpi.c, and compares its two files with those that one process makes.
set -eu
xtc_prob=$1 text=$2 capacity=$3
shift 3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$@" "$text" "$capacity" --sketch "$work/ranks.hll" --filter "$work/ranks.bloom"

"$xtc_prob" count -o "$work/one.hll" -- "$text" >/dev/null
"$xtc_prob" build -o "$work/one.bloom" -n "$capacity" -- "$text"
cmp "$work/ranks.hll" "$work/one.hll"
cmp "$work/ranks.bloom" "$work/one.bloom"
echo "the sketch ($(wc -c <"$work/one.hll") bytes) and the filter" \
	"($(wc -c <"$work/one.bloom") bytes) equal those of one process"
