/* The ordinary host: it uses the library on the main thread, and on others that share handles. */
#include <pthread.h>

#include <xtc_prob.h>

#include "exercise.h"

enum {
	THREADS = 3,
	KEYS = 2000
};

static xtc_bloom_t *filter;
static xtc_hll_t *sketch;

static void *work(void *unused)
{
	for (int key = 0; key < KEYS; key++) {
		xtc_bloom_add(filter, &key, sizeof key);
		xtc_hll_add(sketch, &key, sizeof key);
		REQUIRE(xtc_bloom_maybe_contains(filter, &key, sizeof key));
	}
	exercise();
	return unused;
}

int main(void)
{
	xtc_bloom_opts_t filter_opts = XTC_BLOOM_OPTS_INIT;
	xtc_hll_opts_t sketch_opts = XTC_HLL_OPTS_INIT;
	filter_opts.n_expected = KEYS;
	filter_opts.flags = sketch_opts.flags = XTC_PROB_CONCURRENT;
	REQUIRE(xtc_bloom_create_ex(&filter_opts, &filter) == XTC_OK);
	REQUIRE(xtc_hll_create_ex(&sketch_opts, &sketch) == XTC_OK);

	pthread_t others[THREADS - 1];
	for (int i = 0; i < THREADS - 1; i++)
		REQUIRE(pthread_create(&others[i], NULL, work, NULL) == 0);
	work(NULL);
	for (int i = 0; i < THREADS - 1; i++)
		REQUIRE(pthread_join(others[i], NULL) == 0);

	xtc_hll_info_t info = XTC_HLL_INFO_INIT;
	REQUIRE(xtc_hll_info(sketch, &info) == XTC_OK && info.additions == THREADS * KEYS);
	xtc_bloom_destroy(filter);
	xtc_hll_destroy(sketch);
	return 0;
}
