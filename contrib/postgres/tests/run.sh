#!/bin/bash
# run.sh OUTPUT_FOLDER [TEST...]
# Runs pg_regress on a temporary server. The tests find xtc-prob and the C client in the PATH.
here=$(cd "$(dirname "$0")" && pwd)
pg_regress=$(dirname "$("$PG_CONFIG" --pgxs)")/../test/regress/pg_regress
# shellcheck source=contrib/postgres/scripts/servers.sh
. "$here/../scripts/servers.sh"

output=$1
shift
[ $# -gt 0 ] || mapfile -t tests < <(basename -s .sql "$here"/sql/*.sql)

start_server tests --locale=C --encoding=UTF8
mkdir -p "$output" "$work/files"
cd "$work/files"
"$pg_regress" --bindir="$bindir" --host="$work/tests" --user=postgres --load-extension=xtc_prob \
	--inputdir="$here" --outputdir="$output" "$@" "${tests[@]}" ||
	{ cat "$output/regression.diffs" && false; }
