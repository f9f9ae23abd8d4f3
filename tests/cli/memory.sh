#!/bin/sh
# xtc-prob with little memory. The Go runtime and its libraries need about 80 MiB of the limit.
# shellcheck source=tests/cli/common.sh
. "$ROOT/tests/cli/common.sh"

# limited MIB ARGUMENT...: runs xtc-prob with that much memory for its data.
limited() {
	sh -c 'ulimit -d $(($0 * 1024)) && exec xtc-prob "$@"' "$@"
}

test_memory_does_not_follow_the_input() {
	yes 'one line, again and again' | head -n 8000000 | exits 0 limited 128 uniq
	[ "$(wc -l <out)" = 1 ]
}

test_uniq_fails_when_its_filter_cannot_grow() {
	for options in '' '-r 1e-9' '--state seen' '--window 1h'; do
		# shellcheck disable=SC2086 # a list
		seq 20000000 | exits 2 limited 128 uniq $options
		grep -x "xtc-prob: out of memory after $(wc -l <out) distinct lines: .*" err
		seq "$(wc -l <out)" | cmp - out
	done
}

test_a_filter_that_cannot_grow_replaces_nothing() {
	for options in '-r 1e-9' --fingerprints; do
		# shellcheck disable=SC2086 # a list
		filter saved 1 5 $options
		cp saved before
		# shellcheck disable=SC2086
		seq 20000000 | exits 2 limited 128 build $options -o saved
		grep 'could not grow: out of memory' err
		seq 20000000 | exits 2 limited 128 add saved
		grep 'could not grow: out of memory' err
		cmp saved before
	done
}

test_a_limit_on_addresses_gets_a_message_too() {
	for limit in 1000 1040; do
		seq 100000000 | exits 2 sh -c "ulimit -v $((limit * 1024)) && xtc-prob build -r 1e-30 -o saved"
		grep '^xtc-prob: .*: out of memory$' err
	done
}

# Some of these limits leave the runtime next to nothing beside the filter.
test_a_large_filter_works_or_gets_a_message() {
	seq 100000 >text
	xtc-prob build -n 4e7 -o large text
	for limit in $(seq 100 3 160); do
		status=0
		limited "$limit" check large text >out 2>err || status=$?
		if [ $status = 0 ]; then cmp out text; else grep -qx 'xtc-prob: large: out of memory' err; fi
		echo $status
	done >statuses
	[ "$(sort -u statuses | xargs)" = '0 2' ]
	tee <large | exits 2 limited 128 info -
	grep -x 'xtc-prob: standard input: out of memory' err
}

run_tests
