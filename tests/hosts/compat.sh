#!/bin/sh
# The two promises: programs for earlier releases keep working, and all that they stored opens and merges.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

# each_release FUNCTION [FIRST]: calls it in a new folder, with $version and $release, the built tree.
each_release() {
	pairs=$(sed -n "/^${2:-[0-9]}/,\$p" "$ROOT/tests/releases.txt")
	for pair in ${pairs:?}; do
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
	case $version in
	1.[01].*) cat "$hosts/compat/$version.sed" "$hosts/compat/before-1.2.sed" ;;
	esac | cat - "$hosts/compat/every-release.sed" >changes.sed
	sed -i -f changes.sed tests/c/*.c tests/c/*/*.c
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
	find "$release/examples" -name dedup.c -o -name lines.c >sources
	with_old_header "$release/build" -o released @sources
	with_old_header "$LIB_DIR" -o relinked @sources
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
	awk -f "$hosts/compat/same_answers.awk" expected answers
	# Classic filters for a rate of 0.9 are larger now, and a concurrent writer may use any counter.
	diff -r -x '*-filter-[01]-*-0.9' -x 'placed-sketch-1-*' old new
	rm -r old new
}

test_old_files_answer_the_same_and_merge() {
	each_release compare_files
}

run_documented_examples() {
	ROOT=$release ONLY='_runs$\|_says$\|_restart$' "$release/tests/documented.sh"
}

test_the_examples_in_old_manuals_print_what_they_say() {
	each_release run_documented_examples 1.1.0
}

# write_visits FIRST LAST: ./visits, with a visitor and a page for each number. Pages differ widely in their visitors.
write_visits() {
	seq "$1" "$2" | awk '{ print "visitor" $1, "/page\\" length($1) "/" ($1 % 97 ? 0 : $1) }' >visits
}

# store COMMAND FOLDER: saves ./visits in every form that release 1.2's command has.
store() {
	mkdir "$2"
	"$1" count -o "$2/sketch" visits
	"$1" count --pack -p 10 --seed 7 -o "$2/packed" visits
	"$1" count -f 1 --by 2 -o "$2/table" visits
	"$1" count -f 1 --by 2,1 -p 8 --seed 7 -o "$2/pairs" visits
	"$1" build -n 50000 -o "$2/filter" visits
	"$1" build -n 50000 --blocked -o "$2/blocked" visits
	"$1" build --fingerprints -o "$2/fingerprints" visits
	"$1" build -o "$2/growing" visits
	"$1" uniq --state "$2/state" visits
	"$1" uniq -f 2,1 -r 1e-9 --state "$2/bloom-state" visits
} >/dev/null

continue_with_todays_command() {
	make -C "$release" GO="$GO" build/xtc-prob
	today=$LIB_DIR/xtc-prob
	write_visits 1 12000
	store "$release/build/xtc-prob" old
	for filter in filter blocked fingerprints growing state; do
		"$today" check "old/$filter" visits >found
		cmp visits found
	done
	write_visits 12001 20000
	store "$today" new
	cp visits later
	write_visits 1 20000
	store "$today" whole
	for file in sketch table pairs filter blocked fingerprints; do
		"$today" merge -o "merged-$file" "old/$file" "new/$file"
		cmp "whole/$file" "merged-$file"
	done
	"$today" merge --pack -o merged-packed old/packed new/packed
	cmp whole/packed merged-packed
	"$today" uniq --state old/state visits >printed
	cmp later printed
	"$today" uniq -f 2,1 --state old/bloom-state visits >printed
	cmp later printed
}

test_the_old_commands_files_tables_and_states_go_on() {
	each_release continue_with_todays_command 1.2.0
}

run_tests
