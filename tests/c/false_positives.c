/* A filter errs at the rate that was asked for. */

#include "support/keys.h"

/* 1e-7 of 3e7 probes is 3 hits. Even at 1.4 times that, 16 has a chance of 1e-5. */
TEST(false_positives_of_tiny_strict_filters, HEAVY)
{
	const size_t capacities[] = {1, 2, 10, 100};

	EACH (n, capacities) {
		uint64_t hits = 0;
		for (uint64_t set = 0; set < 100; set++) {
			xtc_bloom_t *b = new_filter(*n, 1e-7);
			filter_add_range(b, set * *n, (set + 1) * *n);
			hits += filter_hits(b, ABSENT + set * 300000, ABSENT + (set + 1) * 300000);
			xtc_bloom_destroy(b);
		}
		note("%zu keys", *n);
		CHECK_RANGE(hits, 0, 15);
	}
}
