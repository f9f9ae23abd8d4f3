#!/bin/bash
# run.sh [ROWS]
# Times xtc_prob, postgresql-hll and count(DISTINCT) on a temporary server.
here=$(dirname "$0")
# shellcheck source=contrib/postgres/scripts/servers.sh
. "$here/../scripts/servers.sh"

rows=${1:-5000000}

# seconds QUERY
seconds() {
	sql bench -At -v query="$1" -v workers="$workers" -f "$here/time.sql"
}

# compare TITLE OURS THEIRS [EXACT]
compare() {
	local ours theirs exact=
	ours=$(seconds "$2")
	theirs=$(seconds "$3")
	[ $# -lt 4 ] || exact=$(seconds "$4")
	awk -v title="$1" -v ours="$ours" -v theirs="$theirs" -v exact="$exact" 'BEGIN {
		printf "%-34s %8.3f %8.3f %6.2f", title, ours, theirs, theirs / ours
		if (exact)
			printf " %8.3f %6.2f", exact, exact / ours
		print ""
	}'
}

# compare_counts TITLE COLUMN HLL_HASH [CLAUSE]
compare_counts() {
	local from="FROM events ${4:-}"
	compare "$1" "SELECT xtc_count_distinct($2) $from" \
		"SELECT hll_cardinality(hll_add_agg($3($2), 14)) $from" "SELECT count(DISTINCT $2) $from"
}

start_server bench --locale=C.UTF-8 --encoding=UTF8
echo "Loading $rows rows" >&2
sql bench -v rows="$rows" -f "$here/load.sql"

echo "Seconds, and each peer's time divided by that of xtc_prob"
printf '%-34s %8s %8s %6s %8s %6s\n' '' xtc_prob hll ratio DISTINCT ratio
workers=0
compare_counts 'Text' name hll_hash_text
compare_counts 'Text, collation "C"' 'name COLLATE "C"' hll_hash_text
compare_counts 'Integers' id hll_hash_bigint
compare_counts "Text, $((rows / 50)) groups" name hll_hash_text 'GROUP BY grp'
compare_counts "Integers, $((rows / 50)) groups" id hll_hash_bigint 'GROUP BY grp'
compare 'Union of 200 stored sketches' 'SELECT xtc_hll_union(sketch) FROM xtc_sketches' \
	'SELECT hll_union_agg(sketch) FROM hll_sketches'
workers=1
compare 'Text, with a parallel worker' 'SELECT xtc_count_distinct(name) FROM events' \
	'SELECT hll_cardinality(hll_add_agg(hll_hash_text(name), 14)) FROM events'
echo
sql bench -f "$here/sizes.sql"
