#!/bin/sh
# Compiles and runs the programs in the README and the manual.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

run_each_program() {
	for source in program*.c; do
		# shellcheck disable=SC2086 # CC may hold arguments
		compile $CC -o program "$source"
		./program <"$ROOT/LICENSE"
	done
}

test_readme_programs_run() {
	awk '/^```/ { file = $0 == "```c" ? "program" NR ".c" : ""; next }
		file { print >file }' "$ROOT/README.md"
	run_each_program
}

test_manual_programs_run() {
	sed -n '/^\.Sh EXAMPLES/,/^\.Sh/p' "$ROOT/man/xtc_prob.3" | sed 's/\\&//g; s/\\-/-/g; s/\\e/\\/g' |
		awk '/^\./ { file = "" }
			/^#include/ && !file { file = "program" NR ".c" }
			file { print >file }'
	run_each_program
}

run_tests
