#!/bin/sh
# The column calls on real Apache Arrow arrays. ARROW_PYTHON is an interpreter that has pyarrow.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

test_arrays_equal_single_calls() {
	"${ARROW_PYTHON:-python3}" "$hosts/arrow.py" "$LIB_DIR/libxtc_prob.so"
}

run_tests
