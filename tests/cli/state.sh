#!/bin/sh
# xtc-prob uniq --state and --window.
# shellcheck source=tests/cli/common.sh
. "$ROOT/tests/cli/common.sh"

# follow ARGUMENT...: starts uniq on a stream, which descriptor 3 feeds. Its lines go to ./kept.
follow() {
	rm -f log && mkfifo log
	env --default-signal xtc-prob uniq "$@" <log >kept 2>err &
	exec 3>log
}

test_a_later_run_prints_only_new_lines() {
	printf 'a\nb\na\n' | prints 'a\nb\n' uniq --state seen
	printf 'b\nc\nc\na\n' | prints 'c\n' uniq --state seen
	printf 'c\n' | prints '' uniq --state seen
	[ "$(field layout seen) $(field count seen)" = 'fingerprints 3' ]
	printf 'c\nd\n' | prints 'c\n' check seen
	seq 200000 | xtc-prob uniq --state numbers >/dev/null
	seq 200001 300000 >expected
	{ seq 300000 && seq 300000; } | xtc-prob uniq --state numbers | cmp - expected
	no_temporary_file
}

test_the_state_holds_keys_and_no_header() {
	printf 'id,url\n1,/\n2,/\n' | prints 'id,url\n1,/\n' uniq --csv -f url --state seen
	printf 'url,id\n/,3\n/shop,4\n' | prints 'url,id\n/shop,4\n' uniq --csv -f url --state seen
	[ "$(field count seen)" = 2 ]
}

test_the_state_is_made_if_it_is_missing_or_empty() {
	prints '' uniq --state missing
	[ "$(field count missing)" = 0 ]
	: >empty
	echo a | prints 'a\n' uniq --state empty
	[ "$(field count empty)" = 1 ]
}

test_any_saved_filter_may_be_the_state() {
	filter fixed 1 5 -n 100 -r 1e-9
	seq 6 | exits 0 xtc-prob uniq --state fixed
	[ "$(cat out) $(field count fixed)" = '6 6' ]
	grep 'lost lines' err
	cp fixed before
	seq 200 | exits 2 xtc-prob uniq --state fixed
	grep 'more than 100 distinct lines: fixed is full' err
	refuses 'fixed: .*leave out -r' uniq --state fixed -r 0.1
	refuses 'fixed: its seed is 0' uniq --state fixed --seed 1
	cmp fixed before
}

test_another_kind_of_file_is_no_state() {
	seq 5 >text
	refuses 'text: .*not a saved filter' uniq --state text
	sketch counted 1 5
	refuses 'counted: this is a sketch' uniq --state counted
	filter whole 1 5 --fingerprints
	head -c -1 whole >short
	refuses 'short: .*cut short' uniq --state short
	refuses 'not both' uniq --state seen --window 1h
	no_temporary_file
}

test_bad_input_leaves_the_state_as_it_was() {
	filter seen 1 5 --fingerprints
	cp seen before
	seq 9 >text
	exits 2 xtc-prob uniq --state seen text missing
	cmp seen before
}

test_signals_save_the_state() {
	for signal in 2 15 1; do
		follow --state seen
		echo "line $signal" >&3
		eventually grep -q "line $signal" kept
		kill -$signal $!
		status=0 && wait $! || status=$?
		[ $status = $((128 + signal)) ]
		echo "line $signal" | prints '' uniq --state seen
		no_temporary_file
	done
}

test_a_stream_is_saved_before_it_ends() {
	follow --state seen
	echo a >&3
	eventually [ -e seen ]
	kill -KILL $!
	printf 'a\nb\n' | prints 'b\n' uniq --state seen
	no_temporary_file
}

test_a_line_that_was_not_written_is_not_recorded() {
	seq 300000 >text
	env xtc-prob uniq --state seen text | head -n 1
	seq 5 | env xtc-prob uniq --state seen | true
	exits 2 sh -c 'xtc-prob uniq --state seen text >/dev/full'
	no_temporary_file
	xtc-prob uniq --state seen text | cmp - text
}

test_a_closed_stream_is_an_error() {
	seq 5 >text
	exits 2 sh -c 'xtc-prob uniq --state seen text >&-'
	grep 'standard output: bad file descriptor' err
	exits 2 sh -c 'xtc-prob uniq --state seen text <&- >&- 2>&-'
	exits 2 sh -c 'xtc-prob build -o seen <&-'
	grep 'standard input: bad file descriptor' err
	[ ! -e seen ]
	xtc-prob build -o filter text <&- >&-
}

test_a_slow_reader_decides_whether_lines_are_recorded() {
	echo a | env xtc-prob uniq --state seen | { sleep 1.5; }
	echo a | xtc-prob uniq --state seen | { sleep 1.5 && cat; } | grep a
	echo a | prints '' uniq --state seen
}

test_a_signal_records_nothing_that_is_still_in_the_pipe() {
	mkfifo pipe
	seq 5 >text
	env xtc-prob uniq --state seen text >pipe 2>err &
	exec 3<pipe
	read -r first <&3
	kill $!
	wait $! || true
	grep 'not saved' err
	[ "$first" = 1 ]
	[ ! -e seen ]
	no_temporary_file
}

test_a_signal_ends_a_run_whose_reader_has_stalled() {
	seq 300000 >text
	mkfifo pipe
	env xtc-prob uniq --state seen text >pipe &
	exec 3<pipe
	read -r first <&3
	kill $!
	wait $! || true
	{ echo "$first" && cat <&3 && echo && xtc-prob uniq --state seen text; } | sort -u >printed
	[ -z "$(sort text | comm -23 - printed)" ]
}

test_runs_that_share_a_state_print_each_line_once() {
	seq 20000 >text
	for run in $(seq 8); do
		xtc-prob uniq --state seen text >"printed$run" &
	done
	wait
	cat printed? | cmp - text
}

# window_test.go has the exact bounds.
test_a_window_forgets() {
	printf 'a\nb\na\n' | prints 'a\nb\n' uniq --window 7d
	follow --window 100ms
	echo a >&3
	eventually grep -q a kept
	sleep 0.3
	echo a >&3
	exec 3>&-
	wait $!
	printf 'a\na\n' | cmp - kept
	for value in 0 -1h 24 1w d ''; do refuses 'the window must be' uniq --window "$value"; done
}

test_a_window_may_use_bloom_filters() {
	{ seq 100 && seq 100; } | exits 0 xtc-prob uniq --window 1h -r 1e-9 -n 100
	seq 100 | cmp - out
	grep 'lost lines' err
	seq 101 | exits 2 xtc-prob uniq --window 1h -n 100
}

run_tests
