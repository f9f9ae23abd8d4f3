#!/bin/bash
# keys.sh DIRECTORY DICTIONARY GO_TEXT GOROOT: writes the benchmark's four files of distinct keys.
set -eu
export LC_ALL=C
directory=$1 dictionary=$2 go_text=$3 goroot=$4
n=340000

mkdir -p "$directory"
shuf -n $n --random-source="$dictionary" "$dictionary" >"$directory/words.txt"
awk -v n=$n 'length && !seen[$0]++ { print; if (--n == 0) exit }' "$go_text" >"$directory/lines.txt"

# No machine is sure to have enough files, so Go's own paths go under folders named by the words.
(cd "$goroot" && find . -type f | sort | cut -c3-) | awk '
	NR == FNR { path[paths++] = $0; next }
	{ print "/srv/backup/2026/home/" $0 "/toolchains/go/" path[FNR % paths] }
' - "$directory/words.txt" >"$directory/paths.txt"

awk -v n=$n 'function hex() { return sprintf("%04x", rand() * 65536) }
	BEGIN {
		srand(1)
		while (n--)
			print hex() hex() "-" hex() "-" hex() "-" hex() "-" hex() hex() hex()
	}' >"$directory/ids.txt"
