# shellcheck shell=sh
# For test scripts, which make starts with SCRIPT_ENV. A script defines functions named test_*, and
# ends with run_tests, whose results tally.sh can count. ONLY=pattern picks tests by name.

set -u
# A make that a test starts is a user's, not a part of the one that started the test.
unset MAKEFLAGS MAKELEVEL MFLAGS BUILD RUNTIME
hosts=$ROOT/tests/hosts

# compile COMPILER ARGUMENT...: a program that uses the library in $LIB_DIR.
compile() {
	# shellcheck disable=SC2086 # WARNINGS is a list
	"$@" -O2 $WARNINGS -I"$ROOT/include" -L"$LIB_DIR" -Wl,-rpath,"$LIB_DIR" -lxtc_prob -lm -pthread
}

# compile_host COMPILER ARGUMENT...: ./host, which calls every function from several threads.
compile_host() {
	compile "$@" -o host "$hosts/threads.c" "$hosts/exercise.c"
}

# build_library VARIABLE=VALUE...: another build of the library, which the test then uses.
build_library() {
	LIB_DIR=$PWD/build
	make -C "$ROOT" BUILD="$LIB_DIR" "$@"
}

# fails_with PATTERN COMMAND...: the command must fail, and say why.
fails_with() {
	pattern=$1
	shift
	if "$@" >failure.log 2>&1; then
		echo "succeeded: $*"
		return 1
	fi
	cat failure.log
	grep -q -e "$pattern" failure.log
}

# checked COMMAND...: its failure fails the test, even where the shell ignores it, as in a pipeline.
checked() (
	{ set +x; } 2>/dev/null # The trace would mix with its messages.
	"$@" && exit
	status=$?
	echo "failed with status $status: $*" >>"$failures"
	exit $status
)

# between LOW HIGH NUMBER
between() {
	[ "$3" -ge "$1" ] && [ "$3" -le "$2" ]
}

# The first command of a test that is left to `make check-full`.
long() {
	[ -n "${LONG:-}" ] || skip 'left to make check-full'
}

# skip REASON: ends the test.
skip() {
	echo "$1" >"$scratch/$name.skipped"
	exit
}

# Runs each test in an empty folder, stops it at its first failed command, and shows its trace then.
run_tests() {
	scratch=$(mktemp -d) || exit
	trap 'rm -rf "$scratch"' EXIT
	failed=0
	group=$(basename "$0" .sh)
	names=$(sed -n 's/^test_\([a-z0-9_]*\)() {$/\1/p' "$0" | grep -e "${ONLY:-.}")
	for name in $names; do
		mkdir "$scratch/$name"
		# Not in the condition of the if, where the shell would ignore -e.
		(
			unset ONLY # A test may run other scripts.
			set -ex
			cd "$scratch/$name"
			failures=$PWD.failed
			"test_$name"
			if [ -e "$failures" ]; then cat "$failures" && false; fi
		) >"$scratch/log" 2>&1 </dev/null
		status=$?
		if [ -e "$scratch/$name.skipped" ]; then
			echo "--- SKIP: $group/$name ($(cat "$scratch/$name.skipped"))"
		elif [ $status -eq 0 ]; then
			echo "--- PASS: $group/$name"
		else
			failed=1
			echo "--- FAIL: $group/$name"
			grep -v '^--- SKIP' "$scratch/log" | tail -n 60 | sed 's/^/    /'
		fi
	done
	[ -n "$names" ] && [ $failed -eq 0 ]
}
