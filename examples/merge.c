/* merge OUTPUT INPUT...: saves the union of saved sketches, and prints its count. */
#include <err.h>
#include <stdio.h>

#include <xtc_prob.h>

static void check(int rc, const char *path)
{
	if (rc != XTC_OK)
		errx(1, "%s: %s", path, xtc_strerror(rc));
}

int main(int argc, char **argv)
{
	if (argc < 3)
		errx(2, "usage: merge OUTPUT INPUT...");

	xtc_hll_t *all;
	check(xtc_hll_load(argv[2], &all), argv[2]);
	for (int i = 3; i < argc; i++) {
		xtc_hll_t *shard;
		check(xtc_hll_load(argv[i], &shard), argv[i]);
		check(xtc_hll_merge(all, shard), argv[i]);
		xtc_hll_destroy(shard);
	}
	check(xtc_hll_save(all, argv[1]), argv[1]);

	xtc_prob_estimate_t count;
	check(xtc_hll_estimate(all, XTC_HLL_BEST, &count), argv[1]);
	printf("%.0f distinct lines (95%%: %.0f to %.0f)\n", count.value, count.low, count.high);
	xtc_hll_destroy(all);
	return 0;
}
