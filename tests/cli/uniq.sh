#!/bin/sh
# xtc-prob uniq.
# shellcheck source=tests/cli/common.sh
. "$ROOT/tests/cli/common.sh"

test_keeps_first_appearances_in_order() {
	printf 'b\na\nb\nc\na\n' >text
	prints 'b\na\nc\n' uniq text
	prints 'b\na\nc\n' uniq --lines 3 --seed 7 text
	exits 0 xtc-prob uniq --stats text
	grep '^read 5 lines, kept 3, in [0-9]* bytes$' err
}

test_prints_before_the_input_ends() {
	mkfifo log
	xtc-prob uniq <log >kept &
	exec 3>log
	printf 'one\none\ntw' >&3
	eventually grep -q one kept
	printf 'o\n' >&3
	eventually grep -q two kept
	exec 3>&-
	wait $!
	printf 'one\ntwo\n' | cmp - kept
}

test_loses_no_line() {
	seq -f 'https://ex.com/p/%010.0f' 0 2999999 >text
	xtc-prob uniq text text 2>err | cmp - text
	[ ! -s err ]
}

test_stops_at_the_size_given() {
	seq 1000 >expected
	cat expected expected | xtc-prob uniq -n 1000 | cmp - expected
	seq 1001 | exits 2 xtc-prob uniq -n 1000
	grep 'more than 1000 distinct lines: raise -n' err
	cmp out expected
}

test_says_when_lost_lines_hide_an_overflow() {
	seq 100050 | exits 0 xtc-prob uniq -n 1e5 -r 0.01
	grep 'may have been lost' err
}

# The losses are Poisson, and at least 200 here, so four standard deviations are under 30%.
test_estimates_its_losses() {
	for run in '200000 -n 2e5 -r 0.01' '200000 -n 3e5 -r 0.1' '2500000 -r 0.01'; do
		lines=${run%% *}
		# shellcheck disable=SC2086 # a list
		seq "$lines" | exits 0 xtc-prob uniq ${run#* }
		lost=$((lines - $(wc -l <out)))
		estimate=$(sed -n 's/.*about \([0-9]*\) of the distinct lines.*/\1/p' err)
		between $((lost * 7 / 10)) $((lost * 13 / 10)) "$estimate"
	done
}

test_warns_of_a_loss_before_the_input_ends() {
	mkfifo log
	xtc-prob uniq -n 10000 -r 0.1 <log >kept 2>err &
	exec 3>log
	seq 8000 >&3
	eventually grep -q 'mistaken for a repeat' err
	exec 3>&-
	wait $!
}

test_a_bloom_filter_reports_even_a_tiny_loss() {
	seq 1000 | exits 0 xtc-prob uniq -r 1e-9
	grep 'expected number of lost lines is [0-9.]*e-[0-9]*,' err
}

run_tests
