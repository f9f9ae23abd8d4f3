#!/bin/sh
# Usage: tally.sh TITLE COMMAND [TITLE COMMAND]...
# Runs each command and sums its results, which are lines in the form of `go test -v`. A command
# that prints none counts as one test.
set -u

log=$(mktemp)
trap 'rm -f "$log"' EXIT
all_passed=0 all_failed=0 all_skipped=0

while [ $# -gt 0 ]; do
	sh -c "$2" >"$log" 2>&1
	status=$?
	passed=$(grep -c '^--- PASS' "$log")
	failed=$(grep -c '^--- FAIL' "$log")
	skipped=$(grep -c '^--- SKIP' "$log")
	if [ "$status" -ne 0 ] || [ "$failed" -gt 0 ]; then
		grep -Ev '^ *(--- PASS|=== )' "$log"
		[ "$failed" -gt 0 ] || failed=1
	elif [ $((passed + skipped)) -eq 0 ]; then
		passed=1
	else
		grep '^--- SKIP' "$log"
	fi
	echo "$1: passed $passed, failed $failed, skipped $skipped"
	all_passed=$((all_passed + passed))
	all_failed=$((all_failed + failed))
	all_skipped=$((all_skipped + skipped))
	shift 2
done

[ "$all_skipped" -eq 0 ] || echo "$all_skipped skipped"
echo "$all_passed passed, $all_failed failed"
[ "$all_failed" -eq 0 ]
