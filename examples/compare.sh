#!/bin/sh
# compare.sh XTC_PROB TEXT [UNIQ_OPTION...]
# Finds the distinct lines of a file with xtc-prob and, exactly, with sort, and times each.
set -eu
xtc_prob=$1 text=$2
shift 2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# timed COMMAND...: runs it with its output in a file, and sets ms to the time that it took.
timed() {
	rm -f "$work/output"
	start=$(date +%s%N)
	"$@" >"$work/output"
	ms=$((($(date +%s%N) - start) / 1000000))
}

# row NAME LINES REMARK
row() {
	printf '%-15s %9d distinct lines in %5d ms, %s\n' "$1" "$2" "$ms" "$3"
}

echo "$(wc -l <"$text") lines, $(wc -c <"$text") bytes"
timed "$xtc_prob" count "$text"
row 'xtc-prob count' "$(cat "$work/output")" 'estimated in 16 KiB'
timed "$xtc_prob" uniq "$@" "$text"
row 'xtc-prob uniq' "$(wc -l <"$work/output")" 'printed in their order'
timed env LC_ALL=C sort -u "$text"
row 'sort -u' "$(wc -l <"$work/output")" 'exact'
