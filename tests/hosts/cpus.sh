#!/bin/sh
# The C suite, with its golden files and pinned results, on emulated CPUs.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

# suite VARIABLE=VALUE...
suite() {
	make -C "$ROOT" check-c QUICK=1 SUITE_BUILD="$PWD/suite" "$@"
}

# qemu 7.2 enters a signal handler with the stack 8 bytes off the ABI's alignment, so the suite
# realigns it. The library is the ordinary build.
suite_on_x86_64() {
	suite BUILD="$LIB_DIR" RUNNER="qemu-x86_64 -cpu $1" SUITE_CFLAGS=-mincoming-stack-boundary=3
}

test_arm64() {
	suite GOARCH=arm64 CC=aarch64-linux-gnu-gcc BUILD="$PWD/build" \
		RUNNER='qemu-aarch64 -L /usr/aarch64-linux-gnu'
}

test_x86_64_without_avx() {
	suite_on_x86_64 Nehalem
}

test_x86_64_without_popcnt() {
	suite_on_x86_64 qemu64
}

run_tests
