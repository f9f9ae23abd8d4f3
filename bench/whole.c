/* Operations on a whole sketch: count, merge and union. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <xtc_prob.h>

#include "bench.h"
#include "textbook.h"

/* Records the microseconds that the statement takes on average. */
#define TIME_REPEATED(times, statement)                                                            \
	TIME(                                                                                      \
	    times, REPEATS * 1e3, for (int repeat = 0; repeat < REPEATS; repeat++) {               \
		    statement;                                                                     \
		    __asm__ volatile("" ::: "memory");                                             \
	    })

enum {
	REPEATS = 20
};

static void *filled(const struct contender *c, uint64_t seed)
{
	struct keys keys = make_keys(8, 1000000, seed);
	void *sketch = c->create(keys.n, c->options);

	c->add(sketch, keys);
	free_keys(keys);
	return sketch;
}

uint64_t count_afresh(struct whole_calls calls, xtc_hll_t *sketch)
{
	calls.add_fixed(sketch, "same key", 8, 1);
	return calls.count(sketch);
}

static void time_unchanged_count(xtc_hll_t *sketch)
{
	struct keys keys = make_keys(8, 10000, 3);
	struct times add = {0}, count = {0};
	uint64_t total = 0;

	EACH_ROUND {
		TIME(add, keys.n, ours_hll.add(sketch, keys));
		TIME(count, keys.n,
		     for (size_t i = 0; i < keys.n; i++) total += xtc_hll_count(sketch));
	}
	require(total > 0, "count");
	print_heading("A count when no register has changed", "ns");
	print_ratio("count", "HLL", median(&count), "single add", median(&add));
	free_keys(keys);
}

void bench_whole_sketches(void)
{
	void *a = filled(&ours_hll, 1), *b = filled(&ours_hll, 2), *peer = filled(&textbook_hll, 1);
	void *f = filled(&ours_single, 1), *g = filled(&ours_single, 2);
	size_t filter_size = xtc_bloom_export_size(f) / 64 * 64;
	char *from = aligned_alloc(64, filter_size), *to = aligned_alloc(64, filter_size);
	struct times count = {0}, loop = {0}, merge = {0}, small_copy = {0}, unite = {0},
	             large_copy = {0};
	volatile size_t sketch_size = 1 << PRECISION; /* so that libc's memcpy is the one called */

	require(from && to, "memory to copy");
	memset(from, 1, filter_size);
	EACH_ROUND {
		TIME_REPEATED(count, require(count_afresh(ours_whole_calls(), b) > 0, "count"));
		TIME_REPEATED(loop, require(textbook_count(peer) > 0, "count"));
		TIME_REPEATED(merge, require(xtc_hll_merge(a, b) == XTC_OK, "merge"));
		TIME_REPEATED(small_copy, memcpy(to, from, sketch_size));
		TIME_REPEATED(unite, require(xtc_bloom_merge(f, g) == XTC_OK, "union"));
		TIME_REPEATED(large_copy, memcpy(to, from, filter_size));
	}
	require(to[0] == from[0], "memcpy");
	print_heading("Whole sketches", "us");
	print_ratio("count", "HLL", median(&count), "C baseline", median(&loop));
	print_ratio("merge", "HLL", median(&merge), "memcpy", median(&small_copy));
	print_ratio("union", "classic", median(&unite), "memcpy", median(&large_copy));
	time_unchanged_count(b);
	free(from);
	free(to);
	free(peer);
	xtc_hll_destroy(a);
	xtc_hll_destroy(b);
	xtc_bloom_destroy(f);
	xtc_bloom_destroy(g);
}

struct whole_times {
	struct times count, merge, unite;
};

static void time_build(struct whole_times *times, struct whole_calls calls,
                       const struct contender *sketch, const struct contender *filter)
{
	void *a = filled(sketch, 1), *b = filled(sketch, 2), *f = filled(filter, 1),
	     *g = filled(filter, 2);

	TIME_REPEATED(times->count, require(count_afresh(calls, b) > 0, "count"));
	TIME_REPEATED(times->merge, require(calls.merge(a, b) == XTC_OK, "merge"));
	TIME_REPEATED(times->unite, require(calls.unite(f, g) == XTC_OK, "union"));
	sketch->destroy(a);
	sketch->destroy(b);
	filter->destroy(f);
	filter->destroy(g);
}

/*
 * Microseconds for each line. A full count of every line would take half a minute, so this adds
 * them all, and counts and times one stretch in 64.
 */
static double count_after_each_add(struct whole_calls calls, const struct contender *c,
                                   struct keys lines, uint64_t *sum_of_counts)
{
	const size_t stretch = 100, period = 64 * stretch;
	xtc_hll_t *sketch = c->create(lines.n, c->options);
	double time = 0, timed = 0;

	*sum_of_counts = 0;
	for (size_t i = 0; i + period <= lines.n;) {
		const size_t first = i + (period - stretch) / 2, end = i + period;

		for (; i < first; i++)
			calls.add(sketch, lines.spans[i].data, lines.spans[i].len);
		calls.count(sketch);
		const double start = now_ns();
		for (; i < first + stretch; i++, timed++) {
			calls.add(sketch, lines.spans[i].data, lines.spans[i].len);
			*sum_of_counts += calls.count(sketch);
		}
		time += now_ns() - start;
		for (; i < end; i++)
			calls.add(sketch, lines.spans[i].data, lines.spans[i].len);
	}
	c->destroy(sketch);
	return time / timed / 1e3;
}

static void time_running_count(void)
{
	struct keys lines = read_lines(GO_TEXT, 0);
	struct times now = {0}, before = {0};
	uint64_t ours = 0, theirs = 0;

	EACH_ROUND {
		record(&now, count_after_each_add(ours_whole_calls(), &ours_hll, lines, &ours));
		record(&before,
		       count_after_each_add(before_whole_calls(), &before_hll, lines, &theirs));
	}
	/* An estimator may move by a hundredth of its standard error. */
	require(fabs((double)ours / theirs - 1) < 1e-4, "the same counts as BEFORE");
	print_ratio("add and count, text", "HLL", median(&now), "BEFORE", median(&before));
	free_keys(lines);
}

void bench_before_whole(void)
{
	struct whole_times now = {0}, before = {0};

	if (!load_before())
		return;
	EACH_ROUND {
		time_build(&now, ours_whole_calls(), &ours_hll_fixed, &ours_fixed);
		time_build(&before, before_whole_calls(), &before_hll_fixed, &before_fixed);
	}
	print_heading("Whole sketches, against the build named by BEFORE", "us");
	print_ratio("count", "HLL", median(&now.count), "BEFORE", median(&before.count));
	print_ratio("merge", "HLL", median(&now.merge), "BEFORE", median(&before.merge));
	print_ratio("union", "classic", median(&now.unite), "BEFORE", median(&before.unite));
	time_running_count();
}
