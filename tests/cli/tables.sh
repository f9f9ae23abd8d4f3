#!/bin/sh
# count --by, and the tables that it saves.
# shellcheck source=tests/cli/common.sh
. "$ROOT/tests/cli/common.sh"

two_days() {
	printf 'ann /a\nbob /a\nann /b\nann /a\n' >mon
	printf 'cy /b\nbob /b\nann /b\nann /c\n' >tue
	xtc-prob count -f 1 --by 2 -o mon.tsv mon
	xtc-prob count -f 1 --by 2 -o tue.tsv tue
}
both_days='3\t/b\n2\t/a\n1\t/c\n'

test_groups_of_a_large_file_agree_with_awk() {
	awk 'BEGIN { srand(1); for (i = 0; i < 100000; i++) printf "%d %50s%d\n", rand() * 40, "/", rand() ^ 3 * 3000 }' >log
	awk '!seen[$2, $1]++ { n[$2]++ } END { for (page in n) print n[page] "\t" page }' log | sort -k1,1nr -k2 >exact
	xtc-prob count -f 1 --by 2 log | cmp - exact
}

test_every_way_to_add_up_gives_one_table() {
	two_days
	prints "$both_days" count -f 1 --by 2 -o both.tsv mon tue
	xtc-prob merge -o - mon.tsv tue.tsv | cmp - both.tsv
	gzip <tue.tsv | xtc-prob merge -o - - mon.tsv | cmp - both.tsv
	prints "$both_days" count tue.tsv mon.tsv
	prints "$both_days" count -f 1 --by 2 -o mon.tsv tue mon.tsv
	cmp mon.tsv both.tsv
}

test_text_is_hashed_as_the_table_was() {
	two_days
	xtc-prob count -f 1 --by 2 --seed 7 -p 12 -o seeded.tsv mon
	prints "$both_days" count -f 1 --by 2 -o seeded.tsv tue seeded.tsv
	[ "$(field seed seeded.tsv) $(field precision seeded.tsv)" = '7 12' ]
	xtc-prob count -p 8 -o folded.tsv seeded.tsv
	[ "$(field precision folded.tsv)" = 8 ]
	refuses 'tue.tsv: .*seed' merge -o all.tsv seeded.tsv tue.tsv
}

test_groups_are_escaped_in_both_outputs() {
	printf 'Who,Page,Day\nann,"a\tb\nc\\",\n' >visits.csv
	prints '1\ta\\tb\\nc\\\\\t\n' count --csv -f who --by page,3 -o table visits.csv
	printf 'page\tDay\txtc_hll\na\\tb\\nc\\\\\t\t\\\\x' >start
	head -c "$(wc -c <start)" table | cmp - start
	prints '1\ta\\tb\\nc\\\\\t\n' count table
}

test_tables_may_be_joined_by_cat() {
	printf 'id,page\nann,/a\n' | xtc-prob count --csv -f id --by page -o monday
	printf 'id,page\nbob,/a\n' | xtc-prob count --csv -f id --by page -o tuesday
	printf 'id,town\nbob,Rome\n' | xtc-prob count --csv -f id --by town -o towns
	cat monday tuesday | prints '2\t/a\n' count
	cat monday towns | refuses 'line 3: it is grouped by ."town"' count
}

test_a_table_is_known_by_its_contents() {
	two_days
	sed '1s/xtc_hll/xtc_hll_agg/' tue.tsv >renamed
	tail -n +2 tue.tsv >headless
	sed 's/\t/,/; s/\\\\/\\/' renamed >csv
	tail -n +2 csv | gzip >csv.gz
	xtc-prob merge -o both.tsv mon.tsv tue.tsv
	for table in renamed headless csv csv.gz; do
		prints "$both_days" count mon.tsv $table
		xtc-prob merge -o - mon.tsv - <$table | cmp - both.tsv
		[ "$(field kind $table)" = table ]
	done
	{ head -n 1 renamed && sleep 0.1 && cat headless; } | prints "$both_days" count mon.tsv -
	awk '{ print $2 "\t" $1 }' tue.tsv >reversed
	refuses 'reversed: line 2: .*last column: export it with COPY' count reversed
}

test_text_is_no_table() {
	for text in 'xtc_hll\nxtc_bloom\n' 'type\txtc_hll\ntype\txtc_bloom\n' 'a,xtc_hll\n1,2\n'; do
		printf '%b' "$text" | tee before >text
		prints '2\n' count text
		refuses 'text: .*--force' count -o text
		cmp text before
	done
	echo xtc_hll | prints '1\n' count
}

test_by_regroups_a_table() {
	printf 'who,at,page\nann,2026-12-31 23:00,/a\nann,2027-01-01 01:00,/a\nbob,2027-01-04 10:00,/a\ncy,2027-01-04 10:30,/b\n' >visits.csv
	xtc-prob count --csv -f who --by at:day,page -o days.tsv visits.csv
	prints '2\t/a\n1\t/b\n' count --by page days.tsv
	prints '2\t2027-W01\n1\t2026-W53\n' count --by 1:week <days.tsv
	xtc-prob count --csv -f who --by page,at:month -o months.tsv visits.csv
	xtc-prob count --by page,at:month -o - days.tsv months.tsv | cmp - months.tsv
	printf 'page,who\n/b,dee\n/b,ann\n' | prints '3\t/b\n2\t/a\n' count --csv -f who --by page - days.tsv
	refuses 'days.tsv: line 1: no field is named "town"' count --by town days.tsv
	refuses 'days.tsv: line 2: cannot tell the day of "/a"' count --by page:day days.tsv
	refuses 'months.tsv: line 1: .* does not tell the week' count --by at:week months.tsv
}

test_regrouping_replaces_a_finer_table_only_with_force() {
	printf 'day,page,who\n2026-12-01,/a,ann\n' >visits.csv
	xtc-prob count --csv -f 3 --by 2,1 -o total visits.csv
	cp total before
	refuses 'total: .*--force' count --by page -o total total
	# shellcheck disable=SC2094 # the table is also the input
	refuses 'total: .*--force' count --by page,day:month -o total <total
	xtc-prob count --csv -f 3 --by 2,1 -o total total visits.csv
	cmp total before
	prints '1\t2026-12-01\t/a\n' count --by 2,1 -o total total
	prints '1\t/a\n' count --by page --force -o total total
}

test_the_tables_of_release_1_2_still_merge() {
	golden=$ROOT/tests/golden/v2/table.tsv
	{
		printf 'who,Page,day\n1,"a\tb\n\\N",\n'
		for keys in 5 30 101 3000; do seq -f "%g,/$keys,é" $keys; done
	} >visits.csv
	set -- count --csv -f who --by 2,day -p 9 --seed 7 -o -
	xtc-prob "$@" visits.csv | cmp - "$golden"
	xtc-prob "$@" visits.csv "$golden" | cmp - "$golden"
	two_days
	printf 'field2\txtc_hll\n' >no_rows
	prints '2\t/a\n1\t/b\n' count no_rows mon.tsv
	echo xtc_hll >no_columns
	xtc-prob merge -o - no_columns no_columns | cmp - no_columns
}

test_info_describes_a_table() {
	two_days
	[ "$(field kind tue.tsv) $(field columns tue.tsv) $(field groups tue.tsv) $(field count tue.tsv)" = 'table field2 2 3' ]
	[ "$(field bytes tue.tsv)" = "$(wc -c <tue.tsv)" ]
	prints '' count --by 1 -o empty.tsv
	[ "$(field groups empty.tsv)" = 0 ]
	xtc-prob merge -o - empty.tsv tue.tsv | tail -n +2 >rows
	tail -n +2 tue.tsv | cmp - rows
}

test_a_bad_table_changes_nothing() {
	two_days
	cp mon.tsv before
	head -c -3 tue.tsv >short
	sed '2s/x8a/x8b/' tue.tsv >damaged
	refuses 'short: line 3: the table is cut short' merge -o mon.tsv mon.tsv short
	refuses 'damaged: line 2: ' count -o mon.tsv mon.tsv damaged
	refuses 'mon.tsv: line 1: the table has no column 2' count --by 1,2 -o mon.tsv mon.tsv
	printf 'who,page\nann,/a\n' | xtc-prob count --csv --by page -o pages.tsv
	printf 'who,day\nann,1\n' | refuses 'standard input: it is grouped by' count --csv --by 2 pages.tsv -
	cmp mon.tsv before
}

test_too_many_groups_fail_with_a_message() {
	seq 100000000 | (
		# shellcheck disable=SC3045 # every Linux shell has it
		ulimit -d 150000
		refuses '^xtc-prob: .*out of memory' count --by 1 -o table
	)
	[ ! -e table ]
}

test_a_table_is_no_sketch() {
	two_days
	sketch day.hll 1 3
	refuses 'is a table, but day.hll is a sketch' merge -o all mon.tsv day.hll
	refuses 'needs --by' count mon.tsv tue
	refuses 'no groups' count --by 1 day.hll
	refuses 'this is a table' overlap mon.tsv tue.tsv
	refuses 'this is a table' check mon.tsv
	refuses 'this is a table' add mon.tsv tue
}

test_a_table_is_never_read_as_text() {
	two_days
	sketch day.hll 1 3
	filter seen 1 3
	cat day.hll seen >before
	sed 's/\t/,/; s/\\\\/\\/; 1d' tue.tsv >csv
	for table in tue.tsv csv; do
		for command in 'add day.hll' 'add --csv -f 1 seen' 'build -o seen' uniq 'check seen'; do
			# shellcheck disable=SC2086 # it is several words
			refuses "$table: this is a table" $command $table
			# shellcheck disable=SC2086
			gzip <$table | refuses 'standard input: this is a table' $command
		done
	done
	{ head -n 1 tue.tsv && sleep 0.1 && tail -n +2 tue.tsv; } | refuses 'this is a table' add day.hll
	cat day.hll seen | cmp - before
}

test_a_table_is_no_text_however_slowly_it_comes() {
	two_days
	live shared
	for command in uniq 'uniq --state seen' 'check -v shared' 'add shared'; do
		# shellcheck disable=SC2086 # it is several words
		{
			{ head -n 1 tue.tsv && sleep 0.1 && tail -n +2 tue.tsv; } | refuses 'this is a table' $command
			head -n 1 tue.tsv | refuses 'this is a table' $command
			[ "$(field count shared)" = 0 ]
			# Any other header is a line like all others, which cannot wait.
			{ echo 'page,visitors' && sleep 0.1 && sed 's/\t/,/; s/\\\\/\\/; 1d' tue.tsv; } | exits 2 xtc-prob $command
		}
		grep 'this is a table' err
		[ "$(wc -l <out)" -le 1 ]
	done
	[ ! -e seen ]
	{ printf 'type\txtc_hll\n' && sleep 0.1 && echo end; } | prints 'type\txtc_hll\nend\n' uniq
}

run_tests
