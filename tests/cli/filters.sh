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
	refuses 'missing: No such file' check missing
}

# Of 100,000 other keys, 1% is 1,000, and four standard deviations are 126.
test_every_kind_holds_its_keys_and_its_rate() {
	seq 300000 >members
	seq 300001 400000 >others
	for options in '' '-r 1e-5' '-n 3e5' '-n 3e5 --blocked --seed 9'; do
		# shellcheck disable=SC2086 # a list
		prints '' build -o saved $options members
		xtc-prob check saved members | cmp - members
		between 0 1126 "$(xtc-prob check saved others | wc -l)"
	done
}

test_options_reach_the_filter() {
	filter fixed 1 500 -n 1000 -r 0.001 --blocked --seed 18446744073709551615
	[ "$(field capacity fixed) $(field rate fixed) $(field layout fixed)" = '1000 0.001 blocked' ]
	[ "$(field grows fixed) $(field seed fixed)" = 'no 18446744073709551615' ]
	filter growing 1 500
	[ "$(field grows growing) $(field rate growing) $(field layout growing)" = 'yes 0.01 blocked' ]
	filter strict 1 500 -r 1e-9
	[ "$(field layout strict)" = classic ]
}

test_an_overfull_filter_is_saved_with_a_warning() {
	seq 2000 | exits 0 xtc-prob build -n 1000 -o saved
	grep 'saved: the filter is overfull.*larger -n' err
	seq 2000 | exits 0 xtc-prob build -n 1000 -o -
	grep 'standard output: the filter is overfull' err
	seq 2000 | exits 1 xtc-prob check -v saved
	{ seq 1000 && seq 1000; } | prints '' build -n 1000 -o saved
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

test_check_names_the_wrong_kind_of_file() {
	sketch saved 1 5
	refuses 'saved: this is a sketch' check saved
}

run_tests
