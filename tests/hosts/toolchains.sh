#!/bin/sh
# The gate depends on Go's internals, so it is built and tested with other releases of Go.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

# suite_with VERSION: Go downloads that release as a module.
suite_with() {
	export GOTOOLCHAIN="go$1"
	# The suite's objects are the same for every Go. make compiles those that are missing or old.
	if [ ! -e "$scratch/suite" ] && [ -e "$LIB_DIR/tests" ]; then
		mkdir "$scratch/suite"
		(cd "$LIB_DIR/tests" && cp -p --parents command ./*.o ./*/*.o "$scratch/suite")
	fi
	build_library -j2 all check-c QUICK=1 SUITE_BUILD="$scratch/suite"
	"$GO" version build/libxtc_prob.so | grep -F "$GOTOOLCHAIN"
	printf 'a\nb\na\n' | build/xtc-prob count | grep -x 2
}

test_oldest_go() {
	suite_with "$(sed -n 's/^go //p' "$ROOT/go.mod")"
}

test_newest_go() {
	suite_with "$("$GO" list -m -f '{{.Version}}' go@latest)"
}

run_tests
