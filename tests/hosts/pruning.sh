#!/bin/sh
# The libraries without the Go runtime: what they cost a host, and what becomes of a panic.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

SAMPLE=tools/prune/testdata/sample
MOST_BYTES=450000
MOST_PRIVATE_KB=20

build_sample() {
	build_library -s library PACKAGE=$SAMPLE EXPORTS=$SAMPLE/exports.map "$@"
}

# sample_works COMPILER [EMULATOR...]
sample_works() {
	compile "$1" -D_GNU_SOURCE -Wl,--no-as-needed -o caller "$ROOT/$SAMPLE/../caller.c"
	shift
	[ "$("$@" ./caller xtc_index 0 3)" = '128 128' ]
	[ "$("$@" ./caller xtc_divide 4)" = 3 ]
	[ "$("$@" ./caller xtc_switch 0 1 2 3 4 5 6 7 8)" = '7 15 300 6 -3 20 55 49 0' ]
	[ "$("$@" ./caller xtc_types 0)" = 123 ]
	for call in 'xtc_index 4' 'xtc_divide 0' 'xtc_panic 0'; do
		# shellcheck disable=SC2086,SC3045 # call is a list, and every shell can limit core files
		(ulimit -c 0 && exec "$@" ./caller $call) && return 1
		[ "$(kill -l $?)" = ILL ]
	done
}

test_a_panic_traps_at_once_on_x86_64() {
	build_sample
	sample_works gcc
	gdb -batch -nx -ex run -ex backtrace --args ./caller xtc_index 4 | grep '^#.* main ()'
	gdb -batch -nx -ex "set environment LD_PRELOAD $LIB_DIR/unstripped/libxtc_prob.so" \
		-ex run -ex backtrace --args ./caller xtc_index 4 >trace
	grep '^#0 .*xtc_gate_trap' trace
	grep "^#1 .*main.xtc_index .*main.go:$(grep -n '^func xtc_index' "$ROOT/$SAMPLE/main.go" | cut -d: -f1)\$" trace
}

test_a_panic_traps_at_once_on_arm64() {
	build_sample GOARCH=arm64 CC=aarch64-linux-gnu-gcc
	sample_works aarch64-linux-gnu-gcc qemu-aarch64 -L /usr/aarch64-linux-gnu
}

test_a_remaining_function_of_the_runtime_fails_the_build() {
	fails_with 'unlisted functions of the runtime remain' build_sample CFLAGS='-O2 -g -DPLANT_FAULT'
	[ ! -e build/libxtc_prob.so ]
	[ ! -e build/libxtc_prob.a ]
}

test_the_shared_library_is_small() {
	between 1 $MOST_BYTES "$(wc -c <"$LIB_DIR/libxtc_prob.so")"
}

test_the_static_library_adds_little() {
	for flags in -pie -static '-static -Wl,--gc-sections'; do
		# shellcheck disable=SC2086 # flags is a list
		{
			echo 'int main(void) { return 0; }' | gcc -s $flags -o without -x c -
			gcc -s $flags -I"$ROOT/include" -o with "$hosts/leak.c" "$LIB_DIR/libxtc_prob.a"
		}
		between 1 $MOST_BYTES $(($(wc -c <with) - $(wc -c <without)))
	done
}

test_loading_takes_little_private_memory() {
	gcc -o private "$hosts/private_memory.c"
	between 1 $MOST_PRIVATE_KB "$(./private "$LIB_DIR/libxtc_prob.so")"
}

run_tests
