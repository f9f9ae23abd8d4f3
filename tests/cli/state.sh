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

test_an_estimate_does_not_fill_a_state_early() {
	seq 9995 >first
	seq 9996 10000 >rest
	seq 10001 10500 >excess
	for seed in 1 2 3 4 5 6 7 8; do
		xtc-prob uniq -r 1e-3 -n 10000 --seed $seed --state seen$seed first >/dev/null
		xtc-prob uniq --state seen$seed rest >printed
		[ -s printed ]
		exits 2 xtc-prob uniq --state seen$seed excess
		field count seen$seed
	done >counts
	[ "$(sort -n counts | tail -n 1)" -gt 10000 ]
}

test_another_kind_of_file_is_no_state() {
	seq 5 >text
	refuses 'text: .*not a saved filter' uniq --state text
	sketch counted 1 5
	refuses 'counted: this is a sketch' uniq --state counted
	filter whole 1 5 --fingerprints
	head -c -1 whole >short
	refuses 'short: .*cut short' uniq --state short
	refuses 'whole: this is a file.*folder' uniq --state whole --window 1h
	refuses '\.: this is a folder.*--window' uniq --state .
	no_temporary_file
}

test_bad_input_leaves_the_state_as_it_was() {
	filter seen 1 5 --fingerprints
	cp seen before
	seq 9 >text
	printf '10\n\0' >binary
	exits 2 xtc-prob uniq --state seen text binary
	grep 'binary: line 2: .*NUL' err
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
	long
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
	seq 5 | env xtc-prob uniq --state seen | read -r _
	exits 2 sh -c 'xtc-prob uniq --state seen text >/dev/full'
	no_temporary_file
	xtc-prob uniq --state seen text | cmp - text
}

test_a_stream_ends_when_the_disk_has_lost_its_lines() {
	long
	failing fsync EIO
	mkfifo log
	./failing_fsync xtc-prob uniq --state seen <log >kept 2>err &
	exec 3>log
	echo a >&3
	eventually grep -q 'input/output error' err
	grep '^xtc-prob: standard output: ' err
	wait $! || [ $? = 2 ]
	[ ! -e seen ]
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
	# Python and daemons open /dev/null in the way that Go does in place of a closed stream.
	xtc-prob uniq --state seen text - 0<>/dev/null 1<>/dev/null
	[ "$(field count seen)" = 5 ]
}

test_a_slow_reader_decides_whether_lines_are_recorded() {
	printf 'a\nb\n' >text
	mkfifo pipe
	for ending in 'exec 3<&-' 'read -r _ <&3'; do
		env xtc-prob uniq --state seen text >pipe &
		exec 3<pipe
		read -r _ <&3
		[ ! -e seen ]
		eval "$ending"
		wait $! || [ ! -e seen ]
	done
	prints '' uniq --state seen text
}

# The reader takes all the lines, and leaves a little later. A busy machine may delay it beyond the
# moment for which the command waits, so it has several tries.
leaves_late_and_loses_nothing() {
	for try in 1 2 3 4 5; do
		[ "$1" != live ] || live "$1$try"
		# shellcheck disable=SC2086 # a list
		seq 1000 | env xtc-prob uniq --state "$1$try" ${2:-} | { head -n 3 && sleep 0.02; }
		# shellcheck disable=SC2086
		[ "$(seq 1000 | xtc-prob uniq --state "$1$try" ${2:-} | wc -l)" != 1000 ] || return 0
	done
	return 1
}

# state_test.go has sockets too.
test_a_reader_that_leaves_early_loses_no_line() {
	leaves_late_and_loses_nothing file
	leaves_late_and_loses_nothing live
	leaves_late_and_loses_nothing folder --window=1d
}

test_a_full_disk_joins_no_lines() {
	seq -f 'url%03.0f' 200 >text
	exits 2 sh -c 'ulimit -f 1 && xtc-prob uniq --state seen text >>new'
	[ -n "$(tail -c 1 new)" ]
	echo fresh | xtc-prob uniq --state seen - text >>new
	{ echo fresh && cat text; } >expected
	tail -n 201 new | cmp - expected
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
	long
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

test_runs_take_turns_on_a_live_file_and_on_a_folder() {
	live shared
	for state in shared 'folder --window 1d'; do
		# shellcheck disable=SC2086 # a list
		follow --state $state
		echo a >&3
		eventually grep -q a kept
		# shellcheck disable=SC2086
		{ exec 3>&- && printf 'a\nb\nc\n' | xtc-prob uniq --state $state >second 2>waiting; } &
		eventually grep -q "${state%% *}: waiting for another command" waiting
		echo b >&3
		exec 3>&-
		wait
		[ "$(cat kept second | xargs)" = 'a b c' ]
		rm waiting
	done
}

test_a_live_file_gets_the_lines_of_a_stream_through_a_pipe() {
	live shared
	mkfifo log
	xtc-prob uniq --state shared <log | cat >kept &
	exec 3>log
	echo a | tee text >&3
	eventually env xtc-prob check shared text
	exec 3>&-
	wait
	cmp text kept
}

# window_test.go and statefolder_test.go have the exact bounds.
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

test_a_folder_forgets_across_runs() {
	printf 'a\nb\n' | prints 'a\nb\n' uniq --state seen --window 7d
	printf 'b\nc\n' | prints 'c\n' uniq --state seen/ --window 1h
	printf 'a\nc\nd\n' | prints 'a\nc\n' check seen/*
	sleep 0.02
	echo a | prints 'a\n' uniq --state seen --window 10ms
	[ "$(field count seen/*)" = 1 ]
}

test_a_folder_loses_only_its_own_files() {
	mkdir seen
	old=seen/seen-20200101T000000.000000Z-2020010
	filter "${old}1T000000.000000Z.filter" 1 5 --fingerprints
	filter "${old}1T000000.000000Z.filter.bak" 1 5 --fingerprints
	filter seen/seen-mine.filter 1 5 --fingerprints
	echo notes | tee seen/README >"${old}2T000000.000000Z.filter"
	mkdir "${old}3T000000.000000Z.filter"
	ln -s seen-mine.filter "${old}4T000000.000000Z.filter"
	find seen ! -name '*1T000000.000000Z.filter' | sort >expected
	prints '' uniq --state seen --window 7d
	find seen | sort | cmp - expected
	echo 1 | prints '1\n' uniq --state seen --window 7d
}

test_an_error_changes_nothing_in_a_folder() {
	echo a | xtc-prob uniq --state seen --window 7d
	cksum seen/* >before
	printf 'b\n\0' | exits 2 xtc-prob uniq --state seen --window 1ms
	cksum seen/* | cmp - before
	truncate -s -1 seen/*
	echo b | refuses 'seen/seen-.*cut short' uniq --state seen --window 7d
}

test_other_options_start_another_period() {
	echo a | exits 0 xtc-prob uniq --state seen --window 7d -r 1e-9 -n 10
	seq 100 | exits 0 xtc-prob uniq --state seen --window 7d
	seq 100 | cmp - out
	grep 'lost lines' err
	printf 'a\n1\nb\n' | exits 0 xtc-prob uniq --state seen --window 7d
	[ "$(cat out) $(for period in seen/*; do field count "$period"; done | xargs)" = 'b 1 101' ]
}

test_a_folder_keeps_what_was_saved_before_a_kill() {
	long
	follow --state seen --window 7d
	echo a >&3
	eventually sh -c 'ls seen | grep filter'
	echo b >&3
	eventually grep -q b kept
	kill -KILL $!
	printf 'a\nb\n' | prints 'b\n' uniq --state seen --window 7d
	no_temporary_file
}

test_a_window_may_use_bloom_filters() {
	{ seq 100 && seq 100; } | exits 0 xtc-prob uniq --window 1h -r 1e-9 -n 100
	seq 100 | cmp - out
	grep 'lost lines' err
	seq 101 | exits 2 xtc-prob uniq --window 1h -n 100
}

run_tests
