#!/bin/sh
# The dedup example, and the scripts of `make run` and `make run-shards`.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

command=$LIB_DIR/xtc-prob
dedup=$LIB_DIR/examples/dedup

# numbers LINES DISTINCT
numbers() {
	awk "BEGIN { for (i = 0; i < $1; i++) print i % $2 }"
}

test_dedup_keeps_first_appearances() {
	printf 'pear\nfig\n\npear\n\nfig' | "$dedup" >kept 2>report
	printf 'pear\nfig\n\n' | cmp - kept
	grep -x 'about 3 distinct lines' report
	"$dedup" </dev/null 2>&1 | grep -x 'about 0 distinct lines'
}

test_dedup_needs_only_the_functions_of_xtc() {
	nm -u "$dedup" | grep -o 'xtc_[a-z_]*' >used
	[ -s used ]
	[ "$(grep -cEv '_(bloom|hll)_(create|add|maybe_contains|count|destroy)$' used)" = 0 ]
}

test_dedup_reports_bad_use() {
	fails_with usage "$dedup" many
	fails_with 'cannot copy' "$dedup" <.
	numbers 500 500 | fails_with 'sized for 100 lines' "$dedup" 100
}

# The filter may drop 0.1% of the lines. The sketch gets four standard errors of 0.6%.
test_dedup_is_near_the_exact_figure() {
	numbers 50000 20000 | "$dedup" 20000 >kept 2>report
	between 19980 20000 "$(wc -l <kept)"
	between 19520 20480 "$(awk '{ print $2 }' report)"
}

test_comparison_shows_estimates_beside_the_exact_figure() {
	numbers 50000 20000 >text
	"$ROOT/examples/compare.sh" "$dedup" "$command" text >report
	grep '^50000 lines' report
	between 19980 20000 "$(awk '$1 == "dedup.c" { print $2 }' report)"
	between 19520 20480 "$(awk '$2 == "count" { print $3 }' report)"
	grep '^xtc-prob uniq  *20000 distinct lines in  *[0-9]* ms' report
	grep '^sort -u  *20000 distinct lines in  *[0-9]* ms' report
	fails_with no-such-program "$ROOT/examples/compare.sh" "$dedup" no-such-program text
}

test_merged_shards_equal_the_whole() {
	numbers 90 70 | "$ROOT/examples/shards.sh" "$command" - >report
	grep '^70 distinct lines' report
	cat "$ROOT"/include/*.h "$ROOT"/capi/*.go >text
	"$ROOT/examples/shards.sh" "$command" text | grep 'equal the whole'
	numbers 50000 20000 | "$ROOT/examples/shards.sh" "$command" - | grep 'equal the whole'
}

run_tests
