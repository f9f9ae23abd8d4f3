#!/bin/sh
# The dedup example, and the scripts of `make run` and `make run-shards`.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

command=$LIB_DIR/xtc-prob
dedup=$LIB_DIR/examples/dedup

# figure NAME: the count on the line of that name in the report.
figure() {
	awk -v name="$1" '$1 == name { print $2 }' report
}

# keeps_pear_fig_and_a_blank TEXT: TEXT, with printf's escapes, has these three among five lines.
keeps_pear_fig_and_a_blank() {
	printf '%b' "$1" | "$dedup" >kept 2>report
	printf 'pear\nfig\n\n' | cmp - kept
	[ "$(figure read) $(figure filter) $(figure sketch)" = "5 3 3" ]
}

# numbers LINES DISTINCT
numbers() {
	awk "BEGIN { for (i = 0; i < $1; i++) print i % $2 }"
}

test_dedup_keeps_first_appearances() {
	keeps_pear_fig_and_a_blank 'pear\nfig\n\npear\nfig\n'
}

test_dedup_ignores_line_endings() {
	keeps_pear_fig_and_a_blank 'pear\r\nfig\r\n\r\npear\nfig\r\n'
	keeps_pear_fig_and_a_blank 'pear\nfig\n\npear\nfig'
}

test_dedup_ignores_a_byte_order_mark() {
	keeps_pear_fig_and_a_blank '\0357\0273\0277pear\nfig\n\npear\nfig\n'
	keeps_pear_fig_and_a_blank 'pear\nfig\n\n\0357\0273\0277pear\nfig\n\0357\0273\0277'
	printf '\357\273\277' | "$dedup" 2>report
	[ "$(figure read)" = 0 ]
}

test_dedup_names_utf16() {
	for text in '\0377\0376a\0000' '\0376\0377\0145\0345' 'a\0000\n\0000'; do
		printf '%b' "$text" | fails_with UTF-16 "$dedup"
	done
}

test_dedup_names_cr_line_endings() {
	printf 'pear\rfig\r' | fails_with 'CR alone' "$dedup"
}

test_dedup_takes_empty_input() {
	"$dedup" </dev/null >kept 2>report
	[ ! -s kept ]
	[ "$(figure read) $(figure filter) $(figure sketch)" = "0 0 0" ]
}

test_dedup_reports_bad_use() {
	fails_with usage "$dedup" 1e6
	fails_with 'cannot read' "$dedup" <.
	numbers 500 500 | fails_with 'sized for 100 lines' "$dedup" 100
}

test_dedup_says_when_lost_lines_hide_an_overflow() {
	seq 2000200 | fails_with 'sized for 2000000 lines' sh -c "'$dedup' >kept"
	[ "$(wc -l <kept)" -lt 2000000 ]
	grep 'new lines were taken for repeats' failure.log
}

# Two or three losses are expected, and these lines happen to have none.
test_dedup_accepts_exactly_its_capacity() {
	seq -f k3-23000-%g 23000 | "$dedup" 23000 >kept
	[ "$(wc -l <kept)" = 23000 ]
}

# The filter may drop 0.1% of the lines. The sketch gets four standard errors of 0.6%.
test_dedup_is_near_the_exact_figure() {
	numbers 50000 20000 | "$dedup" 20000 >kept 2>report
	[ "$(figure read)" = 50000 ]
	between 19980 20000 "$(figure filter)"
	between 19520 20480 "$(figure sketch)"
}

test_comparison_shows_estimates_beside_the_exact_figure() {
	numbers 50000 20000 >text
	"$ROOT/examples/compare.sh" "$command" text -n 20000 >report
	grep '^50000 lines' report
	between 19520 20480 "$(awk '$2 == "count" { print $3 }' report)"
	grep '^xtc-prob uniq  *20000 distinct lines in  *[0-9]* ms' report
	grep '^sort -u  *20000 distinct lines in  *[0-9]* ms' report
	fails_with 'more than 100 distinct' "$ROOT/examples/compare.sh" "$command" text -n 100
}

test_merged_shards_equal_the_whole() {
	numbers 90 70 | "$ROOT/examples/shards.sh" "$command" - >report
	grep '^70 distinct lines' report
	cat "$ROOT"/include/*.h "$ROOT"/capi/*.go >text
	"$ROOT/examples/shards.sh" "$command" text | grep 'equal the whole'
	numbers 50000 20000 | "$ROOT/examples/shards.sh" "$command" - | grep 'equal the whole'
}

run_tests
