#!/bin/sh
# Usage: tally.sh TITLE COMMAND [TITLE COMMAND]...
# Runs the commands side by side and sums their results, which are lines in the form of `go test -v`.
# A command that runs no test has failed.
set -u

# run_stage FOLDER TITLE COMMAND
run_stage() {
	log=$(mktemp -p "$1") started=$(date +%s)
	sh -c "$3" >"$log" 2>&1
	status=$?
	passed=$(grep -c '^--- PASS' "$log")
	failed=$(grep -c '^--- FAIL' "$log")
	skipped=$(grep -c '^--- SKIP' "$log")
	if [ "$status" -ne 0 ] || [ "$failed" -gt 0 ] || [ "$passed" -eq 0 ]; then
		grep -Ev '^ *(--- PASS|=== )' "$log"
		[ $((passed + failed)) -gt 0 ] || echo "No test ran."
		[ "$failed" -gt 0 ] || failed=1
	else
		grep '^--- SKIP' "$log"
	fi >"$log.report"
	echo "$2: passed $passed, failed $failed, skipped $skipped, in $(($(date +%s) - started)) s" >>"$log.report"
	flock "$1" cat "$log.report"
	echo "$passed $failed $skipped" >>"$1/totals"
}

if [ "$1" = --stage ]; then
	run_stage "$2" "$3" "$4"
	exit
fi

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
# One more than the CPUs, since some tests spend their time waiting.
printf '%s\0' "$@" | xargs -0 -n 2 -P $(($(nproc) + 1)) "$0" --stage "$folder" || exit
awk '{ passed += $1; failed += $2; skipped += $3 }
	END {
		printf "%d passed, %d failed%s\n", passed, failed, skipped ? ", " skipped " skipped" : ""
		exit failed > 0
	}' "$folder/totals"
