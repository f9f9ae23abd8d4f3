#!/bin/bash
# run.sh OUTPUT_FOLDER [TEST...]
# Runs pg_regress on a temporary server. The tests find xtc-prob and the C client in the PATH, and
# this folder in TESTS_FOLDER.
here=$(cd "$(dirname "$0")" && pwd)
pg_regress=$(dirname "$("$PG_CONFIG" --pgxs)")/../test/regress/pg_regress
# shellcheck source=contrib/postgres/scripts/servers.sh
. "$here/../scripts/servers.sh"

output=$1
tests=("${@:2}")
[ $# -gt 1 ] || mapfile -t tests < <(basename -s .sql "$here"/sql/*.sql)

start_server tests --locale=C.UTF-8 --encoding=UTF8
if [ "$(sql tests -Atc "SELECT count(*) FROM pg_collation WHERE collname = 'und-x-icu'")" = 0 ]; then
	echo "Skipping the test of collations, since this server was built without ICU"
	mapfile -t tests < <(printf '%s\n' "${tests[@]}" | grep -vx collations)
fi
export TESTS_FOLDER=$here
mkdir -p "$output" "$work/files"
cd "$work/files"
"$pg_regress" --bindir="$bindir" --host="$work/tests" --user=postgres --load-extension=xtc_prob \
	--inputdir="$here" --outputdir="$output" "${tests[@]}" ||
	{ cat "$output/regression.diffs" && false; }
