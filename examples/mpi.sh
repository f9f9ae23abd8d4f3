#!/bin/sh
# mpi.sh PROGRAM TEXT DISTINCT_LINES RANKS LAUNCHER...
# Runs the program of mpi.c, and compares its two files with those that one rank makes.
set -eu
program=$1 text=$2 capacity=$3 ranks=$4
shift 4
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Open MPI 4, and then 5, would otherwise refuse to start more ranks than there are cores.
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
"$@" -n "$ranks" "$program" "$text" "$capacity" --sketch "$work/all.hll" --filter "$work/all.bloom"
"$@" -n 1 "$program" "$text" "$capacity" --sketch "$work/one.hll" --filter "$work/one.bloom" >/dev/null

cmp "$work/all.hll" "$work/one.hll"
cmp "$work/all.bloom" "$work/one.bloom"
echo "the sketch ($(wc -c <"$work/one.hll") bytes) and the filter" \
	"($(wc -c <"$work/one.bloom") bytes) equal those of one process"
