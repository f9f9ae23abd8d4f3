#!/bin/sh
# The two promises: programs for earlier releases keep working, and all that they stored opens and merges.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

RELEASES='1.0.0:2881217 1.1.0:dc316c2'

# each_release FUNCTION: calls it in a new folder, with $version and $release, the built tree.
each_release() {
	for pair in $RELEASES; do
		version=${pair%:*}
		release=$scratch/$version
		if [ ! -e "$release" ]; then
			mkdir "$release"
			git -C "$ROOT" archive "${pair#*:}" | tar -xC "$release"
		fi
		make -C "$release" GO="$GO" build/libxtc_prob.so
		mkdir "$version"
		(
			cd "$version"
			"$1"
		)
	done
}

# with_old_header FOLDER ARGUMENT...: a program that is linked against the library in FOLDER.
with_old_header() {
	folder=$1
	shift
	compile gcc -I"$release/include" -L"$folder" -Wl,-rpath,"$folder" "$@"
}

# on_today PROGRAM ARGUMENT...: runs a program that was linked against the release's library.
on_today() {
	LD_LIBRARY_PATH=$LIB_DIR ldd "$1" | grep -qF "=> $LIB_DIR/libxtc_prob.so.1"
	LD_LIBRARY_PATH=$LIB_DIR "$@"
}

# No test is left out. The scripts take out only the details that have changed on purpose.
run_suite() {
	cd "$release"
	sed -i -f "$hosts/compat/$version.sed" -f "$hosts/compat/every-release.sed" tests/c/*.c tests/c/*/*.c
	make -j2 GO="$GO" build/tests/suite
	on_today build/tests/suite >names
	[ -s names ]
	LD_LIBRARY_PATH=$LIB_DIR RUNNER='' UNMET=heavy TIMEOUT=${TIMEOUT:-60} \
		tests/c/run.sh build/tests/suite >log || {
		grep -v -e '^--- PASS' -e '^--- SKIP' log
		false
	}
}

test_old_suites_pass_without_relinking() {
	each_release run_suite
}

build_with_todays_header() {
	compile gcc -o host "$release/tests/hosts/threads.c" "$release/tests/hosts/exercise.c"
	./host
	compile gcc -shared -fPIC -Wl,--no-undefined "$release/tests/hosts/abi.c"
}

test_old_sources_build_with_todays_header() {
	each_release build_with_todays_header
}

link_example_with_both() {
	examples=$release/examples
	with_old_header "$release/build" -o released "$examples/dedup.c" "$examples/lines.c"
	with_old_header "$LIB_DIR" -o relinked "$examples/dedup.c" "$examples/lines.c"
	{ seq 30000 && seq 50000; } >lines
	./released <lines >expected
	[ "$(wc -l <expected)" -gt 49000 ]
	./relinked <lines | cmp expected -
	on_today ./released <lines | cmp expected -
}

test_old_headers_serve_todays_library() {
	each_release link_example_with_both
}

compare_files() {
	with_old_header "$release/build" -o files "$hosts/compat/files.c"
	ldd files | grep -F "=> $release/build/"
	mkdir old new
	(cd new && on_today ../files write)
	cd old
	../files write
	../files answer >../expected
	on_today ../files answer >../answers
	on_today ../files merge
	cd ..
	[ -s expected ]
	diff expected answers
	# Classic filters for a rate of 0.9 are larger now, and a concurrent writer may use any counter.
	diff -r -x '*-filter-[01]-*-0.9' -x 'placed-sketch-1-*' old new
	rm -r old new
}

test_old_files_answer_the_same_and_merge() {
	each_release compare_files
}

run_tests
