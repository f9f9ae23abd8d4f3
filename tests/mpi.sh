#!/bin/sh
# The MPI example, under MPICH or Open MPI. Its ranks talk through shared memory and the loopback alone.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

export UCX_TLS=self,sm OMPI_MCA_oob_tcp_if_include=lo PRTE_MCA_if_include=lo
program=$LIB_DIR/examples/mpi
case $($MPIEXEC --version) in
*HYDRA*) launcher="$MPIEXEC -launcher fork -iface lo -hosts 127.0.0.1" ;;
*) launcher="$MPIEXEC --allow-run-as-root --mca pml ob1 --mca btl self,vader" ;;
esac

launch() {
	$launcher "$@"
}

# reduce RANKS TEXT: fails unless the ranks make the files that one process does.
reduce() {
	# shellcheck disable=SC2086 # launcher holds arguments
	"$ROOT/examples/mpi.sh" "$program" "$2" 50000 "$1" $launcher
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
	printf 'a long first line\r\n\nx\nfig\r\nfig' >odd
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
}

# Rank 1 alone gets a bad path. A launcher that has to kill rank 0 may lose the message, so each rank
# runs under a shell that records its own exit.
test_one_failing_rank_makes_every_rank_exit() {
	seq 100 >text
	cat >rank <<-EOF
		"$program" "\$1" 100 --sketch sketch --filter filter
		echo "\$1 \$?" >>exits
	EOF
	launch -n 1 sh rank text : -n 1 sh rank missing 2>messages
	grep 'missing: No such file' messages
	printf 'missing 1\ntext 1\n' >expected
	sort exits | cmp - expected
	[ ! -e sketch ]
}

test_a_failed_save_is_reported() {
	seq 100 >text
	fails_with 'nowhere/filter: .*does not exist' \
		launch -n 2 "$program" text 100 --sketch sketch --filter nowhere/filter
}

run_tests
