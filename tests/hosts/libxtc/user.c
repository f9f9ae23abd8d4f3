/* A program written for xtc: it uses the runtime and all thirteen functions. */
#include <xtc.h>
#include <xtc_prob.h>

#include "../exercise.h"

int main(void)
{
	xtc_loop_t loop = {0};
	xtc_loop_start(&loop);
	REQUIRE(loop.running);

	xtc_bloom_t *filter, *other_filter;
	xtc_hll_t *sketch, *other_sketch;
	int rc = xtc_bloom_init(&filter, 100, 0.01);
	puts(xtc_strerror(rc));
	if (rc != XTC_OK)
		return 1;
	REQUIRE(xtc_bloom_create(100, 0.01, &other_filter) == XTC_OK);
	REQUIRE(xtc_hll_init(&sketch, 10) == XTC_OK);
	REQUIRE(xtc_hll_create(10, &other_sketch) == XTC_OK);
	xtc_bloom_add(filter, "key", 3);
	REQUIRE(xtc_bloom_maybe_contains(filter, "key", 3) == 1);
	xtc_hll_add(other_sketch, "key", 3);
	REQUIRE(xtc_hll_merge(sketch, other_sketch) == XTC_OK);
	REQUIRE(xtc_hll_count(sketch) == 1);
	xtc_bloom_fini(filter);
	xtc_bloom_destroy(other_filter);
	xtc_hll_fini(sketch);
	xtc_hll_destroy(other_sketch);
	return 0;
}
