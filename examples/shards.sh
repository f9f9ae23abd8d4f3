#!/bin/sh
# shards.sh PROGRAMS <text
# Four processes each sketch a quarter of the text, and a fifth merges their files. The result is
# the file that one process makes of the whole.
set -eu
programs=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cat >"$work/text"
"$programs/sketch" "$work/whole.hll" <"$work/text"

for shard in 0 1 2 3; do
	awk "NR % 4 == $shard" "$work/text" | "$programs/sketch" "$work/$shard.hll" &
done
wait
"$programs/merge" "$work/merged.hll" "$work/0.hll" "$work/1.hll" "$work/2.hll" "$work/3.hll"

cmp "$work/merged.hll" "$work/whole.hll"
echo "the four shards, merged, equal the whole: $(wc -c <"$work/whole.hll") bytes"
