#!/bin/sh
# A disk that is really full: a small tmpfs, mounted where only the test can see it.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

test_a_full_disk_damages_no_file_and_leaves_no_other() {
	compile gcc -o host "$hosts/full_disk.c"
	mkdir disk
	unshare --map-root-user --mount \
		sh -ec 'mount -t tmpfs -o size=64k tmpfs disk; cd disk; ../host; ls -A' >left
	printf 'filter\nsketch\n' | diff - left
}

run_tests
