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

test_a_saved_standard_input_takes_its_turn() {
	sketch total 1 5
	mkfifo slow
	# shellcheck disable=SC2094 # a running total
	xtc-prob count -o total - slow <total &
	exec 3>slow
	{ exec 3>&- && echo 6 | xtc-prob add total 2>waiting; } &
	eventually grep -q 'total: waiting for another command' waiting
	echo 7 >&3
	exec 3>&-
	wait
	[ "$(field count total)" = 7 ]
	# Here the file is replaced after the shell has opened it.
	exec 3<total
	echo 8 | xtc-prob add total
	xtc-prob merge -o total - <&3
	[ "$(field count total)" = 8 ]
	xtc-prob merge -o total /dev/stdin <&3
	[ "$(field count total)" = 8 ]
}

test_a_piped_copy_does_not_undo_the_update_that_it_waited_for() {
	sketch total 1 5
	cp total copy
	mkfifo slow
	xtc-prob add total slow &
	exec 3>slow
	for subcommand in count merge; do
		{ exec 3>&- && tee <copy | xtc-prob $subcommand -o total - total 2>"named_$subcommand"; } &
		eventually grep -q waiting "named_$subcommand"
		{ exec 3>&- && tee <copy | env xtc-prob $subcommand -o total - 2>"piped_$subcommand"; } &
		eventually grep -q waiting "piped_$subcommand"
	done
	echo 6 >&3
	exec 3>&-
	wait
	grep 'total: .*older copy' piped_count
	grep 'total: .*older copy' piped_merge
	[ "$(field count total)" = 6 ]
	tee <copy | prints '5\n' count -o total
}

test_a_missing_input_is_reported_first() {
	seq 5 >text
	filter saved 1 5
	mkfifo silent
	: >secret && chmod 0 secret
	for arguments in uniq 'uniq --state seen' 'uniq --state seen --window 1h' 'check saved' 'add saved' \
		count 'count -o new' 'build -o new' 'merge -o new'; do
		# shellcheck disable=SC2086 # a list
		{
			refuses 'missing: no such file' $arguments text silent missing
			refuses '\.: is a directory' $arguments text silent .
			exits 2 without_privileges xtc-prob $arguments text silent secret
		}
		grep 'secret: permission denied' err
	done
	[ ! -e seen ]
	[ ! -e new ]
}

# cannot_save PATTERN PREFIX...: each way to update ./saved must fail before it opens its input.
cannot_save() {
	pattern=$1
	shift
	[ -e silent ] || mkfifo silent
	for arguments in 'uniq --state saved' 'add saved' 'build -o saved' 'merge --force -o saved'; do
		# shellcheck disable=SC2086 # a list
		exits 2 "$@" timeout 600 xtc-prob $arguments silent
		grep "saved: $pattern" err
	done
	no_temporary_file
}

test_what_would_stop_a_save_is_reported_first() {
	filter saved 1 5 --fingerprints
	failing flock ENOSYS
	cannot_save 'cannot lock it' ./failing_flock
	# shellcheck disable=SC2016 # for the inner shell, whose messages must pass the limit
	cannot_save 'file too large' sh -c 'said=$(ulimit -f 0 && "$@" 2>&1); status=$?; echo "$said" >&2; exit $status' sh
	filter large 1 5 -n 1e5
	for arguments in 'add large' 'uniq --state large' 'build -n 1e5 -o new' 'uniq -n 1e5 -r 0.01 --state new' \
		'uniq -n 1e5 -r 0.01 --state folder --window 1d'; do
		exits 2 sh -c "ulimit -f 100 && timeout 600 xtc-prob $arguments silent"
		grep 'file too large' err
	done
	chmod 555 .
	cannot_save 'cannot save in its directory' without_privileges
	chmod 755 .
}

test_a_mounted_file_is_refused_first() {
	unshare -rm true || skip 'it needs a mount namespace'
	filter saved 1 5 --fingerprints
	cannot_save '.*mount point' unshare -rm sh -c 'mount --bind saved saved && exec "$@"' sh
}

test_a_file_of_another_user_in_a_sticky_directory_is_refused_first() {
	[ "$(id -u)" = 0 ] || skip 'it needs root'
	filter saved 1 5 --fingerprints
	chmod 666 saved && chmod 1777 . && chown 1 saved .
	cannot_save 'cannot replace it' setpriv --bounding-set=-fowner --inh-caps=-all
}

test_a_file_is_not_replaced_by_another_kind() {
	seq 5 | sed 's/$/ group/' >text
	mkfifo silent
	set -- build count 'count -f 1 --by 2'
	for old; do
		# shellcheck disable=SC2086 # lists
		for new; do
			[ "$old" != "$new" ] || continue
			xtc-prob $old --force -o saved text && xtc-prob $new --force -o other text
			cp saved before
			refuses 'saved: this is a .*, but the result is a .*--force' $new -o saved text
			refuses 'saved: this is a .*--force' merge -o saved other silent
			cmp saved before
		done
	done
	gzip -k saved
	refuses 'saved.gz: .*not a saved' merge -o saved.gz saved
}

test_a_precision_falls_only_on_request() {
	seq 5 | sed 's/$/ group/' >text
	for by in '' '-f 1 --by 2'; do
		# shellcheck disable=SC2086 # a list
		{
			xtc-prob count $by --force -p 16 -o total text && xtc-prob count $by --force -p 4 -o low text
			cp total before
			refuses 'total: its precision would fall from 16 to 14.*-p 14' count $by -o total text
		}
		refuses 'from 16 to 4' count -o total total low
		# shellcheck disable=SC2086
		printf 'a b\n\0' | refuses 'from 16 to 4' count $by -o total total - low
		refuses 'from 16 to 4' count -p 10 -o total total low
		refuses 'from 16 to 4.*--force' merge -o total low total
		cmp total before
		xtc-prob count -p 10 -o total total
		xtc-prob merge --force -o total total low
		[ "$(field precision total)" = 4 ]
	done
}

test_a_table_is_not_taken_for_lines() {
	echo 'key group' | xtc-prob count -f 1 --by 2 -o table
	gzip -k table
	sketch total 1 5
	filter saved 1 5
	for arguments in 'add total' 'add saved' 'build -o new' uniq 'check -v saved'; do
		# shellcheck disable=SC2086 # a list
		{
			refuses 'table: this is a table of sketches' $arguments table
			refuses 'table.gz: this is a table of sketches' $arguments table.gz
			tee <table | refuses 'standard input: this is a table of sketches' $arguments
		}
	done
	printf 'xtc_hll\nxtc_bloom\n' >names
	prints '2\n' count names
	refuses 'names: .*not a saved' count -o names
}

test_a_saved_input_may_come_after_texts() {
	sketch seeded 1 5 --seed 9 -p 16
	gzip -k seeded
	for n in $(seq 40); do echo "$n" >"text$n"; done
	prints '40\n' count text* seeded.gz
	prints '40\n' count text* - <seeded
	tee <seeded.gz | prints '40\n' count -o total text* /dev/stdin
	[ "$(field seed total) $(field precision total)" = '9 16' ]
	echo 0 | prints '6\n' count - seeded.gz
	[ "$(sh -c 'ulimit -n 24 && xtc-prob count text* seeded')" = 40 ]
}

test_one_program_may_write_several_pipes_in_turn() {
	mkfifo first second
	{ yes a | head -n 200000 >first && echo b >second; } &
	prints '2\n' count first second
}

test_a_saved_pipe_after_a_pipe_of_text_is_told_to_come_first() {
	for by in '' '--by 1'; do
		# shellcheck disable=SC2086 # a list
		{
			echo a | xtc-prob count $by --seed 9 --force -o seeded
			echo b | xtc-prob count $by - seeded >both
			tee <seeded | { echo b | refuses 'fd/3: .*seed.*name it first' count $by - /dev/fd/3; } 3<&0
			tee <seeded | { echo b | xtc-prob count $by /dev/fd/3 -; } 3<&0 | cmp - both
		}
	done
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
	printf 'kale\nplum\n' | env xtc-prob uniq --state filter | read -r _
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

is_still() {
	! grep -qs '^State:.[RSD]' "/proc/$1"/task/*/status
}

# stop_in_a_save: stops a command, which is $!, while its temporary file is there. It may take a few tries.
stop_in_a_save() {
	[ -e log ] || mkfifo log
	for _ in $(seq 50); do
		rm -f saved
		env --default-signal xtc-prob build -n 2e7 -o saved log &
		echo a | tee text >log
		set +x
		until has_a_draft || [ -e saved ]; do :; done
		set -x
		kill -STOP $! && eventually is_still $! && has_a_draft && return
		kill -CONT $! || true
		wait $!
	done
	return 1
}

test_a_signal_during_a_save_leaves_no_temporary_file() {
	for signal in TERM HUP INT; do
		stop_in_a_save
		kill -s $signal $!
		kill -CONT $!
		wait $! || echo $signal >>caught
		no_temporary_file
		prints 'a\n' check saved text
	done
	[ -s caught ]
}

test_the_next_update_removes_what_a_killed_one_left() {
	stop_in_a_save
	kill -KILL $!
	wait $! || true
	sketch other 1 5
	has_a_draft
	filter saved 1 5
	no_temporary_file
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
