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

# Installs ./source, deletes it, moves the installation, and builds the example as a user would.
install_and_use() {
	make -C source install PREFIX="$PWD/first-prefix"
	cp -R source/examples .
	rm -rf source
	mv first-prefix prefix
	drops_a_repeat prefix/bin/xtc-prob uniq
	ls prefix/share/man/man1/xtc-prob.1
	ls prefix/share/bash-completion/completions/xtc-prob prefix/share/zsh/site-functions/_xtc-prob

	export PKG_CONFIG_PATH="$PWD/prefix/lib/pkgconfig"
	flags=$(pkg-config --cflags --libs 'xtc_prob >= 1.0')
	# shellcheck disable=SC2086 # flags is a list
	gcc -o dedup examples/dedup.c $flags
	drops_a_repeat env LD_LIBRARY_PATH="$PWD/prefix/lib" ./dedup
	flags=$(pkg-config --static --cflags --libs xtc_prob)
	# shellcheck disable=SC2086
	gcc -static -o static examples/dedup.c $flags
	drops_a_repeat ./static
	pkg-config --define-variable=prefix=/else --cflags --libs xtc_prob |
		grep -x -e '-I/else/include/xtc_prob -L/else/lib -lxtc_prob *'

	echo '#include <xtc_prob/xtc_prob.h>' | gcc -Iprefix/include -fsyntax-only -xc -

	cat >>examples/CMakeLists.txt <<-END
		add_executable(static dedup.c)
		target_link_libraries(static PRIVATE xtc_prob::static)
	END
	cmake -S examples -B cmake -DCMAKE_PREFIX_PATH="$PWD/prefix"
	cmake --build cmake
	drops_a_repeat cmake/dedup
	rm prefix/lib/libxtc_prob.so*
	drops_a_repeat cmake/static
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

test_from_the_tarball_offline_in_a_go_workspace() {
	"$GO" work init
	make -C "$ROOT" dist BUILD="$PWD"
	mkdir source
	tar -xf xtc_prob-*.tar.gz -C source --strip-components=1
	awk '$1 == "#" { print "source/vendor/" $2 "/LICENSE" }' source/vendor/modules.txt | xargs ls
	export GOPROXY=off GOMODCACHE="$PWD/no-modules"
	echo 'standard input' | { make -s -C source >said 2>&1 && cat >unread; }
	diff /dev/null said
	[ -s unread ]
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

	readelf -h stage/usr/bin/xtc-prob | grep 'Type: *DYN'
	# shellcheck disable=SC2016 # zsh expands it
	zsh -fc 'print -l $fpath' | grep -x "$(find stage -name _xtc-prob -printf '%h' | sed s/^stage//)"
	ls stage/usr/include/xtc_prob/xtc.h stage/usr/include/xtc_prob/xtc_prob.h
	[ "$(PKG_CONFIG_PATH=$LIB_DIR/pkgconfig pkg-config --variable=libdir xtc_prob)" = /usr/lib/multiarch ]
	grep -o 'xtc_[a-z_]*@@' elf | tr -d @ | grep -Ev '^xtc_prob_(bloom|hll)_' | while read -r function; do
		sed '/^\.Nd /q' "stage/usr/share/man/man3/$function.3" | grep -w "$function"
	done
	[ "$(grep -rlF "$PWD" stage | wc -l)" = 0 ]

	make uninstall "$@"
	[ -z "$(find stage ! -type d)" ]
}

# debhelper installs either way, and then runs dwz over all that was installed.
test_debhelper_compresses_the_debug_information() {
	mkdir debian
	printf 'Source: xtc-prob\nBuild-Depends: debhelper-compat (= 13)\n\n' >debian/control
	printf 'Package: xtc-prob\nArchitecture: any\n' >>debian/control
	printf 'xtc-prob (1) unstable; urgency=low\n\n  * Test.\n\n' >debian/changelog
	printf ' -- Test <test@example.com>  %s\n' "$(date -R)" >>debian/changelog
	for target in install install-unstripped; do
		make -C "$ROOT" $target BUILD="$LIB_DIR" DESTDIR="$PWD/debian/xtc-prob" PREFIX=/usr
		dh_dwz
	done
	dh_strip
	find debian/.debhelper -name '*.debug' | grep .build-id
	readelf -h debian/xtc-prob/usr/bin/xtc-prob | grep 'Type: *DYN'
	drops_a_repeat debian/xtc-prob/usr/bin/xtc-prob uniq
	LIB_DIR=$PWD/debian/xtc-prob/usr/lib
	compile_host gcc
	./host
}

test_folders_outside_the_prefix() {
	make -C "$ROOT" install BUILD="$LIB_DIR" PREFIX="$PWD/prefix" LIBDIR="$PWD/libraries"
	PKG_CONFIG_PATH=$PWD/libraries/pkgconfig pkg-config --cflags --libs xtc_prob |
		grep -x -e "-I$PWD/prefix/include/xtc_prob -L$PWD/libraries -lxtc_prob *"
}

# The second build has another folder, umask and time, and compiles everything again.
test_builds_are_reproducible() {
	clone first
	make -C first all dist
	umask 077
	clone second/deeper
	GOCACHE=$PWD/cache make -C second/deeper all dist
	for file in first/build/libxtc_prob.so first/build/unstripped/libxtc_prob.so \
		first/build/libxtc_prob.a first/build/xtc-prob first/build/*.tar.gz; do
		cmp "$file" "second/deeper/${file#first/}"
	done
}

run_tests
