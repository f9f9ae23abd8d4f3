#!/bin/sh
# xtc-prob build and check.
# shellcheck source=tests/cli/common.sh
. "$ROOT/tests/cli/common.sh"

test_check_exits_as_grep_does() {
	printf 'fig\npear\n' | prints '' build -o fruit
	printf 'kale\nfig\nfig\n' | prints 'fig\nfig\n' check fruit
	printf 'kale\nfig\n' | prints 'kale\n' check -v fruit
	echo kale | exits 1 xtc-prob check fruit
	echo fig | exits 1 xtc-prob check --invert-match fruit
	exits 1 xtc-prob check fruit
	refuses 'missing: no such file' check missing
}

# Of 100,000 other keys, 1% is 1,000, and four standard deviations are 126.
test_every_kind_holds_its_keys_and_its_rate() {
	seq 300000 >members
	seq 300001 400000 >others
	for options in '' '-r 1e-5' --fingerprints '-n 3e5' '-n 3e5 --blocked --seed 9'; do
		# shellcheck disable=SC2086 # a list
		prints '' build -o saved $options members
		xtc-prob check saved members | cmp - members
		between 0 1126 "$(env xtc-prob check saved others | wc -l)"
	done
}

test_options_reach_the_filter() {
	filter fixed 1 500 -n 1000 -r 0.001 --blocked --seed 18446744073709551615
	[ "$(field capacity fixed) $(field rate fixed) $(field layout fixed)" = '1000 0.001 blocked' ]
	[ "$(field grows fixed) $(field seed fixed)" = 'no 18446744073709551615' ]
	filter growing 1 500
	[ "$(field grows growing) $(field rate growing) $(field layout growing)" = 'yes 0.01 blocked' ]
	[ "$(field seed growing)" != 0 ]
	filter strict 1 500 -r 1e-9
	[ "$(field layout strict)" = classic ]
}

test_a_filter_with_over_twice_its_rate_needs_force() {
	filter saved 1 5 -n 1000
	filter part 1001 1900 -n 1000
	filter other 2001 2900 -n 1000
	cp saved before
	seq 2000 >text
	refuses 'saved: the filter is overfull.*larger -n.*--force' build -n 1000 -o saved text
	refuses 'standard output: the filter is overfull' build -n 1000 -o - text
	refuses 'saved: the filter is overfull' add saved text
	refuses 'saved: the filter is overfull' merge -o saved part other
	cmp saved before
	for arguments in 'build -n 1000 -o saved text' 'add saved text' 'merge -o saved saved part other'; do
		# shellcheck disable=SC2086 # a list
		exits 0 xtc-prob $arguments --force
		grep 'warning: saved: the filter is overfull' err
	done
	exits 1 xtc-prob check -v saved text
	grep 'warning: saved: the filter is overfull' err
	refuses 'saved: the filter is overfull' uniq --state saved text
}

# With 12% more lines than planned, the rate is 1.7 times that asked.
test_a_filter_that_is_a_little_overfull_is_saved_with_a_warning() {
	seq 11200 | exits 0 xtc-prob build -n 10000 -o saved
	grep 'warning: saved: the filter is overfull.*larger -n' err
	echo 1 | prints '1\n' check saved
	{ seq 1000 && seq 1000; } | prints '' build -n 1000 -o saved
}

test_a_tiny_filter_is_not_refused_for_its_luck() {
	for seed in $(seq 20); do
		filter saved 1 9 -n 10 -r 1e-9 --seed "$seed"
		echo 10 | xtc-prob add saved
		echo 10 | prints '10\n' check saved
	done
}

test_a_filter_may_come_from_a_pipe() {
	seq 3 7 >text
	seq 5 | xtc-prob build -o - | prints '3\n4\n5\n' check - text
	seq 5 | xtc-prob build -o - | prints '3\n4\n5\n' check /dev/stdin text
	refuses 'both the filter and the lines' check -
}

test_trusted_skips_the_checksum() {
	filter saved 1 5 -n 1000
	{ head -c -8 saved && printf 12345678; } >unsealed
	echo 3 | refuses 'unsealed: .*damaged' check unsealed
	echo 3 | prints '3\n' check --trusted unsealed
}

test_an_empty_input_is_saved_with_a_warning() {
	exits 0 xtc-prob build -o saved
	grep 'warning: saved: the input is empty' err
	echo a | exits 1 xtc-prob check saved
}

test_copying_over_the_filter_changes_no_answer() {
	seq 100000 >members
	xtc-prob build -n 1e5 -o saved members
	filter other 0 0 -n 1e5
	xtc-prob check --map saved members | cmp - members
	mkfifo log
	xtc-prob check saved log >found &
	exec 3>log
	cp other saved
	cat members >&3
	exec 3>&-
	wait $!
	cmp found members
}

test_a_mapped_filter_that_is_cut_short_is_an_error() {
	filter saved 1 5 -n 1e5
	mkfifo log
	exits 2 xtc-prob check --map saved log &
	exec 3>log
	: >saved
	seq 100 >&3
	exec 3>&-
	wait $!
	grep 'saved: .*cut short' err
	[ ! -s out ]
}

# Of 200,000 lines, 1% is 2,000, and four standard deviations are 178.
test_lines_from_one_range_of_the_hash_keep_the_rate() {
	long
	program shard <<-'END'
		#include <stdio.h>
		#include <xtc_prob.h>
		/* A filter of 512 bits and one probe, with one key, passes one range of the hashes. */
		int main(void)
		{
			xtc_bloom_t *range;
			char line[16];
			if (xtc_bloom_create(11, 0.5, &range))
				return 1;
			xtc_bloom_add(range, "0", 1);
			for (int i = 0, n = 0; n < 400000; i++)
				if (xtc_bloom_maybe_contains(range, line, sprintf(line, "%d", i)))
					n += puts(line) > 0;
		}
	END
	./shard >text
	head -n 200000 text >members
	tail -n 200000 text >others
	xtc-prob build -o crowded --seed 0 members
	between 20000 200000 "$(xtc-prob check crowded others | wc -l)"
	xtc-prob build -o saved members
	between 0 2178 "$(xtc-prob check saved others | wc -l)"
	between 197822 200000 "$(xtc-prob uniq -r 0.01 members | wc -l)"
	between 197822 200000 "$(xtc-prob uniq -r 0.01 -n 2e5 members | wc -l)"
	xtc-prob uniq text | cmp - text
}

test_check_names_the_wrong_kind_of_file() {
	sketch saved 1 5
	refuses 'saved: this is a sketch' check saved
}

run_tests
