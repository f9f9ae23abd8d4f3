#!/bin/sh
# xtc-prob with little memory.
# shellcheck source=tests/cli/common.sh
. "$ROOT/tests/cli/common.sh"

# limited MIB ARGUMENT...: runs xtc-prob with that much memory for its data.
limited() {
	sh -c 'ulimit -d $(($0 * 1024)) && exec xtc-prob "$@"' "$@"
}

test_memory_does_not_follow_the_input() {
	yes 'one line, again and again' | head -n 8000000 | exits 0 limited 150 uniq
	[ "$(wc -l <out)" = 1 ]
}

run_tests
