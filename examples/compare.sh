#!/bin/sh
# compare.sh DEDUP XTC_PROB TEXT
# Finds the distinct lines of a file with dedup.c, with xtc-prob and with sort, and times each.
set -eu
dedup=$1 xtc_prob=$2 text=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# timed COMMAND...: runs it with its output in a file, and sets ms to the time that it took.
timed() {
	rm -f "$work/output"
	start=$(date +%s%N)
	"$@" >"$work/output" || return
	ms=$((($(date +%s%N) - start) / 1000000))
}

# row NAME LINES REMARK
row() {
	printf '%-15s %9d distinct lines in %5d ms, %s\n' "$1" "$2" "$ms" "$3"
}

echo "$(wc -l <"$text") lines, $(wc -c <"$text") bytes"
timed "$dedup" <"$text" 2>"$work/remarks" || { cat "$work/remarks" >&2 && exit 1; }
row dedup.c "$(wc -l <"$work/output")" 'by a Bloom filter, in C with libxtc_prob.so'
timed "$xtc_prob" count "$text"
row 'xtc-prob count' "$(cat "$work/output")" 'estimated in 16 KiB'
timed "$xtc_prob" uniq "$text"
row 'xtc-prob uniq' "$(wc -l <"$work/output")" 'all of them, in their order'
timed env LC_ALL=C sort -u "$text"
row 'sort -u' "$(wc -l <"$work/output")" 'exact'
