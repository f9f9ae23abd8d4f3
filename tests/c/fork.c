/* A child of fork can use the library without exec. */
#include <stdatomic.h>

#include "support/keys.h"
#include "support/process.h"

TEST(fork_at_the_top_of_main, DIRECT)
{
	CHECK_EQ(wait_for(start_child(use_the_library)), 0);
	use_the_library();
}

static xtc_hll_t *inherited;

static void add_to_inherited(void)
{
	sketch_add_range(inherited, 0, 90);
	CHECK_EQ(xtc_hll_count(inherited), 90);
}

TEST(fork_gives_the_child_its_own_copy_of_a_handle, DIRECT)
{
	inherited = new_sketch(14);
	sketch_add_range(inherited, 0, 40);
	CHECK_EQ(wait_for(start_child(add_to_inherited)), 0);
	CHECK_EQ(xtc_hll_count(inherited), 40);
	xtc_hll_destroy(inherited);
}

static void fork_or_call_in(unsigned thread)
{
	static atomic_bool forks_done;

	if (thread > 0) {
		while (!forks_done)
			use_the_library();
		return;
	}
	/* In bursts, or each child would wait its turn behind the two busy threads. */
	for (int burst = 0; burst < 20; burst++) {
		pid_t children[50];
		EACH (child, children)
			*child = start_child(use_the_library);
		EACH (child, children)
			CHECK_EQ(wait_for(*child), 0);
	}
	forks_done = true;
}

TEST(fork_1000_times_while_two_threads_call_in, DIRECT | UNINSTRUMENTED | HEAVY)
{
	run_threads(3, fork_or_call_in);
}
