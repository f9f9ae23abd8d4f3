#!/bin/sh
# make in the situations that could give a stale library, the wrong one, or none.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

enter_a_copy() {
	git -C "$ROOT" ls-files --cached --others --exclude-standard |
		tar -C "$ROOT" --ignore-failed-read -cf - -T - | tar -xf -
}

# Go's cache holds the library as it was before the edit, and sees none of these headers itself.
test_a_changed_header_is_compiled() {
	enter_a_copy
	make build/unstripped/libxtc_prob.so
	for header in include/xtc_prob.h internal/gate/gate.h internal/cpu/splat_amd64.h; do
		cp $header original
		echo '#include "added_by_the_test.h"' >>$header
		fails_with added_by_the_test make
		make clean
		fails_with added_by_the_test make
		cp original $header
		make build/unstripped/libxtc_prob.so
	done
}

test_install_without_go() {
	enter_a_copy
	make
	make RUNTIME=go
	make install GO=no-such-program PREFIX="$PWD/prefix"
	cmp build/libxtc_prob.so prefix/lib/libxtc_prob.so

	touch go.mod
	fails_with no-such-program make install GO=no-such-program PREFIX="$PWD/second"
	[ ! -e second ]
}

# These are Arch Linux's flags for Go, and Ubuntu's for link-time optimisation.
test_flags_of_distributions() {
	export GOFLAGS='-buildmode=pie -trimpath -ldflags=-linkmode=external -mod=readonly -modcacherw'
	build_library CFLAGS='-O2 -g -flto=auto -ffat-lto-objects' LDFLAGS=-flto=auto
	compile_host gcc
	./host
}

# The checker must start on the machine that builds, here an emulated CPU without AVX.
test_build_for_a_newer_cpu_than_this_one() {
	cat >go <<-END
		#!/bin/sh
		[ "\$1" != run ] || { shift && set -- run -exec 'qemu-x86_64 -cpu Nehalem' "\$@"; }
		exec "$GO" "\$@"
	END
	chmod +x go
	export GOAMD64=v4
	build_library library GO="$PWD/go"
	"$GO" version -m build/libxtc_prob.so | grep GOAMD64=v4
}

test_the_postgres_extension_refuses_the_go_runtime() {
	fails_with 'needs RUNTIME=direct' make -C "$ROOT" postgres RUNTIME=go
}

run_tests
