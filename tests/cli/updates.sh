#!/bin/sh
# xtc-prob add, and what keeps a saved file safe while commands change it.
# shellcheck source=tests/cli/common.sh
. "$ROOT/tests/cli/common.sh"

test_adding_equals_making_the_whole() {
	for options in count 'count --pack' 'count -p 10 --seed 3' 'build -n 5000' 'build -n 5000 --blocked' \
		build 'build --fingerprints'; do
		# shellcheck disable=SC2086 # a list
		seq 100 | xtc-prob $options -o part && seq 5000 | xtc-prob $options -o whole
		seq 101 5000 | prints '' add part
		cmp part whole
		rm part whole
	done
	no_temporary_file
}

test_add_takes_keys_from_fields() {
	echo fig | xtc-prob build --fingerprints -o saved
	printf 'id,Name\n1,"pear, ripe"\n' | prints '' add --csv -f name saved
	printf 'x:plum\n' | prints '' add -d : -f 2 saved
	printf 'fig\nName\npear, ripe\nplum\n' | prints 'fig\npear, ripe\nplum\n' check saved
}

test_add_takes_the_files_of_every_release() {
	for file in "$ROOT"/tests/golden/v*/*.xtc "$ROOT"/tests/golden/v*/*.packed; do
		cat "$file" >saved
		echo 'a new key' | xtc-prob add saved
		[ "$(field hash saved) $(field seed saved)" = "$(field hash "$file") $(field seed "$file")" ]
		[ "$(field kind saved)" = sketch ] || echo 'a new key' | xtc-prob check saved
	done
}

test_add_explains_what_it_cannot_do() {
	seq 5 >text
	refuses 'missing: no such file' add missing text
	refuses 'text: .*not a saved filter' add text text
	refuses 'name of a saved file' add - text
	filter saved 1 5 -n 100
	cp saved before
	refuses 'missing: no such file' add saved text missing
	cmp saved before
	seq 1000 | exits 2 xtc-prob add saved
	grep 'saved: the filter is overfull' err
	no_temporary_file
}

test_commands_that_update_one_file_take_turns() {
	sketch total 0 0
	ln -s total link
	for key in $(seq 40); do
		echo "$key" >"text$key"
		xtc-prob count -o "part$key" "text$key"
		case $((key % 4)) in
		0) echo "merge -o total total part$key" ;;
		1) echo "merge --pack -o link part$key total" ;;
		2) echo "add total text$key" ;;
		3) echo "count -o total total text$key" ;;
		esac >>commands
	done
	xargs -P 8 -L 1 xtc-prob <commands
	[ "$(field count total)" = 41 ]
	no_temporary_file
}

test_a_script_may_hold_its_own_lock_on_the_file() {
	sketch total 1 5
	seq 9 | timeout 600 flock total xtc-prob add total
	[ "$(field count total)" = 9 ]
}

test_only_a_saved_file_is_replaced_without_force() {
	seq 5 >a.txt
	printf '\212H: Shift JIS\n' >b.txt
	sketch part 1 5
	for file in a.txt b.txt; do
		cp $file before
		for subcommand in count build 'merge part'; do
			# shellcheck disable=SC2086 # a list
			refuses "$file: .*not a saved.*--force" $subcommand -o $file
		done
		cmp $file before
	done
	refuses 'also the output' count --force -o a.txt a.txt
	prints '' merge --force -o a.txt part
	: >empty
	prints '' merge -o empty part
	cmp a.txt empty
}

test_a_write_protected_file_is_replaced_only_with_force() {
	for form in '' --pack; do
		sketch saved 1 5 --force
		chmod 444 saved
		refuses 'saved: .*write-protected.*--force' count $form -o saved
		refuses 'saved: .*write-protected' add saved
		seq 7 | without_privileges xtc-prob count $form --force -o saved
		[ "$(field count saved) $(stat -c %a saved)" = '7 444' ]
	done
}

test_a_live_file_is_read_and_added_to_but_never_replaced() {
	program server <<-'END'
		#include <stdio.h>
		#include <xtc_prob.h>
		/* Adds a key to two live files, waits for its input to end, and reports what they hold. */
		int main(void)
		{
			xtc_bloom_opts_t filter_opts = XTC_BLOOM_OPTS_INIT;
			xtc_hll_opts_t sketch_opts = XTC_HLL_OPTS_INIT;
			xtc_bloom_t *filter;
			xtc_hll_t *sketch;
			filter_opts.n_expected = 1000;
			if (xtc_bloom_open("filter", &filter_opts, &filter) || xtc_hll_open("sketch", &sketch_opts, &sketch))
				return 1;
			xtc_bloom_add(filter, "fig", 3);
			xtc_hll_add(sketch, "fig", 3);
			puts("ready");
			fflush(stdout);
			getchar();
			printf("%d %d %d\n", xtc_bloom_maybe_contains(filter, "pear", 4),
			       xtc_bloom_maybe_contains(filter, "plum", 4), (int)xtc_hll_count(sketch));
		}
	END
	mkfifo gate
	./server <gate >report &
	exec 3>gate
	eventually grep -q ready report
	echo pear | prints '' add filter
	echo pear | prints '' add sketch
	echo plum | env xtc-prob uniq --state filter | { sleep 0.5; }
	[ "$(printf 'fig\npear\nplum\n' | xtc-prob uniq --state filter)" = plum ]
	printf 'fig\nkale\n' | prints 'fig\n' check filter
	prints '2\n' count sketch
	prints '' merge -o copy sketch
	[ "$(field count copy) $(field count filter)" = '2 3' ]
	refuses 'sketch: .*live file' merge --force -o sketch sketch copy
	refuses 'filter: .*live file' build -o filter
	exec 3>&-
	wait $!
	[ "$(tail -n 1 report)" = '1 1 2' ]
}

test_add_leaves_alone_what_a_program_does_not_share() {
	cat "$ROOT/tests/golden/placed/bloom-classic-1000.mem" >private
	refuses 'private: .*without XTC_PROB_CONCURRENT' add private
	head -c 100 "$ROOT/tests/golden/placed/bloom-shared-1000.mem" >short
	refuses 'short: .*cut short' add short
}

has_a_draft() {
	for file in .xtc_prob-*.tmp; do [ -e "$file" ] || return; done
}

test_a_signal_during_a_save_leaves_no_temporary_file() {
	echo a >text
	caught=0
	for signal in TERM HUP INT; do
		env --default-signal xtc-prob build -n 1e8 -o saved text &
		set +x
		until has_a_draft || [ -e saved ]; do :; done
		set -x
		kill -s $signal $! || true
		wait $! || caught=$((caught + 1))
		no_temporary_file
		prints 'a\n' check saved text
		rm saved
	done
	[ $caught -gt 0 ]
}

test_a_signal_ends_an_update_and_changes_nothing() {
	sketch saved 1 5
	cp saved before
	mkfifo log
	env xtc-prob add saved log &
	exec 3>log
	echo new >&3
	kill $!
	wait $! || true
	cmp saved before
	no_temporary_file
}

run_tests
