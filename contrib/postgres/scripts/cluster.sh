#!/bin/bash
# cluster.sh FILE
# Deals the lines out to two shards, and counts the distinct ones from a coordinator.
here=$(dirname "$0")
# shellcheck source=contrib/postgres/scripts/servers.sh
. "$here/servers.sh"

# Drops byte-order marks and the CR of CRLF, as xtc-prob does, and quotes the rest for COPY.
LC_ALL=C sed 's/^\xef\xbb\xbf//; s/\r$//; s/\\/\\\\/g; s/\t/\\t/g; s/\r/\\r/g' -- "$1" |
	split --number=r/2 --numeric-suffixes --suffix-length=1 - "$work/rows"

echo "Starting two shards and a coordinator in $work" >&2
for server in shard0 shard1 coordinator; do
	# SQL_ASCII takes text in any encoding.
	start_server $server --locale=C --encoding=SQL_ASCII
done

echo "Loading the lines" >&2
for shard in 0 1; do
	sql shard$shard -f "$here/shard.sql" <"$work/rows$shard"
done

echo "Counting them" >&2
sql coordinator -v shard0="$work/shard0" -v shard1="$work/shard1" -f "$here/coordinator.sql"
