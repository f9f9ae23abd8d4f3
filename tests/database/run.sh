#!/bin/bash
# Runs this folder's Go tests against a temporary server.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=contrib/postgres/scripts/servers.sh
. "$here/../../contrib/postgres/scripts/servers.sh"

start_server tests --locale=C --encoding=UTF8
sql tests -c 'CREATE EXTENSION xtc_prob'
PGHOST=$work/tests "$GO" -C "$here" test -trimpath -count=1 -v
