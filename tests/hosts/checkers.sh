#!/bin/sh
# Hosts that run under memory and thread checkers.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

memcheck() {
	valgrind --quiet --error-exitcode=1 --leak-check=full --errors-for-leak-kinds=all "$@"
}

test_valgrind_is_clean() {
	compile_host gcc
	memcheck ./host
}

test_asan_and_ubsan_are_clean() {
	for compiler in gcc clang; do
		compile_host $compiler -fsanitize=address,undefined -fno-sanitize-recover=all
		./host
	done
}

test_tsan_is_clean() {
	compile_host gcc -fsanitize=thread
	./host
}

test_valgrind_sees_lost_handles() {
	compile gcc -o leak "$hosts/leak.c"
	fails_with 'definitely lost' memcheck ./leak
	[ "$(grep -c 'definitely lost' failure.log)" = 2 ]
}

test_asan_sees_lost_handles() {
	compile gcc -fsanitize=address -o leak "$hosts/leak.c"
	fails_with 'leaked in 2 allocation' ./leak
}

run_tests
