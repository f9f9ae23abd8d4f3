/* Saves and opens files in the current folder, a file system of 64 KiB. */
#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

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

static int open_filter(size_t n_expected, xtc_bloom_t **out)
{
	xtc_bloom_opts_t opts = XTC_BLOOM_OPTS_INIT;
	opts.n_expected = n_expected;
	return xtc_bloom_open("shared", &opts, out);
}

static void open_what_does_not_fit(void)
{
	xtc_hll_opts_t opts = XTC_HLL_OPTS_INIT;
	xtc_hll_t *sketch;
	xtc_bloom_t *filter;
	opts.precision = 18;
	REQUIRE(xtc_hll_open("shared", &opts, &sketch) == XTC_E_IO && errno == ENOSPC);
	REQUIRE(open_filter(1000000, &filter) == XTC_E_IO && errno == ENOSPC);
	REQUIRE(access("shared", F_OK) != 0);
}

enum {
	FITS_ONCE = 40000 /* keys, in 48 kB */
};

static void race_for_the_only_room(void)
{
	xtc_bloom_t *filter;
	for (int i = 0; i < 8; i++)
		if (fork() == 0)
			_exit(open_filter(FITS_ONCE, &filter) == XTC_OK ? 0 : 1);
	for (int i = 0, status; i < 8; i++)
		REQUIRE(wait(&status) > 0 && status == 0);
	REQUIRE(unlink("shared") == 0);
}

/* Without reserved space, an add would raise SIGBUS. */
static void add_while_the_disk_is_full(void)
{
	static const char page[4096];
	xtc_bloom_t *filter;
	REQUIRE(open_filter(FITS_ONCE, &filter) == XTC_OK);
	const int filler = creat("filler", 0600);
	while (write(filler, page, sizeof page) > 0)
		continue;
	REQUIRE(errno == ENOSPC);
	for (uint64_t id = 0; id < FITS_ONCE; id++)
		xtc_bloom_add_hash(filter, id);
	xtc_bloom_destroy(filter);
	REQUIRE(close(filler) == 0 && unlink("filler") == 0 && unlink("shared") == 0);
}

int main(void)
{
	open_what_does_not_fit();
	for (int round = 0; round < 50; round++)
		race_for_the_only_room();
	add_while_the_disk_is_full();
	save_filters();
	save_sketches();
	return 0;
}
