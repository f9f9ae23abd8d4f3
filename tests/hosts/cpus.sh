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
	suite BUILD="$LIB_DIR" SUITE_BUILD="$scratch/x86_64" RUNNER="qemu-x86_64 -cpu $1" SUITE_CFLAGS=-mincoming-stack-boundary=3
}

test_arm64() {
	set -- GOARCH=arm64 CC=aarch64-linux-gnu-gcc BUILD="$PWD/build"
	suite "$@" RUNNER=qemu-aarch64 STATIC=1
	# The shared library has the same code. This CPU lacks the default one's atomic instructions.
	suite "$@" RUNNER='qemu-aarch64 -cpu cortex-a53 -L /usr/aarch64-linux-gnu' \
		TESTS='dropin golden signal threads_'
}

test_x86_64_without_avx() {
	suite_on_x86_64 Nehalem
}

test_x86_64_without_popcnt() {
	suite_on_x86_64 qemu64
}

# The debugger finds the flags by Go's own description of them, and /proc/cpuinfo is the reference.
test_go_sees_the_cpu() {
	LIB_DIR=$LIB_DIR/unstripped
	ln -s "$LIB_DIR/libxtc_prob.so" libxtc_prob.so.1
	compile_host gcc
	for pair in "popcnt 'runtime.x86HasPOPCNT'" "avx 'runtime.memmoveBits'" \
		"avx2 'internal/cpu.X86'.HasAVX2" "erms 'internal/cpu.X86'.HasERMS" \
		"sse2 'github.com/zeebo/xxh3.hasSSE2'" "avx2 'github.com/zeebo/xxh3.hasAVX2'"; do
		LD_LIBRARY_PATH=. gdb -batch -nx -ex start -ex "print/d ${pair#* }" ./host >value
		grep -x ".1 = $(grep -cwm1 "${pair%% *}" /proc/cpuinfo)" value
	done
}

run_tests
