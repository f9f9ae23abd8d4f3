#!/bin/sh
# The programs in examples/.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

programs=$LIB_DIR/examples
dedup=$programs/dedup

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

# The filter may drop 0.1% of the lines. The sketch gets four standard errors of 0.6%.
test_estimates_are_near_the_exact_figure() {
	numbers 50000 20000 >text
	"$ROOT/examples/compare.sh" text "$dedup" 20000 >report
	[ "$(figure read) $(figure exact)" = "50000 20000" ]
	[ "$(figure filter)" -ge 19980 ]
	[ "$(figure filter)" -le 20000 ]
	[ "$(figure sketch)" -ge 19520 ]
	[ "$(figure sketch)" -le 20480 ]
}

test_merged_shards_equal_the_whole() {
	numbers 90 70 | "$ROOT/examples/shards.sh" "$programs" >report
	grep '^70 distinct lines' report
	cat "$ROOT"/include/*.h "$ROOT"/capi/*.go | "$ROOT/examples/shards.sh" "$programs"
}

test_merge_names_a_bad_file() {
	echo line | "$programs/sketch" good.hll
	fails_with 'missing.hll: .* does not exist' "$programs/merge" out.hll good.hll missing.hll
	[ ! -e out.hll ]
}

run_tests
