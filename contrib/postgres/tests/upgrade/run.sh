#!/bin/bash
# run.sh BUILD_FOLDER VERSION COMMIT
# Builds that release from the git history, fills a database with it, and upgrades that database.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
version=$2 commit=$3
release=$1/$version
current_stage=$STAGE

mkdir -p "$release"
[ -e "$release/Makefile" ] || git -C "$here/../../../.." archive "$commit" | tar -xC "$release"
# This build's variables, such as BUILD, must not reach that one.
env -u MAKEFLAGS -u BUILD make -s -C "$release" stage-postgres GO="$GO" PG_CONFIG="$PG_CONFIG"

STAGE=$(find "$release/build/postgres" -type d -name stage)
# shellcheck source=contrib/postgres/scripts/servers.sh
. "$here/../../scripts/servers.sh"

# results DATABASE
results() {
	sql upgrade -d "$1" -c 'REFRESH MATERIALIZED VIEW app.daily' -c 'TABLE app.results' \
		-c 'TABLE app.of_this_release'
}

# expect_old_results DATABASE WHEN
expect_old_results() {
	results "$1" | diff "$work/results" -
	echo "ok: the results of $version $2"
}

start_server upgrade --locale=C.UTF-8 --encoding=UTF8
sql upgrade -f "$here/before.sql" -f "$here/$version.sql"
results postgres >"$work/results"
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

cd "$work"
seq 500 | xtc-prob count -o lines.xtc >/dev/null
sql upgrade -c 'CREATE DATABASE manual'
# shellcheck disable=SC2016 # the backticks are Markdown's
sed -n '/^```sql/,/^```$/{/^```/!p}' "$release/docs/postgres.md" | sql upgrade -d manual -o /dev/null
[ -s merged.xtc ]
echo "ok: the SQL in the manual of $version runs"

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
