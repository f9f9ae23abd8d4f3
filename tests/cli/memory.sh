#!/bin/sh
# xtc-prob with little memory. The ordinary Go runtime cannot start under such limits.
# shellcheck source=tests/cli/common.sh
. "$ROOT/tests/cli/common.sh"

# limited KIB ARGUMENT...: runs xtc-prob with that much memory for its data.
limited() {
	sh -c 'ulimit -d "$0" && exec xtc-prob "$@"' "$@"
}

test_fails_when_the_filter_cannot_grow() {
	seq 5000000 | exits 2 limited 24000 uniq
	grep 'out of memory after [0-9]* distinct lines' err
}

test_memory_does_not_follow_the_input() {
	yes 'one line, again and again' | head -n 4000000 | exits 0 limited 24000 uniq
	[ "$(wc -l <out)" = 1 ]
}

run_tests
