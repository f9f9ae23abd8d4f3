#!/bin/sh
# Callers in strict C and C++, and the library under another compiler and C library.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

test_c99_callers() {
	for compiler in gcc clang; do
		compile_host $compiler -std=c99 -pedantic
		./host
	done
}

test_cxx11_callers() {
	for compiler in g++ clang++; do
		compile_host $compiler -x c++ -std=c++11 -pedantic
		./host
	done
}

test_library_built_by_clang() {
	build_library CC=clang
	compile_host gcc
	./host
}

test_suite_built_by_clang() {
	make -C "$ROOT" check-c CC=clang QUICK=1 BUILD="$LIB_DIR" SUITE_BUILD="$PWD/suite"
}

test_musl_links_but_cannot_dlopen() {
	build_library CC=musl-gcc
	compile_host musl-gcc
	./host
	compile musl-gcc -shared -fPIC -o plugin.so "$hosts/exercise.c"
	musl-gcc -o loader "$hosts/dlopen.c"
	fails_with 'initial-exec TLS' ./loader
}

run_tests
