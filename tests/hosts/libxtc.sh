#!/bin/sh
# Life beside the xtc runtime, played by the stand-in in libxtc/, as docs/migration.md tells it.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

XTC=$hosts/libxtc
# Debian's, which has cffi and the headers for extensions.
PYTHON=/usr/bin/python3

# Makes libxtc.so.2, libxtc.a and the objects in them.
build_libxtc() {
	gcc -c -fPIC "$XTC/sketches.c" "$XTC/runtime.c"
	ar rcs libxtc.a sketches.o runtime.o
	gcc -shared -o libxtc.so.2 sketches.o runtime.o \
		-Wl,-soname,libxtc.so.2,--version-script="$XTC/libxtc.map"
}

# link_user COMPILER ARGUMENT...: ./user, with xtc's headers in a system folder, further down than ours.
link_user() {
	compiler=$1
	shift
	compile "$compiler" -std=c99 -pedantic -isystem "$XTC" -Wl,--as-needed,-rpath,"$PWD" \
		-o user "$XTC/user.c" "$@"
}

# ours_serves [VARIABLE=VALUE]
ours_serves() {
	env "$@" ./user >said
	grep -x 'libxtc says ok' said
}

test_ours_serves_in_any_order_of_libraries() {
	build_libxtc
	for compiler in gcc clang; do
		for libraries in '-lxtc_prob libxtc.so.2' 'libxtc.so.2 -lxtc_prob' 'libxtc.so.2 -flto' \
			'-static -lxtc_prob libxtc.a' '-static libxtc.a -lxtc_prob'; do
			# shellcheck disable=SC2086 # libraries is a list
			link_user $compiler $libraries
			ours_serves
		done
	done
}

test_ours_serves_beside_xtcs_own_objects() {
	build_libxtc
	link_user gcc sketches.o runtime.o
	ours_serves
	fails_with 'multiple definition' link_user gcc -static sketches.o runtime.o
	objcopy -w -L 'xtc_bloom_*' -L 'xtc_hll_*' sketches.o
	link_user gcc -static sketches.o runtime.o
	ours_serves
}

# It would define the aliases, and so take our place.
test_xtcs_own_module_does_not_compile_with_our_header() {
	printf '#include "xtc_prob.h"\nuint64_t xtc_hll_count(const xtc_hll_t *h) { return !h; }\n' >prob.c
	gcc -c -I"$XTC" prob.c
	fails_with "define xtc_hll_count" gcc -c -I"$ROOT/include" -I"$XTC" prob.c
}

test_a_program_without_xtc_may_repeat_a_prototype() {
	printf '#include <xtc_prob.h>\nuint64_t xtc_hll_count(const xtc_hll_t *h);\n' >again.c
	gcc -c -I"$ROOT/include" again.c
}

test_a_program_built_with_xtcs_header_switches() {
	build_libxtc
	link_user gcc libxtc.so.2 -include "$XTC/xtc_prob.h" -DXTC_PROB_EXTENDED_H
	fails_with 'libxtc refuses' ./user
	ours_serves LD_PRELOAD="$LIB_DIR/libxtc_prob.so.1"
	link_user gcc -lxtc_prob libxtc.so.2 -include "$XTC/xtc_prob.h" -DXTC_PROB_EXTENDED_H
	ours_serves
}

# The amalgamation is all of xtc's headers in one, which ours finds as xtc.h or does not.
test_amalgamated_header_in_either_order() {
	build_libxtc
	mkdir vendor
	cat "$XTC/xtc.h" "$XTC/xtc_prob.h" >vendor/xtc.h
	for compiler in 'gcc -std=c99' 'clang -std=c99' 'g++ -xc++' 'clang++ -xc++'; do
		for path in -I. '-I. -idirafter vendor' '-isystem .'; do
			for order in 'vendor/xtc.h xtc_prob.h' 'xtc_prob.h vendor/xtc.h'; do
				# shellcheck disable=SC2086 # these are lists
				{
					printf '#include <%s>\n' $order >user.c
					echo 'int main(void) { xtc_hll_t *h; return xtc_hll_create(4, &h) ||
						xtc_hll_save(h, "saved") || xtc_hll_count(h); }' >>user.c
					compile $compiler -pedantic -Wredundant-decls $path -o user user.c -xnone sketches.o
				}
				./user
			done
		done
	done
}

# bindings_use_ours COMMAND...: it counts three keys, although libxtc's functions come first.
bindings_use_ours() {
	build_libxtc
	[ "$(LD_PRELOAD=$PWD/libxtc.so.2 LD_LIBRARY_PATH=$LIB_DIR "$@")" = 3 ]
}

test_bindings_from_swig() {
	swig -Werror -python -I"$ROOT/include" -o wrapper.c -outdir . "$XTC/sketch.i"
	# shellcheck disable=SC2046 # the flags are a list
	WARNINGS='' compile gcc -O0 -shared -fPIC $($PYTHON-config --includes) -o _sketch.so wrapper.c
	bindings_use_ours env PYTHONPATH=. $PYTHON "$XTC/through_swig.py"
}

test_bindings_from_cffi() {
	sed '/^#include/d' "$ROOT/include/xtc_prob.h" | gcc -E -P - >declarations.h
	for mode in dlopen compile; do
		bindings_use_ours env CFLAGS="-O0 -I$ROOT/include" LDFLAGS="-L$LIB_DIR" PYTHONPATH=. \
			$PYTHON "$XTC/through_cffi.py" $mode
	done
}

test_bindings_from_bindgen() {
	bindgen --no-rustfmt-bindings --allowlist-function 'xtc_.*' -o bindings.rs "$ROOT/include/xtc_prob.h"
	grep -o 'pub fn [a-z0-9_]*' bindings.rs | cut -d' ' -f3 | sort >bound
	sed -n 's/^\t\(xtc_.*\);/\1/p' "$ROOT/capi/exports.map" | grep -Ev '^xtc_prob_(bloom|hll)_' | sort | diff - bound
	cp "$XTC/through_bindgen.rs" .
	rustc -L "$LIB_DIR" -l xtc_prob through_bindgen.rs
	bindings_use_ours ./through_bindgen
}

# xtc's headers are in a system folder, and in one that the flags name. Another has a broken library.
test_everything_builds_where_libxtc_is_installed() {
	cp -R "$XTC" system
	export C_INCLUDE_PATH="$PWD/system"
	printf '#include <xtc_prob.h>\nxtc_loop_t loop;\n' | gcc -I"$ROOT/include" -fsyntax-only -xc -
	echo broken >libxtc_prob.so
	set -- -j2 CPPFLAGS="-I$XTC" LDFLAGS="-L$PWD" SUITE_CFLAGS=-O0
	build_library "$@" all examples postgres "$PWD/build/postgres/client" "$PWD/build/bench/guest"
	build_library "$@" check-c check-examples TESTS=dropin
	build_library "$@" library RUNTIME=go BUILD="$PWD/go"
	printf 'a\nb\na\n' | build/xtc-prob count | grep -x 2
}

test_an_undefined_symbol_fails_the_link() {
	fails_with "undefined reference to .*no_such_function" build_library library CPPFLAGS=-Dcalloc=no_such_function
	[ ! -e build/libxtc_prob.so ]
}

run_tests
