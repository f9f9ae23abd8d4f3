#!/bin/sh
# The column calls on real Apache Arrow arrays. ARROW_PYTHON is an interpreter that has pyarrow.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

test_arrays_equal_single_calls() {
	"${ARROW_PYTHON:-python3}" "$hosts/arrow.py" "$LIB_DIR/libxtc_prob.so"
}

# guide_block HEADING LANGUAGE: the first such block in that section of the guide.
guide_block() {
	sed -n "/^## $1/,\$p" "$ROOT/docs/guide.md" | sed -n "/^\`\`\`$2\$/,/^\`\`\`\$/p" | sed '1d; /^```$/,$d'
}

test_a_c_program_reads_what_the_guides_recipe_saves() {
	guide_block 'Call it from Python' python >recipe.py
	flake8 --max-line-length=100 recipe.py
	mypy --strict --ignore-missing-imports recipe.py
	export LD_LIBRARY_PATH="$LIB_DIR"
	[ "$("${ARROW_PYTHON:-python3}" recipe.py)" = 1 ]
	sed 's/"\.encode()/"/' recipe.py >with_a_str.py
	fails_with ArgumentError "${ARROW_PYTHON:-python3}" with_a_str.py
	guide_block 'Ship a blocklist' c >server.c
	# shellcheck disable=SC2086 # CC may hold arguments
	compile $CC -o server server.c
	[ "$(./server)" = refuse ]
	printf 'good.example\nbad.example\nworse.example\n' | "$LIB_DIR/xtc-prob" check blocked.bloom >found
	printf 'bad.example\nworse.example\n' | diff - found
}

run_tests
