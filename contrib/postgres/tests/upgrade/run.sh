#!/bin/bash
# run.sh BUILD_FOLDER
# Builds release 1.1.0 from the git history, fills a database with it, and upgrades that database.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
release=$1
current_stage=$STAGE

mkdir -p "$release"
[ -e "$release/Makefile" ] || git -C "$here/../../../.." archive dc316c2 | tar -xC "$release"
# This build's variables, such as BUILD, must not reach that one.
env -u MAKEFLAGS -u BUILD make -s -C "$release" stage-postgres GO="$GO" PG_CONFIG="$PG_CONFIG"

STAGE=$release/build/postgres/stage
# shellcheck source=contrib/postgres/scripts/servers.sh
. "$here/../../scripts/servers.sh"

# expect_old_results DATABASE WHEN
expect_old_results() {
	sql upgrade -d "$1" -c 'REFRESH MATERIALIZED VIEW app.daily' -c 'TABLE app.results' |
		diff "$work/results" -
	echo "ok: the same results $2"
}

start_server upgrade --locale=C.UTF-8 --encoding=UTF8
sql upgrade -f "$here/before.sql"
sql upgrade -c 'TABLE app.results' >"$work/results"
pg_dump -h "$work/upgrade" >"$work/old.dump"

install_extension "$current_stage"
expect_old_results postgres 'with the new module, before the update'
sql upgrade -c 'ALTER EXTENSION xtc_prob UPDATE'
expect_old_results postgres 'after the update'
pg_dump -h "$work/upgrade" >"$work/updated.dump"

for dump in old updated; do
	sql upgrade -c "CREATE DATABASE $dump"
	sql upgrade -d $dump -o /dev/null -f "$work/$dump.dump"
	expect_old_results $dump "from the $dump database's dump"
done

sql upgrade -f "$here/after.sql"
echo 'ok: new sketches merge with stored ones'

# In this mode, pg_dump writes out every object of the extension. The lines left out hold OIDs or
# a random key.
definitions() {
	pg_dump -h "$work/upgrade" --binary-upgrade --schema-only "$1" | grep -v -e '_oid(' -e 'restrict '
}
sql upgrade -c 'SET client_min_messages = warning' -c 'DROP SCHEMA app CASCADE' \
	-c 'CREATE DATABASE fresh'
sql upgrade -d fresh -c 'CREATE EXTENSION xtc_prob'
definitions fresh >"$work/fresh"
grep -q 'CREATE AGGREGATE' "$work/fresh"
definitions postgres | diff "$work/fresh" -
echo 'ok: the updated extension equals a new one'
