#!/bin/sh
# Packaging, from the last commit, as docs/install.md tells it.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

clone() {
	git clone --quiet "file://$ROOT" "$1"
}

drops_a_repeat() {
	printf 'a\nb\na\n' | "$@" >kept
	printf 'a\nb\n' | cmp - kept
}

# Installs ./source, deletes it, and builds the example as a user would.
install_and_use() {
	make -C source install PREFIX="$PWD/prefix"
	cp -R source/examples .
	rm -rf source

	flags=$(PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig pkg-config --cflags --libs 'xtc_prob >= 1.0')
	# shellcheck disable=SC2086 # flags is a list
	gcc -o dedup examples/dedup.c examples/lines.c $flags
	drops_a_repeat env LD_LIBRARY_PATH="$PWD/prefix/lib" ./dedup

	echo '#include <xtc_prob/xtc_prob.h>' | gcc -Iprefix/include -fsyntax-only -xc -

	cmake -S examples -B cmake -DCMAKE_PREFIX_PATH="$PWD/prefix"
	cmake --build cmake
	drops_a_repeat cmake/dedup
}

test_from_a_clone() {
	clone source
	printf 'a\nb\na\n' >'some text'
	drops_a_repeat make --no-print-directory -C source run FILE=-
	drops_a_repeat make --no-print-directory -C source run FILE="$PWD/some text"
	install_and_use

	sed -i 's/xtc_prob 1.0/xtc_prob 2.0/' examples/CMakeLists.txt
	fails_with 'requested version "2.0"' cmake -S examples -B newer -DCMAKE_PREFIX_PATH="$PWD/prefix"
}

test_from_the_tarball_offline() {
	make -C "$ROOT" dist BUILD="$PWD"
	mkdir source
	tar -xf xtc_prob-*.tar.gz -C source --strip-components=1
	awk '$1 == "#" { print "source/vendor/" $2 "/LICENSE" }' source/vendor/modules.txt | xargs ls
	export GOPROXY=off GOMODCACHE="$PWD/no-modules"
	install_and_use
}

test_as_a_debian_package() {
	clone source
	cd source
	eval "$(DEB_BUILD_MAINT_OPTIONS=hardening=+all dpkg-buildflags --export=sh)"
	export LDFLAGS="$LDFLAGS -Wl,-rpath,/from-ldflags"
	set -- DESTDIR="$PWD/stage" PREFIX=/usr LIBDIR=/usr/lib/multiarch
	LIB_DIR=$PWD/stage/usr/lib/multiarch

	make install-unstripped "$@"
	readelf -S "$LIB_DIR/libxtc_prob.so" | grep symtab
	make install "$@"
	readelf -W --sections --dynamic --dyn-syms "$LIB_DIR/libxtc_prob.so" >elf
	[ "$(grep -c -e symtab -e debug_info elf)" = 0 ]
	grep from-ldflags elf
	grep __stack_chk_fail elf
	compile_host gcc
	./host

	ls stage/usr/include/xtc_prob/xtc.h stage/usr/include/xtc_prob/xtc_prob.h
	grep -x libdir=/usr/lib/multiarch "$LIB_DIR/pkgconfig/xtc_prob.pc"
	grep -o 'xtc_[a-z_]*@@' elf | tr -d @ | while read -r function; do
		cmp man/xtc_prob.3 "stage/usr/share/man/man3/$function.3"
	done
	[ "$(grep -rlF "$PWD" stage | wc -l)" = 0 ]

	make uninstall "$@"
	[ -z "$(find stage ! -type d)" ]
}

# The second build has another folder, umask and time, and compiles everything again.
test_builds_are_reproducible() {
	clone first
	make -C first all dist
	umask 077
	clone second/deeper
	GOCACHE=$PWD/cache make -C second/deeper all dist
	for file in first/build/libxtc_prob.so first/build/unstripped/libxtc_prob.so first/build/*.tar.gz; do
		cmp "$file" "second/deeper/${file#first/}"
	done
}

run_tests
