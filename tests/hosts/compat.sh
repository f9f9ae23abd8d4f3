#!/bin/sh
# The two promises: programs for release 1.0.0 keep working, and all that it stored opens and merges.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

RELEASE=2881217

# That release's tests that pin what has changed on purpose: the version, a flag and a field that
# were unknown, the intersection's estimate, and the code for an encoding that is not known.
OUTDATED='
options_version_is_that_of_the_header
options_refuse_unknown_flags_and_hashes
options_may_be_longer_only_by_zeros
fingerprint_of_counts_and_estimates
forged_sketch
'

# Sets $release to that release's tree. The first test to ask builds it.
get_release() {
	release=$scratch/release
	mkdir -p "$release"
	[ -e "$release/Makefile" ] || git -C "$ROOT" archive $RELEASE | tar -xC "$release"
	make -C "$release" GO="$GO"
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

test_suite_of_the_release_passes_without_relinking() {
	get_release
	make -C "$release" -j2 build/tests/suite
	cd "$release"
	on_today build/tests/suite | grep -vxF "$OUTDATED" >names
	[ -s names ]
	LD_LIBRARY_PATH=$LIB_DIR RUNNER='' UNMET=heavy TIMEOUT=60 \
		xargs -n 1 -P 2 tests/c/run.sh --one build/tests/suite <names >log || {
		grep -v -e '^--- PASS' -e '^--- SKIP' log
		false
	}
}

test_sources_for_the_release_build_with_todays_header() {
	get_release
	compile gcc -o host "$release/tests/hosts/threads.c" "$release/tests/hosts/exercise.c"
	./host
	compile gcc -shared -fPIC -Wl,--no-undefined "$release/tests/hosts/abi.c"
}

test_header_of_the_release_serves_todays_library() {
	get_release
	examples=$release/examples
	with_old_header "$release/build" -o released "$examples/dedup.c" "$examples/lines.c"
	with_old_header "$LIB_DIR" -o relinked "$examples/dedup.c" "$examples/lines.c"
	{ seq 30000 && seq 50000; } >lines
	./released <lines >expected
	[ "$(wc -l <expected)" -gt 49000 ]
	./relinked <lines | cmp expected -
	on_today ./released <lines | cmp expected -
}

test_files_of_the_release_answer_the_same_and_merge() {
	get_release
	with_old_header "$release/build" -o compat "$hosts/compat.c"
	mkdir old new
	(cd new && on_today ../compat write)
	cd old
	../compat write
	../compat answer >../expected
	on_today ../compat answer >../answers
	on_today ../compat merge
	ldd ../compat | grep -F "=> $release/build/"
	cd ..
	[ -s expected ]
	diff expected answers
	diff -r old new
}

# targets FOLDER: those that name a task.
targets() {
	make -C "$1" -pq .DEFAULT 2>/dev/null | sed -n 's/^\.PHONY: //p' | tr ' ' '\n' | sort -u
}

test_make_targets_of_the_release_remain() {
	get_release
	targets "$release" >released
	grep -qx install released
	targets "$ROOT" | comm -23 released - | diff /dev/null -
}

run_tests
