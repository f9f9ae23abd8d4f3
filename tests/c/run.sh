#!/bin/sh
# Usage: run.sh SUITE [WORD]...
# Runs the tests whose names hold a WORD, or all of them, each in a process and a scratch folder of
# its own. mk/check.mk sets RUNNER, UNMET and TIMEOUT.
# shellcheck disable=SC2086 # RUNNER and UNMET are lists of words
set -u

run_one() {
	scratch=$(mktemp -d)
	output=$(TMPDIR=$scratch timeout -k 5 "$TIMEOUT" $RUNNER "$1" "$2" $UNMET 2>&1)
	status=$?
	rm -rf "$scratch"
	case $status in
	0) echo "--- PASS: $2" ;;
	77) printf -- '--- SKIP: %s (%s)\n' "$2" "$(echo "$output" | sed -n 's/^skipped: //p')" ;;
	124) printf -- '--- FAIL: %s (hung for %s s)\n%s\n' "$2" "$TIMEOUT" "$output" ;;
	*) printf -- '--- FAIL: %s (exit status %s)\n%s\n' "$2" "$status" "$output" ;;
	esac
	[ "$status" -eq 0 ] || [ "$status" -eq 77 ]
}

if [ "$1" = --one ]; then
	run_one "$2" "$3"
	exit
fi

suite=$1
shift
every_name=$($RUNNER "$suite") || exit
if ! names=$(echo "$every_name" | grep -F "$(printf '%s\n' "$@")"); then
	echo "no test has a name like: $*" >&2
	exit 1
fi
echo "$names" | xargs -n 1 -P "$(nproc)" "$0" --one "$suite"
