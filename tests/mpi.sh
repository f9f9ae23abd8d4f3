#!/bin/sh
# The MPI example, under MPICH. Its ranks talk through shared memory and the loopback alone.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

export UCX_TLS=self,sm

# reduce RANKS TEXT: fails unless the ranks make the files that one process does.
reduce() {
	# shellcheck disable=SC2086 # MPIEXEC may hold arguments
	"$ROOT/examples/mpi.sh" "$LIB_DIR/xtc-prob" "$2" 50000 \
		$MPIEXEC -launcher fork -iface lo -hosts 127.0.0.1 -n "$1" "$LIB_DIR/examples/mpi"
}

test_any_number_of_ranks_gives_the_same_files() {
	{ seq 40000 && seq 10000; } >text
	for ranks in 1 3 4; do
		reduce $ranks text >report
		between 39040 40960 "$(awk 'NR == 1 { print $1 }' report)"
	done
}

test_sparse_parts_make_a_dense_whole() {
	seq 6000 >text
	reduce 3 text
}

test_parts_may_end_anywhere_in_a_line() {
	printf 'ab\ncd\nef\ngh\n' >even
	reduce 4 even | grep '^4 distinct'
	printf '\357\273\277a long first line\r\n\nx\0y\n\357\273\277fig\r\nfig' >odd
	reduce 5 odd | grep '^4 distinct'
}

test_ranks_may_have_nothing_to_read() {
	: >empty
	reduce 2 empty | grep '^0 distinct'
	echo a >short
	reduce 4 short | grep '^1 distinct'
}

test_bad_input_stops_every_rank() {
	fails_with 'missing: No such file' reduce 2 missing
	printf '\377\376a\0\n\0b\0\n\0' >wide
	fails_with UTF-16 reduce 2 wide
}

run_tests
