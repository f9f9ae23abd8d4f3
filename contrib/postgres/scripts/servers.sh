# shellcheck shell=bash
# Temporary servers for the tests, the benchmark and the cluster example. They listen only on Unix
# sockets in a private folder, $work, and are stopped and deleted when the script ends.
#
# PG_CONFIG names the installation to use, and STAGE is a DESTDIR that holds the extension.
# RUNNER, if set, is a prefix for psql.

set -euo pipefail

bindir=$("$PG_CONFIG" --bindir)
sharedir=$("$PG_CONFIG" --sharedir)
pkglibdir=$("$PG_CONFIG" --pkglibdir)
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
	for folder in "$sharedir" "$pkglibdir"; do
		mkdir -p "$root$folder"
		cp -rs "$folder/." "$root$folder"
	done
	mkdir -p "$root$bindir"
	cp --remove-destination "$bindir/postgres" "$root$bindir"
	install_extension "$STAGE"
}

# install_extension DESTDIR
install_extension() {
	cp -r --remove-destination "$1/." "$work/installation"
	((EUID != 0)) || chown -hR nobody "$work"
}

# conda-forge's programs look only where they were installed. From version 18, settings can point
# them to the copy. With an earlier one, this very build of the extension must be installed.
extension_settings() {
	if grep -q extension_control_path "$sharedir/postgresql.conf.sample"; then
		echo "extension_control_path = '$work/installation$sharedir'"
		echo "dynamic_library_path = '$work/installation$pkglibdir'"
	fi
}

# require_extension NAME
require_extension() {
	local folder file
	[ -z "$(extension_settings)" ] || return 0
	folder=$(sql "$1" -Atc "SELECT setting FROM pg_config WHERE name = 'SHAREDIR'")
	[ "$folder" = "$sharedir" ] || return 0
	for file in "$STAGE$pkglibdir"/*.so "$STAGE$sharedir"/extension/*; do
		cmp -s "$file" "${file#"$STAGE"}" && continue
		echo "This server finds only installed extensions: run make install-postgres first." >&2
		return 1
	done
}

# start_server NAME INITDB_OPTION...: its host name is $work/NAME.
start_server() {
	local name=$1 data=$work/$1
	shift
	as_owner initdb -D "$data" -U postgres --auth=trust --no-sync --no-instructions "$@" >/dev/null
	cat >>"$data/postgresql.conf" <<-END
		listen_addresses = ''
		unix_socket_directories = '$data'
		fsync = off
		autovacuum = off
		lc_messages = 'C'
		$(extension_settings)
	END
	as_owner pg_ctl start -s -D "$data" -l "$data/log" -p "$work/installation$bindir/postgres" ||
		{ cat "$data/log" >&2 && false; }
	require_extension "$name"
}

# sql NAME PSQL_OPTION...
sql() {
	# shellcheck disable=SC2086 # RUNNER is a command with its options
	${RUNNER:-} psql -X -q -v ON_ERROR_STOP=1 -h "$work/$1" "${@:2}"
}

work=$(mktemp -d)
trap stop_servers EXIT
copy_installation
