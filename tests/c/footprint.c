/* What the library takes from its host process. */
#include <signal.h>
#include <sys/resource.h>

#include "support/keys.h"
#include "support/process.h"

enum {
	MIB = 1 << 20
};

TEST(footprint_has_no_thread, DIRECT | NATIVE)
{
	use_the_library();
	CHECK_EQ(process_status("Threads:"), 1);
}

TEST(footprint_has_no_signal_handler, DIRECT | NATIVE)
{
	stack_t alternate;

	use_the_library();
	for (int number = 1; number < NSIG; number++) {
		struct sigaction action;
		note("signal %d", number);
		/* libc refuses to speak of the few that it keeps for itself. */
		if (sigaction(number, NULL, &action) == 0)
			CHECK(action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN);
	}
	CHECK_OK(sigaltstack(NULL, &alternate));
	CHECK(alternate.ss_flags & SS_DISABLE);
}

TEST(footprint_is_under_16_mb_of_address_space, DIRECT | NATIVE)
{
	use_the_library();
	CHECK_RANGE(address_space(), 1, 16e6);
}

TEST(footprint_of_a_mapped_filter_is_returned, DIRECT | NATIVE)
{
	use_the_library();
	uint64_t before = address_space();
	xtc_bloom_t *b = new_filter(100000000, 0.01);

	/* 9.585 bits per key, and not the next power of two. */
	CHECK_RANGE(address_space() - before, 119.8e6, 119.9e6 + 2 * MIB);
	xtc_bloom_destroy(b);
	CHECK_EQ(address_space(), before);
}

TEST(footprint_limit_fails_a_big_filter_but_not_a_small_one, DIRECT | NATIVE)
{
	const size_t from_libc = 5000000, mapped = 1000000000;
	xtc_bloom_t *b = UNTOUCHED;

	set_limit(RLIMIT_AS, address_space() + 2 * MIB);
	CHECK_EQ(xtc_bloom_init(&b, from_libc, 0.01), XTC_E_NOMEM);
	CHECK_EQ(xtc_bloom_init(&b, mapped, 0.01), XTC_E_NOMEM);
	CHECK(b == UNTOUCHED);
	use_the_library();
}
