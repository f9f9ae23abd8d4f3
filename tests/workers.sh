#!/bin/sh
# The example of pre-forked workers.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

# With filters of their own, the workers would fetch all 160,000 links, and the parent would find none.
test_workers_share_what_they_have_seen_also_after_a_restart() {
	"$LIB_DIR/examples/workers" seen >report
	grep 'finds 100000 of 100000 pages' report
	[ "$(grep -c '^worker' report)" = 4 ]
	between 99995 159999 "$(awk '$1 == "worker" { sum += $4 } END { print sum }' report)"

	"$LIB_DIR/examples/workers" seen >report
	[ "$(grep -c 'fetched 0 of' report)" = 4 ]
}

run_tests
