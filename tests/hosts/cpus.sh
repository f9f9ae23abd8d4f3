#!/bin/sh
# The C suite, with its golden files and pinned results, on emulated CPUs.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

# suite_under EMULATOR VARIABLE=VALUE...
suite_under() {
	runner=$1
	shift
	make -C "$ROOT" check-c QUICK=1 BUILD="$LIB_DIR" RUNNER="$runner" "$@"
}

test_arm64() {
	suite_under 'qemu-aarch64 -L /usr/aarch64-linux-gnu' \
		GOARCH=arm64 CC=aarch64-linux-gnu-gcc BUILD="$PWD/build"
}

test_x86_64_without_avx() {
	suite_under 'qemu-x86_64 -cpu Nehalem'
}

test_x86_64_without_popcnt() {
	suite_under 'qemu-x86_64 -cpu qemu64'
}

run_tests
