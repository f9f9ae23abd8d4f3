/* Saves into the current folder, a file system of 64 KiB, things that do not fit there. */
#include <errno.h>

#include <xtc_prob.h>

#include "exercise.h"

static void save_filters(void)
{
	xtc_bloom_t *small, *large, *loaded;
	REQUIRE(xtc_bloom_create(100, 0.01, &small) == XTC_OK);
	REQUIRE(xtc_bloom_create(1000000, 0.01, &large) == XTC_OK);
	xtc_bloom_add(small, "old", 3);
	REQUIRE(xtc_bloom_save(small, "filter") == XTC_OK);
	REQUIRE(xtc_bloom_save(large, "filter") == XTC_E_IO && errno == ENOSPC);
	REQUIRE(xtc_bloom_save(large, "new") == XTC_E_IO && errno == ENOSPC);
	REQUIRE(xtc_bloom_load("filter", &loaded) == XTC_OK);
	REQUIRE(xtc_bloom_maybe_contains(loaded, "old", 3));
	xtc_bloom_destroy(small);
	xtc_bloom_destroy(large);
	xtc_bloom_destroy(loaded);
}

static void save_sketches(void)
{
	xtc_hll_t *sketch, *loaded;
	REQUIRE(xtc_hll_create(18, &sketch) == XTC_OK);
	xtc_hll_add(sketch, "old", 3);
	REQUIRE(xtc_hll_save(sketch, "sketch") == XTC_OK);
	for (uint64_t id = 0; id < 1000000; id++)
		xtc_hll_add_hash(sketch, id);
	REQUIRE(xtc_hll_save(sketch, "sketch") == XTC_E_IO && errno == ENOSPC);
	REQUIRE(xtc_hll_load("sketch", &loaded) == XTC_OK);
	REQUIRE(xtc_hll_count(loaded) == 1);
	xtc_hll_destroy(sketch);
	xtc_hll_destroy(loaded);
}

int main(void)
{
	save_filters();
	save_sketches();
	return 0;
}
