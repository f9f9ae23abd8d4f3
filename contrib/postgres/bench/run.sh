#!/bin/bash
# run.sh [ROWS]
# Times xtc_prob, postgresql-hll and count(DISTINCT) on a temporary server.
here=$(dirname "$0")
# shellcheck source=contrib/postgres/scripts/servers.sh
. "$here/../scripts/servers.sh"

rows=${1:-5000000}
workers=0

# seconds ROUNDS QUERIES
seconds() {
	sql bench -At -v rounds="$1" -v queries="$2" -v workers=$workers -f "$here/time.sql"
}

# compare TITLE OURS THEIRS [EXACT...]
compare() {
	local title=$1 times exact
	times=$(seconds 5 "$2;$3")
	for exact in "${@:4}"; do
		times+=" $(seconds 1 "$exact")"
	done
	awk -v title="$title" '{
		printf "%-30s %8.3f", title, $1
		for (i = 2; i <= NF; i++)
			printf " %8.3f (%5.2f)", $i, $i / $1
		print ""
	}' <<<"$times"
}

# compare_counts TITLE COLUMN HLL_HASH CLAUSE [EXACT...]
compare_counts() {
	compare "$1" "SELECT xtc_count_distinct($2) FROM events $4" \
		"SELECT hll_cardinality(hll_add_agg($3($2), 14)) FROM events $4" \
		"SELECT count(DISTINCT $2) FROM events $4" "${@:5}"
}

# compare_with_exact TITLE VALUE: for the types whose equality postgresql-hll does not follow.
compare_with_exact() {
	seconds 5 "SELECT xtc_count_distinct($2) FROM orders;SELECT count(DISTINCT $2) FROM orders" |
		awk -v title="$1" '{ printf "%-30s %8.3f %25.3f (%5.2f)\n", title, $1, $2, $2 / $1 }'
}

start_server bench --locale=C.UTF-8 --encoding=UTF8
echo "Loading $rows rows" >&2
sql bench -v rows="$rows" -f "$here/load.sql"

echo "Seconds, and in brackets each time divided by that of xtc_prob"
printf '%-30s %8s %16s %16s %16s\n' '' xtc_prob postgresql-hll 'count(DISTINCT)' 'with COLLATE "C"'
compare_counts Text name hll_hash_text '' 'SELECT count(DISTINCT name COLLATE "C") FROM events'
compare_counts Integers id hll_hash_bigint ''
compare_with_exact numeric price
compare_with_exact timestamptz at
compare_with_exact 'A pair of integers' '(customer, product)'
compare_counts "Text, $((rows / 50)) groups" name hll_hash_text 'GROUP BY grp'
compare_counts "Integers, $((rows / 50)) groups" id hll_hash_bigint 'GROUP BY grp'
compare 'Union of 200 stored sketches' 'SELECT xtc_hll_union(sketch) FROM xtc_sketches' \
	'SELECT hll_union_agg(sketch) FROM hll_sketches'
workers=1
compare 'Text, with a parallel worker' 'SELECT xtc_count_distinct(name) FROM events' \
	'SELECT hll_cardinality(hll_add_agg(hll_hash_text(name), 14)) FROM events'
echo
sql bench -f "$here/sizes.sql"
