#!/bin/sh
# Keys that are made of fields, in text and in CSV.
# shellcheck source=tests/cli/common.sh
. "$ROOT/tests/cli/common.sh"

test_fields_agree_with_awk() {
	awk 'BEGIN { srand(1); for (i = 0; i < 20000; i++)
		printf "%" int(rand() * 70) "s%d \t%d %d\n", "", rand() * 50, i, rand() * 50 }' >text
	awk '!seen[$1, $3]++' text >exact
	xtc-prob uniq -f 1,3 text | cmp - exact
}

test_a_key_is_its_fields_joined_by_nul() {
	printf 'b\0a\n' | xtc-prob build -a -n 10 -o filter
	printf 'a:x:b\nb:x:a\n' | prints 'a:x:b\n' check -d : -f 3,1 filter
	printf 'p,q\n"a",b\n' | prints 'p,q\n"a",b\n' check --csv -f q,p filter
}

test_a_repeated_option_adds_its_fields() {
	printf 'a x p 1\nb x p 1\n' | prints '2\tp\t1\n' count -f 1 -f 2 --by 3 --by 4
}

test_skipped_records_are_counted() {
	printf 'a,1\n\n,\nb,\nc\nd,2\n' | exits 0 xtc-prob count -d , -f 2
	grep -x 2 out
	grep 'missing key: 2; standard input: line 5 lacks field 2: 1="c"$' err
}

test_a_field_that_no_record_has_is_an_error() {
	printf 'a,b c\nd,e f\n' >text
	refuses 'text: no record has field 3: the first has 1="a,b" 2="c"' build -f 3 -o filter text
	[ ! -e filter ]
}

test_each_csv_file_has_its_header_and_one_is_printed() {
	printf 'id,note\r\n1,"a\r\nb"\r\n2,c\r\n' >first
	printf 'Export of Monday\n\n ID ,note\n2,d\n3,"e,f"\n' >second
	printf 'note;id\ng;4\n' >third
	prints 'id,note\n1,"a\nb"\n2,c\n3,"e,f"\n' uniq --csv -f id first second
	prints '4\n' count --csv -f id first second third
	exits 0 xtc-prob uniq --csv -f id first third
	grep 'warning: .*"note;id"' err
}

test_bad_csv_names_the_file_and_the_line() {
	printf 'id,note\n1,a\n2,"b\n3,c\n' >bad
	refuses 'bad: line 3: a quoted field is not closed' count --csv -f id bad
	refuses 'bad: line 1: no field is named "name".* 2="note"' count --csv -f name bad
	{ cat bad && yes; } | refuses 'line 3: .*limit of 4 MiB' count --csv -f id
}

test_headers_must_agree_unless_all_fields_are_named() {
	printf 'a,b\n1,2\n' >first
	printf ' A ,"b"\n1,2\n' >alike
	printf 'b,a\n2,1\n' >swapped
	prints '1\n' count --csv first alike
	for fields in '' '-f 1' '-f a,2' '--by a' '-f a --by 2'; do
		# shellcheck disable=SC2086 # several words
		refuses 'swapped: line 1: the header has 1="b" 2="a", but .* name all the fields' count --csv $fields -o saved first swapped
		[ ! -e saved ]
	done
	prints '1\n' count --csv -f a,b first swapped
	cat first alike | prints '1\n' count --csv
	cat first swapped | refuses 'line 3: .* another order' count --csv
}

test_a_first_row_of_data_is_not_lost() {
	printf 'ann,1\nbob,2\n' >rows
	refuses 'rows: line 1: .* give --header .* --no-header' build --csv -f 1 -o filter rows
	[ ! -e filter ]
	xtc-prob build --csv --no-header -f 1 -o filter rows
	echo ann | prints 'ann\n' check filter
	prints 'ann,1\nbob,2\n' uniq --csv --no-header rows rows
	prints 'ann,1\nbob,2\n' uniq --csv --header rows rows
}

test_a_header_needs_no_quoting() {
	printf 'id\tnote\n1\t"Hi\n2\tx\n3\t6ft2"\n4\ty\n' >rows
	refuses "rows: line 2: .* give --header -d '\\\\t' without --csv" count --csv -f id rows
	prints '4\n' count --header -d '\t' -f id rows
	xtc-prob uniq --header -f id rows rows | cmp - rows
}

test_a_separator_may_start_with_an_equals_sign() {
	echo 'a=>b' >text
	refuses "write -d '=>' or -d '>'" count -d'=>' --by 1 text
	refuses "write -d '=>' or -d '>'" count -qd'=>' --by 1 text
	prints '1\ta\n' count -d '=>' --by 1 text
	prints '1\ta\n' count --separator='=>' --by 1 text
	prints '1\t>b\n' count -d= --by 2 text
}

test_options_that_make_no_sense_are_refused() {
	refuses 'names with --csv' count -f id
	refuses 'list of fields is empty' count -f ''
	refuses 'needs -f' uniq -d ,
	refuses 'by' uniq --by 1
}

run_tests
