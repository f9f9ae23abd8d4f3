#!/bin/sh
# Runs the examples of the README, the guide and the manual, and compares what they print with what
# the page says. Each page becomes numbered files: NNNN.c and NNNN.sh to run, and NNNN.out for the
# output of the one before.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

# run_blocks EXAMPLES OUTPUTS: the page must have at least so many of each.
run_blocks() {
	for block in blocks/*; do
		# shellcheck disable=SC2086 # CC may hold arguments
		case $block in
		*.c) compile $CC -o program "$block" && ./program >printed ;;
		*.sh) PATH=$LIB_DIR:$PATH sh -e "$block" >printed ;;
		*.out) diff "$block" printed ;;
		esac || return
	done
	[ "$(find blocks -name '*.c' | wc -l)" -ge "$1" ]
	[ "$(find blocks -name '*.out' | wc -l)" -ge "$2" ]
	rm -r blocks
}

# split_markdown PAGE LANGUAGES
split_markdown() {
	mkdir blocks
	awk -v wanted="^($2)\$" '
		/^```/ {
			kind = substr($0, 4)
			file = kind ~ wanted ? sprintf("blocks/%04d.%s", NR, kind == "text" ? "out" : kind) : ""
			next
		}
		file { print >file }' "$1"
}

split_manual() {
	mkdir blocks
	sed -n '/^\.Sh EXAMPLES/,/^\.Sh/p' "$1" | sed 's/\\e/\\/g' | awk '
		/^\.Bd/ { file = sprintf("blocks/%04d.%s", NR, /indent/ ? "out" : "c"); next }
		/^\.Ed/ { file = "" }
		file { print >file }'
}

test_readme_program_runs() {
	split_markdown "$ROOT/README.md" c
	run_blocks 1 0
}

test_guide_prints_what_it_says() {
	split_markdown "$ROOT/docs/guide.md" 'c|sh|text'
	run_blocks 3 8
}

test_guide_keeps_shared_keys_over_a_restart() {
	split_markdown "$ROOT/docs/guide.md" c
	# shellcheck disable=SC2086 # CC may hold arguments
	compile $CC -o program "$(grep -l xtc_bloom_open blocks/*)"
	[ "$(./program) $(./program)" = "new seen" ]
}

test_every_manual_page_prints_what_it_says() {
	for page in "$ROOT"/man/*.3; do
		split_manual "$page"
		run_blocks 1 1
	done
}

# Prints "RELEASE FUNCTION" for each export but the aliases of xtc's functions.
exported() {
	awk '/{$/ { release = sub(/^XTC_PROB_/, "") ? $1 : "1.0" }
		/^\txtc_/ && !/xtc_prob_(bloom|hll)_/ { sub(/;/, ""); print release, $1 }' "$ROOT/capi/exports.map"
}

test_synopses_declare_every_export_as_the_header_does() {
	{
		echo '#include <xtc_prob.h>'
		sed -n '/^\.Sh SYNOPSIS/,/^\.Sh/p' "$ROOT"/man/*.3 |
			sed -n 's/^\.Ft //p; /^\.Fn /{s/^\.Fn \([a-z_]*\) \(.*\)/\1(\2);/; s/" "/, /g; s/"//g; p;}'
	} >synopses.c
	# shellcheck disable=SC2086 # CC may hold arguments
	$CC -fsyntax-only -Werror -DXTC_PROB_INTERNAL -I"$ROOT/include" synopses.c
	sed -n 's/^\(xtc_[a-z_]*\)(.*/\1/p' synopses.c | sort >documented
	exported | cut -d' ' -f2 | sort | diff - documented
}

test_manual_gives_the_release_of_each_function() {
	sed -n '/^\.Sh HISTORY/,/^\.Sh/p' "$ROOT/man/xtc_prob.3" |
		awk '$1 == ".It" { release = $2 } $1 == ".Fn" { print release, $2 }' | sort >documented
	[ -s documented ]
	exported | grep -v '^1\.0 ' | sort | diff - documented
}

run_tests
