#!/bin/sh
# The command line of xtc-prob, the files that it writes, and its use of a terminal.
# shellcheck source=tests/cli/common.sh
. "$ROOT/tests/cli/common.sh"

subcommands='count uniq build add check merge overlap info'

test_help_and_version_write_no_file() {
	mkdir empty
	version=$(sed -n 's/.*define XTC_PROB_VERSION "\(.*\)"/\1/p' "$ROOT/include/xtc_prob.h")
	prints "xtc-prob $version\n" --version
	for subcommand in $subcommands; do
		xtc-prob --help | grep "^  $subcommand "
		(cd empty && xtc-prob "$subcommand" --help) | grep "^Usage: xtc-prob $subcommand "
	done
	rmdir empty
}

test_the_manual_has_every_option() {
	for subcommand in $subcommands; do
		xtc-prob "$subcommand" --help
	done | sed -n 's/^  .... *--\([a-z-]*\) .*/\1/p' | sort -u >options
	grep -x rate options
	while read -r option; do
		grep -e "^\.It .*Fl -$option" "$ROOT/man/xtc-prob.1"
	done <options
}

test_bad_use_is_explained() {
	refuses Usage
	refuses "unknown command 'sort'" sort
	refuses 'usage: xtc-prob count' count --rate 0.1
	refuses 'usage: xtc-prob uniq' uniq -n
	refuses 'usage: xtc-prob build -o OUT' build
	refuses 'name it with -o' merge a b
	refuses 'too few files' check
	refuses 'too many files' overlap a b c
	refuses 'after -o is empty' count -o ''
	refuses "command must come before '-z'" -z count
	refuses 'name it with -o' count --pack
	refuses 'not both' build -o saved -r 0.1 --fingerprints
	for value in 3 19 14.5 x ''; do refuses 'from 4 to 18' count -p "$value"; done
	for value in 0 -1 1.5 1,000 5k 1e30 nan; do refuses 'number of lines' uniq -n "$value"; done
	for value in 0 1 -0.1 1% 0,01 nan; do refuses 'between 0 and 1' uniq -r "$value"; done
	for value in -1 0x 1e3 18446744073709551616; do refuses seed count --seed "$value"; done
	refuses 'a filter for 1000000000000000000 lines.*out of memory' uniq -n 1e18 -r 0.1
}

test_unreadable_input_is_named() {
	refuses 'missing: no such file' count missing
	refuses '\.: is a directory' uniq .
	echo a >./-v
	prints 'a\n' uniq -- -v
}

test_control_characters_in_names_are_escaped() {
	name=$(printf 'a\033[2J\n\302\233\377é')
	refuses '^xtc-prob: a\\x1b\[2J\\n\\u009b\\xffé: no such file' count "$name"
	sketch "$name" 1 3
	[ "$(field file "$name")" = 'a\x1b[2J\n\u009b\xffé' ]
	xtc-prob info --json "$name" | grep -F '"a\u001b[2J\n\u009b\ufffdé"'
}

test_merge_writes_only_its_named_output() {
	sketch mon.hll 1 5
	sketch tue.hll 6 9
	cp mon.hll before
	refuses 'usage: xtc-prob merge -o OUT' merge mon.hll tue.hll
	refuses 'missing: no such file' merge -o mon.hll tue.hll missing
	cmp mon.hll before
}

test_a_text_is_never_its_own_output() {
	seq 5 >text
	filter saved 1 5
	refuses 'text: the input is also the output' count -o text text
	refuses 'text: the input is also the output' build -o ./text text
	exits 2 sh -c 'xtc-prob check saved text >>text'
	exits 2 sh -c 'xtc-prob count -o - text >>text'
	seq 5 | cmp - text
}

test_nothing_is_appended_to_a_saved_input() {
	filter saved 1 5
	cp saved before
	echo 3 | exits 2 sh -c 'xtc-prob check saved >>saved'
	exits 2 sh -c 'xtc-prob merge -o - saved >>saved'
	cmp saved before
}

test_a_bad_destination_is_refused() {
	echo entry >log
	mkfifo pipe
	ln -s loop loop
	ln -s nowhere/saved astray
	for form in '' --pack; do
		refuses 'nowhere/saved: no such file' count $form -o nowhere/saved
		refuses '\.: is a directory' count $form -o .
		refuses 'pipe: .*use -o -' count $form -o pipe
		exits 2 sh -c "xtc-prob count $form -o /dev/stdout >>log"
		refuses '/dev/fd/3: .*use -o -' count $form -o /dev/fd/3 3>>log
		# These come before the input is opened.
		refuses 'log/saved: not a directory' count $form -o log/saved missing
		refuses 'astray: no such file' count $form -o astray missing
		refuses 'loop: .*[Ll]ink' count $form -o loop missing
	done
	[ "$(cat log)" = entry ]
}

test_a_packed_save_keeps_links_and_modes() {
	mkdir folder
	umask 022
	sketch folder/saved 1 5 --pack
	[ "$(stat -c %a folder/saved)" = 644 ]
	chmod 640 folder/saved
	ln -s folder/saved link
	sketch link 1 7 --pack
	[ "$(stat -c %a folder/saved) $(field count folder/saved) $(ls -A folder)" = '640 7 saved' ]
}

test_a_save_follows_40_links_to_a_new_file() {
	mkdir folder
	ln -s saved folder/link1
	for n in $(seq 2 40); do ln -s "../folder/link$((n - 1))" "folder/link$n"; done
	for form in '' --pack; do
		sketch folder/link40 1 5 $form
		[ "$(field count folder/saved)" = 5 ]
		rm folder/saved
	done
}

test_a_failed_save_leaves_the_old_file() {
	mkdir folder
	sketch folder/saved 1 5
	for form in '' --pack; do
		seq 50000 | exits 2 sh -c "trap '' XFSZ; ulimit -f 1; xtc-prob count $form -o folder/saved"
		grep 'folder/saved: file too large' err
		[ "$(field count folder/saved) $(ls -A folder)" = '5 saved' ]
	done
}

test_a_failed_write_is_an_error() {
	for arguments in uniq count 'build -o -' --help; do
		seq 5 | exits 2 sh -c "xtc-prob $arguments >/dev/full"
		grep 'standard output: no space' err
	done
}

test_a_closed_pipe_ends_the_command_quietly() {
	seq 300000 >text
	{ env --default-signal=PIPE xtc-prob uniq text 2>err || echo $? >status; } | head -n 1
	[ "$(cat status err)" = 141 ]
}

test_progress_shows_only_on_a_terminal() {
	# shellcheck disable=SC2086 # CC may hold arguments
	$CC $WARNINGS -o terminal "$ROOT/tests/cli/terminal.c" -lutil
	# The first write is larger than a pipe, so the pause starts after the command's first read.
	slowly='{ seq 100000; sleep 1.1; echo last; } | xtc-prob'
	./terminal "$slowly count >counted" >shown &
	./terminal "$slowly count --quiet >/dev/null" >quiet &
	./terminal "$slowly uniq" >mixed &
	sh -c "$slowly count" 2>piped
	wait
	grep 'read [0-9]* lines' shown
	[ "$(wc -l <counted)" = 1 ]
	[ "$(cat quiet piped mixed | grep -c read)" = 0 ]
	grep last mixed
	./terminal 'xtc-prob count -o - </dev/null' | grep 'is a terminal'
}

run_tests
