#!/bin/sh
# libxtc_prob.a, in programs and in shared objects.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

ARCHIVE=$LIB_DIR/libxtc_prob.a

# link ARGUMENT...: with the archive, and no flag or library for its sake.
link() {
	gcc -Wl,--fatal-warnings -I"$ROOT/include" "$@" "$hosts/exercise.c" "$ARCHIVE"
}

# suite VARIABLE=VALUE...
suite() {
	make -C "$ROOT" -j2 check-c STATIC=1 QUICK=1 "$@"
}

test_exposes_only_the_interface() {
	nm --extern-only --defined-only "$ARCHIVE" | awk 'NF == 3 { print $3 }' | sort >exposed
	sed -n 's/^\t\(xtc_.*\);/\1/p' "$ROOT/capi/exports.map" | sort | diff - exposed
}

test_programs_run_and_pass_the_checker() {
	"$GO" -C "$ROOT" build -o "$PWD" ./tools/gatecheck
	for kind in -static -static-pie -pie '-static -Wl,--gc-sections'; do
		# shellcheck disable=SC2086 # kind is a list
		link $kind -o host "$hosts/threads.c"
		./host
		./gatecheck host
	done
}

test_in_a_plugin() {
	link -shared -fPIC -Wl,--no-undefined,--exclude-libs=ALL -o plugin.so
	gcc -o loader -x c - <<-END
		#include <dlfcn.h>
		int main(void) { ((void (*)(void))dlsym(dlopen("./plugin.so", RTLD_NOW), "exercise"))(); }
	END
	./loader
}

test_beside_a_go_runtime() {
	gcc -c -fPIC -I"$ROOT/include" "$hosts/exercise.c"
	ar rcs exercise.a exercise.o
	export CGO_ENABLED=1 CGO_LDFLAGS="$PWD/exercise.a $ARCHIVE"
	"$GO" -C "$hosts/goruntime" build -tags hosts -o "$PWD/host"
	./host
}

test_suite_on_glibc() {
	suite BUILD="$LIB_DIR"
}

test_suite_on_musl() {
	suite BUILD="$PWD/build" CC=musl-gcc
}

run_tests
