#!/bin/sh
# Life beside the xtc runtime, played by the stand-in in libxtc/, as docs/migration.md tells it.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

# link_user LIBRARY...: ./user, with the runtime's xtc.h in a system folder, further down than ours.
link_user() {
	gcc -shared -fPIC -o libxtc.so.2 "$hosts/libxtc/sketches.c" "$hosts/libxtc/runtime.c" \
		-Wl,-soname,libxtc.so.2,--version-script="$hosts/libxtc/libxtc.map"
	compile gcc -std=c99 -pedantic -isystem "$hosts/libxtc" -Wl,--as-needed,-rpath,"$PWD" \
		-o user "$hosts/libxtc/user.c" "$@"
}

test_ours_serves_when_linked_first() {
	link_user -lxtc_prob libxtc.so.2
	./user >said
	grep -x 'libxtc says ok' said
}

test_preload_switches_a_linked_binary() {
	link_user libxtc.so.2
	fails_with 'libxtc refuses' ./user
	LD_PRELOAD=$LIB_DIR/libxtc_prob.so.1 ./user >said
	grep -x 'libxtc says ok' said
}

test_theirs_serves_when_linked_first() {
	link_user libxtc.so.2 -Wl,--no-as-needed -lxtc_prob
	fails_with 'libxtc refuses' ./user
}

test_ours_serves_before_a_static_libxtc() {
	gcc -c "$hosts/libxtc/sketches.c" "$hosts/libxtc/runtime.c"
	ar rcs libxtc.a sketches.o runtime.o
	set -- gcc -static -isystem "$hosts/libxtc" -o user "$hosts/libxtc/user.c"
	compile "$@" -lxtc_prob libxtc.a
	./user >said
	grep -x 'libxtc says ok' said
	compile "$@" libxtc.a
	fails_with 'libxtc refuses' ./user
}

run_tests
