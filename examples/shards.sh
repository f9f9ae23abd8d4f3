#!/bin/sh
# shards.sh XTC_PROB TEXT
# Four processes each sketch a quarter of the text, and a fifth merges their files. The result is
# the file that one process makes of the whole.
set -eu
xtc_prob=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cat -- "$2" >"$work/text"
"$xtc_prob" count -o "$work/whole.hll" "$work/text" >/dev/null

split -d -n l/4 "$work/text" "$work/shard"
for shard in "$work"/shard0?; do
	"$xtc_prob" count -o "$shard.hll" "$shard" >/dev/null &
done
wait
"$xtc_prob" merge -o "$work/merged.hll" "$work"/shard0?.hll

"$xtc_prob" info "$work/merged.hll" | awk '{ field[$1] = $2 }
	END { print field["count"], "distinct lines (95%:", field["low"], "to", field["high"] ")" }'
cmp "$work/merged.hll" "$work/whole.hll"
echo "the four shards, merged, equal the whole: $(wc -c <"$work/whole.hll") bytes"
