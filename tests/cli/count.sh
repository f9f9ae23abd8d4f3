#!/bin/sh
# xtc-prob count.
# shellcheck source=tests/cli/common.sh
. "$ROOT/tests/cli/common.sh"

test_small_counts_are_exact() {
	prints '0\n' count
	{ seq 100 && seq 50; } | prints '100\n' count
}

# Four standard errors of 0.76 / sqrt(2^precision).
test_large_counts_are_near() {
	seq 200000 >text
	between 195250 204750 "$(xtc-prob count text text)"
	between 181000 219000 "$(xtc-prob count -p 10 -o small text)"
	[ "$(field precision small) $(field bytes small)" = '10 1096' ]
}

test_the_saved_sketch_holds_the_printed_count() {
	for lines in 3 2000 30000; do
		count=$(seq $lines | xtc-prob count --output=plain --seed 0x10)
		seq $lines | prints "$count\n" count --pack -o packed --seed 16
		[ "$(field count plain) $(field count packed)" = "$count $count" ]
		[ "$(field seed packed)" = 16 ]
		[ "$(wc -c <packed)" -lt "$(wc -c <plain)" ]
		seq $lines | xtc-prob count --seed 16 -o - | cmp - plain
		seq $lines | xtc-prob count --seed 16 --pack -o - | cmp - packed
	done
}

test_saved_sketches_count_as_their_lines() {
	sketch mon 1 50 -p 16 --seed 9
	sketch tue 31 70 -p 16 --seed 9 --pack
	seq 61 90 >text
	prints '70\n' count mon - <tue
	prints '90\n' count -o week text mon tue
	[ "$(field precision week) $(field seed week)" = '16 9' ]
	xtc-prob count -p 10 -o small mon
	[ "$(field precision small)" = 10 ]
	refuses 'mon: its seed is 9' count --seed 1 mon
	sketch plain 1 5
	refuses 'differ in their seed' count mon plain
	head -c -1 mon | refuses 'standard input: .*cut short' count
	filter bloom 1 5
	refuses 'bloom: this is a saved filter' count bloom
}

test_a_bad_sketch_is_not_counted_as_text() {
	sketch packed 1 5 --pack
	head -c -1 packed >short
	refuses 'short: .*cut short' count short
	sketch whole 1 5
	head -c 8 whole >short
	refuses 'short: .*cut short' count short
	{ cat short && printf '\011' && tail -c +10 whole; } >newer
	refuses 'newer: .*newer release' count newer
}

# A pipe has one reader. The sketch records its additions, so a line read twice or never shows.
same_from_a_pipe() {
	xtc-prob count -o - "$@" <text >parts
	tee <text | xtc-prob count -o - "$@" | cmp - parts
}

test_parts_of_a_large_file_make_the_whole() {
	seq 1200000 >text
	same_from_a_pipe
	[ "$(field additions parts)" = 1200000 ]
	seq 1200000 | tr '\n' '\0' >text
	same_from_a_pipe -z
	{ echo first && seq 700000 | sed 's/^/\xef\xbb\xbf\x00/; s/$/\r/' && printf last; } >text
	same_from_a_pipe -a
	{ seq 9 && head -c 6000000 /dev/zero; } >text
	same_from_a_pipe -a
}

test_standard_input_is_read_from_where_it_stands() {
	seq 1200000 >text
	{ read -r _ && xtc-prob count -o rest && cat >left; } <text
	[ "$(field additions rest)" = 1199999 ]
	[ ! -s left ]
}

run_tests
