/* Small sketches and filters, against the build of this library that BEFORE names. */
#include <stdio.h>

#include "bench.h"

enum {
	HANDLES = 256, /* in each round, so that the CPU cannot learn their branches */
	FEW_KEYS = 45,
	MANY_KEYS = 1000
};

/* A job records the nanoseconds of one call, for a precision or a number of keys. */
typedef void job(struct whole_calls calls, int size, struct times *times);

static void create_sketches(struct whole_calls calls, int precision, xtc_hll_t *sketches[HANDLES],
                            size_t n, uint64_t seed)
{
	const struct keys all = make_keys(8, HANDLES * n, seed);
	struct keys rest = all;

	for (int i = 0; i < HANDLES; i++) {
		require(calls.create(precision, &sketches[i]) == XTC_OK, "a sketch");
		calls.add_fixed(sketches[i], take(&rest, n).data, 8, n);
	}
	free_keys(all);
}

static void destroy_sketches(struct whole_calls calls, xtc_hll_t *sketches[HANDLES])
{
	for (int i = 0; i < HANDLES; i++)
		calls.destroy(sketches[i]);
}

#define TIME_EACH(times, statement)                                                                \
	TIME(                                                                                      \
	    *(times), HANDLES, for (int i = 0; i < HANDLES; i++) { statement; })

static void count_after_change(struct whole_calls calls, int precision, struct times *times)
{
	xtc_hll_t *sketches[HANDLES];

	create_sketches(calls, precision, sketches, MANY_KEYS, 1);
	TIME_EACH(times, require(calls.count(sketches[i]) > 0, "count"));
	destroy_sketches(calls, sketches);
}

static void merge_few(struct whole_calls calls, int precision, struct times *times)
{
	xtc_hll_t *targets[HANDLES], *sources[HANDLES];

	create_sketches(calls, precision, targets, FEW_KEYS, 1);
	create_sketches(calls, precision, sources, FEW_KEYS, 2);
	TIME_EACH(times, require(calls.merge(targets[i], sources[i]) == XTC_OK, "merge"));
	destroy_sketches(calls, targets);
	destroy_sketches(calls, sources);
}

static void create_and_destroy_sketch(struct whole_calls calls, int precision, struct times *times)
{
	xtc_hll_t *sketch;

	TIME_EACH(times, require(calls.create(precision, &sketch) == XTC_OK, "a sketch");
	          calls.destroy(sketch));
}

static void create_and_destroy_filter(struct whole_calls calls, int n, struct times *times)
{
	xtc_bloom_t *filter;

	TIME_EACH(times, require(calls.create_filter(n, RATE, &filter) == XTC_OK, "a filter");
	          calls.destroy_filter(filter));
}

static void compare(const char *name, job *run, const char *format, int size)
{
	struct times ours = {0}, before = {0};
	char label[32];

	EACH_ROUND {
		run(ours_whole_calls(), size, &ours);
		run(before_whole_calls(), size, &before);
	}
	snprintf(label, sizeof(label), format, size);
	print_ratio(name, label, median(&ours), "BEFORE", median(&before));
}

void bench_before_small(void)
{
	static const int precisions[] = {4, 5, 6, 8};
	const char *sketch = "HLL, precision %d";

	if (!load_before())
		return;
	print_heading("Small sketches and filters, against the build named by BEFORE", "ns");
	for (size_t i = 0; i < COUNT(precisions); i++) {
		compare("count after a change", count_after_change, sketch, precisions[i]);
		compare("merge, 45 keys each", merge_few, sketch, precisions[i]);
		compare("create and destroy", create_and_destroy_sketch, sketch, precisions[i]);
	}
	compare("create and destroy", create_and_destroy_filter, "classic, for %d keys", 10);
	compare("create and destroy", create_and_destroy_filter, "classic, for %d keys", 50);
}
