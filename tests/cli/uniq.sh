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

test_a_record_without_a_key_is_no_repeat_and_in_no_filter() {
	printf 'id,email\n1,\n2,a\n1,\n3,a\n4\n5,b\n6,\n' >rows
	for options in '' '-r 1e-9' '--window 1h' '--state seen'; do
		# shellcheck disable=SC2086 # a list
		exits 0 xtc-prob uniq --stats --csv -f email $options rows
		grep -vx 3,a rows | cmp - out
		grep 'read 7 lines, kept 6' err
	done
	[ "$(field count seen)" = 2 ]
	exits 0 xtc-prob check -v --csv -f email seen rows
	grep -v ',[ab]$' rows | cmp - out
	exits 0 xtc-prob check --csv -f email seen rows
	grep ',[abe]' rows | cmp - out
	# A small Bloom filter takes a batch in several pieces.
	seq 900 | sed '/[037]$/!s/.*/& &/' >text
	exits 0 xtc-prob uniq -f 2 -n 700 -r 1e-9 text
	cmp text out
}

test_an_appending_run_starts_a_line_of_its_own() {
	echo fresh >text
	xtc-prob build -o saved text
	for arguments in uniq 'check saved' 'uniq --window 1h' 'uniq --state seen'; do
		printf 'url016\nur' >new
		# shellcheck disable=SC2086 # a list
		xtc-prob $arguments text >>new && xtc-prob uniq text >>new
		printf 'url016\nur\nfresh\nfresh\n' | cmp - new
	done
	printf 'ur' >new
	xtc-prob uniq --state seen text >>new
	printf 'ur' | cmp - new
	printf 'a\0' | xtc-prob uniq -z >>new
	printf 'ur\0a\0' | cmp - new
	{ printf ur && xtc-prob uniq --state other text && printf 'kept: ' && xtc-prob uniq text; } >new
	printf 'ur\nfresh\nkept: fresh\n' | cmp - new
}

# appends BEFORE ADDED: what uniq adds to a CSV file.
appends() {
	printf '%b' "$1" >new
	printf 'id,url\n9,/\n' | xtc-prob uniq --csv >>new
	printf '%b' "$1$2" | cmp - new
}

test_an_appending_run_repeats_no_header() {
	appends '' 'id,url\n9,/\n'
	appends 'id,url\n1,/a\n' '9,/\n'
	appends '\0357\0273\0277"ID","URL"\r\n1,/a\r\n' '9,/\n'
	appends 'id,url' '\n9,/\n'
	appends 'id,u' '\nid,url\n9,/\n'
	appends 'id,u\nid,url\n' '9,/\n'
	appends 'id,url\n1,"/a, ""b' '"\n9,/\n'
	appends 'id,url\n1,"a\nb' '"\n9,/\n'
	appends 'id,url\n1,"""a\n\nb ""c' '"\n9,/\n'
	appends 'id,url\n1,"a\nb"\n2,c' '\n9,/\n'
	appends 'id,url\n1,"a,"\n2,""' '\n9,/\n'
	appends 'id,url\n1,24"' '\n9,/\n'
	appends 'id,url\n1,"a,"' '\n9,/\n'
}

test_saved_fingerprints_have_the_seed_0() {
	echo a | xtc-prob uniq --state seen
	filter built 1 5 --fingerprints
	[ "$(field seed seen) $(field seed built)" = '0 0' ]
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

loses_none_of() {
	seq -f 'https://ex.com/p/%010.0f' 0 $(($1 - 1)) >text
	xtc-prob uniq text text 2>err | cmp - text
	[ ! -s err ]
}

test_loses_no_line() {
	loses_none_of 200000
}

test_loses_no_line_of_millions() {
	long
	loses_none_of 3000000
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
