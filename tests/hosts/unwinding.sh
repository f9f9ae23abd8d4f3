#!/bin/sh
# Profilers and debuggers that walk the stack in the middle of a call.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

FRAME_POINTERS='-fomit-frame-pointer -fno-omit-frame-pointer'
ARM64_LIBC=/usr/aarch64-linux-gnu

# finds_the_callers COMPILER DEBUGGER FLAG: the trace of each crash has the lines of both callers.
finds_the_callers() {
	compile "$1" -g "$3" -o crash "$hosts/crash.c"
	for way in entry single batch callback; do
		"$2" $way | tee trace
		for marker in $way main; do
			line=$(grep -nF "/* $marker */" "$hosts/crash.c" | cut -d: -f1)
			grep "^#.*crash.c:$line\$" trace
		done
	done
}

debug() {
	gdb -batch -nx -ex run -ex backtrace --args ./crash "$1"
}

debug_on_arm64() {
	rm -f socket
	qemu-aarch64 -L $ARM64_LIBC -g socket ./crash "$1" &
	while [ ! -S socket ] && kill -0 $!; do
		sleep 0.05
	done
	gdb-multiarch -batch -nx -ex "set solib-search-path $LIB_DIR:$ARM64_LIBC/lib" \
		-ex "set sysroot $ARM64_LIBC" -ex 'target remote socket' -ex continue -ex backtrace -ex kill crash
	wait
}

# rebuild_library FLAG VARIABLE=VALUE...
rebuild_library() {
	rm -rf build
	flag=$1
	shift
	build_library CFLAGS="-O2 $flag" "$@" "$PWD/build/libxtc_prob.so"
}

# It binds at load, because glibc's lazy binding on arm64 misleads the unwinder by itself.
compile_profiled() {
	compile "$@" -Wl,-z,now -o profiled "$hosts/profiled.c"
}

test_x86_64() {
	finds_the_callers gcc debug -static
	# The other tests would also pass if the link had lost the entries.
	if grep -qw avx2 /proc/cpuinfo; then
		debug entry | grep '^#1 .*crash.c'
	fi
	for flag in $FRAME_POINTERS; do
		rebuild_library "$flag"
		compile_profiled gcc "$flag"
		./profiled
		finds_the_callers gcc debug "$flag"
	done
}

test_arm64() {
	for flag in $FRAME_POINTERS; do
		rebuild_library "$flag" GOARCH=arm64 CC=aarch64-linux-gnu-gcc
		compile_profiled aarch64-linux-gnu-gcc "$flag"
		qemu-aarch64 -L $ARM64_LIBC ./profiled
		finds_the_callers aarch64-linux-gnu-gcc debug_on_arm64 "$flag"
	done
}

run_tests
