#!/bin/sh
# xtc-prob with little memory. The Go runtime and its libraries need about 80 MiB of the limit.
# shellcheck source=tests/cli/common.sh
. "$ROOT/tests/cli/common.sh"

# limited MIB ARGUMENT...: runs xtc-prob with that much memory for its data.
limited() {
	sh -c 'ulimit -d $(($0 * 1024)) && exec xtc-prob "$@"' "$@"
}

test_memory_does_not_follow_the_input() {
	yes 'one line, again and again' | head -n 8000000 | exits 0 limited 128 uniq
	[ "$(wc -l <out)" = 1 ]
}

# cannot_grow ARGUMENT...: the run must stop with a message, and leave ./saved as it was.
cannot_grow() {
	filter saved 1 5 --fingerprints
	cp saved before
	seq 6 100000000 | exits 2 limited 128 "$@"
	grep '^xtc-prob: .*out of memory' err
	seq 6 $(($(wc -l <out) + 5)) | cmp - out
	cmp saved before
	no_temporary_file
}

test_fingerprints_that_cannot_grow_change_no_file() {
	cannot_grow uniq --state saved
	cannot_grow add saved
}

test_a_bloom_filter_that_cannot_grow_changes_no_file() {
	long
	cannot_grow build -r 1e-9 -o saved
}

test_a_filter_that_does_not_fit_gets_a_message() {
	xtc-prob build -n 1e8 -o large
	exits 2 limited 128 check large
	grep -x 'xtc-prob: large: out of memory' err
	exits 2 sh -c 'ulimit -v 1024000 && xtc-prob build -n 1e9 -o saved'
	grep -x 'xtc-prob: a filter for 1000000000 lines: out of memory' err
}

test_a_table_of_large_sketches_runs_out_of_memory_with_a_message() {
	seq 70000 | sed 's/$/ group/' | xtc-prob count -f 1 --by 2 -p 18 -o table
	awk 'NR == 2 { for (i = 0; i < 500; i++) print i $0 }' table | exits 2 limited 128 count
	grep '^xtc-prob: .*out of memory' err
}

test_tables_that_fit_only_apart_get_a_message() {
	long
	seq 500000 | xtc-prob count --by 1 -o - >first
	seq 500001 1000000 | xtc-prob count --by 1 -o - >second
	for limit in 200 210 220 230; do
		limited $limit merge -o both first second 2>err || grep '^xtc-prob: .*out of memory' err
	done
}

test_many_small_things_run_out_of_memory_too() {
	long
	echo 'key group' | xtc-prob count -f 1 --by 2 -o table
	cp table before
	seq 100000000 | exits 2 limited 128 count -f 1 --by 1 -o table
	grep '^xtc-prob: .*out of memory' err
	seq 1000000 | xtc-prob count -f 1 --by 1 -o large >/dev/null
	exits 2 limited 128 merge -o table table large
	grep '^xtc-prob: .*out of memory' err
	cmp table before
	seq 100000000 | exits 2 limited 128 uniq --window 1h
	grep '^xtc-prob: .*out of memory' err
}

run_tests
