#!/bin/sh
# xtc-prob merge, overlap and info.
# shellcheck source=tests/cli/common.sh
. "$ROOT/tests/cli/common.sh"

test_merged_sketches_equal_the_whole() {
	for half in 40 1500 3000 50000; do
		sketch a 1 $half
		sketch b $((half + 1)) $((2 * half))
		sketch whole 1 $((2 * half))
		prints '' merge -o both a b
		cmp both whole
	done
}

test_merge_folds_to_the_lowest_precision_in_any_order() {
	sketch a 1 20000 -p 16
	sketch b 10000 30000 -p 10 --pack
	sketch c 30001 30050
	sketch whole 1 30050 -p 10 --pack
	xtc-prob merge --pack -o - a b c | cmp - whole
	xtc-prob merge --pack -o - c - b <a | cmp - whole
	xtc-prob merge --pack -o - b c a | cmp - whole
}

test_merged_filters_equal_the_whole() {
	filter a 1 600 -n 1000
	filter b 400 1000 -n 1000
	filter whole 1 1000 -n 1000
	prints '' merge -o a a b
	cmp a whole
	filter b 2000 3000 -n 1000
	exits 0 xtc-prob merge --force -o crowded a b
	grep overfull err
}

test_filters_with_fingerprints_merge_whatever_their_sizes() {
	filter a 1 10 --fingerprints
	filter b 5 100000 --fingerprints -n 1e6
	filter whole 1 100000 --fingerprints
	xtc-prob merge -o - a b | cmp - whole
	seq 100001 200000 | exits 1 xtc-prob check whole
}

test_merge_says_which_option_differs() {
	sketch plain 1 9
	sketch seeded 1 9 --seed 5 --pack
	refuses 'plain and seeded differ in their seed: 0 and 5' merge -o both plain seeded
	refuses 'differ in their seed' overlap plain seeded
	filter a 1 9 -n 1000
	refuses 'plain is a sketch, but a is a filter' merge -o both plain a
	refuses 'a: this is a filter' merge --pack -o both a
	refuses 'a: this is a filter' overlap plain a
	filter b 1 9 -n 2000
	refuses '(-n): 1000 and 2000' merge -o both a b
	filter b 1 9 -n 1000 -r 0.001
	refuses '(-r): 0.01 and 0.001' merge -o both a b
	filter b 1 9 -n 1000 --blocked
	refuses 'layout: classic and blocked' merge -o both a b
	filter b 1 9
	refuses 'b: a growing filter.* -n' merge -o both a b
	filter b 1 9 --fingerprints
	refuses 'layout: classic and fingerprints' merge -o both a b
	golden=$ROOT/tests/golden/v1
	xtc-prob build -o b -n 1000 --seed "$(field seed "$golden/bloom-fnv1a-1000.xtc")"
	refuses 'hash: xxh3 and fnv1a' merge -o both b "$golden/bloom-fnv1a-1000.xtc"
	[ ! -e both ]
}

test_overlap_of_small_sketches_is_exact() {
	sketch a 1 50
	sketch b 31 90 -p 10 --pack
	prints '20 (95%: 20 to 20)\n' overlap a b
}

# The standard error is under 600 keys.
test_overlap_of_large_sketches_is_near() {
	sketch a 1 100000 -p 16
	sketch b 50001 150000
	xtc-prob overlap a b | tr -d '()' >report
	read -r shared _ low _ high <report
	between 47600 52400 "$shared"
	between $((low + 1)) $((high - 1)) "$shared"
}

test_faults_of_a_file_are_named() {
	sketch export 1 50
	sketch packed 1 50 --pack
	filter bloom 1 50 -n 100
	filter growing 1 50
	for file in export packed bloom growing; do
		head -c -1 $file >short
		refuses 'short: .*cut short' info short
		{ cat $file && echo; } >long
		refuses 'long: .*trailing' merge -o both $file long
		{ head -c -4 $file && printf 1234; } | refuses 'standard input: .*damaged' info -
	done
	{ head -c 8 export && printf '\177' && tail -c +10 export; } >future
	refuses 'future: .*newer' info future
	refuses 'standard input: it is empty' overlap - - <packed
	seq 100 >text
	refuses 'text: .* not ' info text
	refuses '/dev/zero: .* not ' info /dev/zero
	refuses '\.: is a directory' info .
}

test_info_as_json() {
	name=$(printf 'a"\\\t\377')
	sketch "$name" 1 3 --seed 18446744073709551615
	xtc-prob info --json "$name" >report
	tr -d '\n' >expected <<-'END'
		{"file": "a\"\\\t\ufffd", "kind": "sketch", "count": 3, "low": 3, "high": 3,
		 "exact": true, "additions": 3, "precision": 14, "hash": "xxh3",
		 "seed": "18446744073709551615", "bytes": 84}
	END
	echo >>expected
	cmp report expected
	filter full 1 10000 -n 1 --force
	xtc-prob info --json full | grep '"count": null, "capacity": 1, "rate": 0.01, "rate_now": 1,'
}

test_info_goes_on_after_a_bad_file() {
	sketch a 1 30000
	exits 2 xtc-prob info a missing a
	[ "$(grep -c '^kind  *sketch$' out)" = 2 ]
	between $(($(field low a) + 1)) $(($(field high a) - 1)) "$(field count a)"
}

test_c_programs_and_the_command_read_each_other() {
	program relay <<-'END'
		#include <xtc_prob.h>
		/* Adds a key to a saved file, if it finds the command's key there. */
		int main(int argc, char **argv)
		{
			xtc_bloom_t *filter;
			xtc_hll_t *sketch;
			if (xtc_bloom_load(argv[argc - 1], &filter) == XTC_OK)
				return !xtc_bloom_maybe_contains(filter, "fig", 3) ||
				       xtc_bloom_test_and_add(filter, "pear", 4) || xtc_bloom_save(filter, "back");
			if (xtc_hll_load(argv[argc - 1], &sketch) != XTC_OK)
				return 1;
			xtc_hll_add(sketch, "fig", 3);
			xtc_hll_add(sketch, "pear", 4);
			return xtc_hll_save(sketch, "back");
		}
	END
	for options in 'build -o' 'build -n 1000 -o' 'build --fingerprints -o' 'uniq --state'; do
		# shellcheck disable=SC2086 # a list
		echo fig | xtc-prob $options saved
		./relay saved
		printf 'fig\nkale\npear\n' | prints 'fig\npear\n' check back
		rm saved
	done
	for form in '' --pack; do
		printf 'fig\nplum\n' | xtc-prob count $form -o saved
		./relay saved
		echo pear | prints '3\n' count back -
	done
}

test_files_of_every_release_open() {
	set -- "$ROOT"/tests/golden/v*/*.xtc
	xtc-prob info --json "$@" >report
	[ "$(wc -l <report)" = $# ]
}

run_tests
