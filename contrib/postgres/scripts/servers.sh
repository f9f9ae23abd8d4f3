# shellcheck shell=bash
# Temporary servers for the tests, the benchmark and the cluster example. They listen only on Unix
# sockets in a private folder, $work, and are stopped and deleted when the script ends.
#
# PG_CONFIG names the installation to use, and STAGE is a DESTDIR that holds the extension.
# RUNNER, if set, is a prefix for psql.

set -euo pipefail

bindir=$("$PG_CONFIG" --bindir)
installed_folders=("$("$PG_CONFIG" --sharedir)" "$("$PG_CONFIG" --pkglibdir)")
# Settings that the caller has for another server must not apply here.
for setting in "${!PG@}"; do
	[ "$setting" = PG_CONFIG ] || unset "$setting"
done
export PATH=$bindir:$PATH PGUSER=postgres PGDATABASE=postgres

# as_owner COMMAND...: PostgreSQL refuses to run as root.
as_owner() {
	if ((EUID == 0)); then
		set -- setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups "$@"
	fi
	env -C "$work" "$@"
}

stop_servers() {
	local lock
	for lock in "$work"/*/postmaster.pid; do
		[ ! -e "$lock" ] || as_owner pg_ctl stop -s -m immediate -D "${lock%/*}"
	done
	rm -rf "$work"
}

# A server finds its files relative to its own program. A copy of the program, among links to the
# real files, therefore sees the extension although it is not installed.
copy_installation() {
	local root=$work/installation folder
	for folder in "${installed_folders[@]}"; do
		mkdir -p "$root$folder"
		cp -rs "$folder/." "$root$folder"
	done
	mkdir -p "$root$bindir"
	cp --remove-destination "$bindir/postgres" "$root$bindir"
	cp -r --remove-destination "$STAGE/." "$root"
	((EUID != 0)) || chown -hR nobody "$work"
}

# start_server NAME INITDB_OPTION...: its host name is $work/NAME.
start_server() {
	local data=$work/$1
	shift
	as_owner initdb -D "$data" -U postgres --auth=trust --no-sync --no-instructions "$@" >/dev/null
	cat >>"$data/postgresql.conf" <<-END
		listen_addresses = ''
		unix_socket_directories = '$data'
		fsync = off
		autovacuum = off
		lc_messages = 'C'
	END
	as_owner pg_ctl start -s -D "$data" -l "$data/log" -p "$work/installation$bindir/postgres" ||
		{ cat "$data/log" >&2 && false; }
}

# sql NAME PSQL_OPTION...
sql() {
	# shellcheck disable=SC2086 # RUNNER is a command with its options
	${RUNNER:-} psql -X -q -v ON_ERROR_STOP=1 -h "$work/$1" "${@:2}"
}

work=$(mktemp -d)
trap stop_servers EXIT
copy_installation
