#!/bin/sh
# compare.sh TEXT DEDUP [DISTINCT_LINES]
# Prints dedup's figures for a file and, from sort, the exact ones.
set -eu
text=$1
shift

"$@" <"$text" 2>&1 >/dev/null
LC_ALL=C sort -u "$text" | wc -lc | awk '{ printf "exact  %10d distinct lines in %10d bytes\n", $1, $2 }'
