/* Operations on a whole sketch: count, merge and union. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <xtc_prob.h>

#include "bench.h"
#include "textbook.h"

/* Keeps in best the least time, in microseconds, that the statement has taken on average. */
#define TIME(best, statement)                                                                      \
	do {                                                                                       \
		enum {                                                                             \
			REPEATS = 50                                                               \
		};                                                                                 \
		double start = now_ns();                                                           \
		for (int repeat = 0; repeat < REPEATS; repeat++) {                                 \
			statement;                                                                 \
			__asm__ volatile("" ::: "memory");                                         \
		}                                                                                  \
		best = fmin(best, (now_ns() - start) / REPEATS / 1e3);                             \
	} while (0)

static void *filled(const struct contender *c, uint64_t seed)
{
	struct keys keys = make_keys(8, 1000000, seed);
	void *sketch = c->create(keys.n);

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
	double add = INFINITY, count = INFINITY;
	uint64_t total = 0;

	for (int round = 0; round < 5; round++) {
		TIME(add, ours_hll.add(sketch, keys));
		TIME(count, for (size_t i = 0; i < keys.n; i++) total += xtc_hll_count(sketch));
	}
	require(total > 0, "count");
	print_heading("A count when no register has changed", "ns");
	print_ratio("count", "HLL", count * 1e3 / keys.n, "single add", add * 1e3 / keys.n);
	free_keys(keys);
}

void bench_whole_sketches(void)
{
	void *a = filled(&ours_hll, 1), *b = filled(&ours_hll, 2), *peer = filled(&textbook_hll, 1);
	void *f = filled(&ours_single, 1), *g = filled(&ours_single, 2);
	size_t filter_size = xtc_bloom_export_size(f) / 64 * 64;
	char *from = aligned_alloc(64, filter_size), *to = aligned_alloc(64, filter_size);
	double count = INFINITY, loop = INFINITY, merge = INFINITY, small_copy = INFINITY;
	double unite = INFINITY, large_copy = INFINITY;
	volatile size_t sketch_size = 1 << PRECISION; /* so that libc's memcpy is the one called */

	require(from && to, "memory to copy");
	memset(from, 1, filter_size);
	for (int round = 0; round < 30; round++) {
		TIME(count, require(count_afresh(ours_whole_calls(), b) > 0, "count"));
		TIME(loop, require(textbook_count(peer) > 0, "count"));
		TIME(merge, require(xtc_hll_merge(a, b) == XTC_OK, "merge"));
		TIME(small_copy, memcpy(to, from, sketch_size));
		TIME(unite, require(xtc_bloom_merge(f, g) == XTC_OK, "union"));
		TIME(large_copy, memcpy(to, from, filter_size));
	}
	require(to[0] == from[0], "memcpy");
	print_heading("Whole sketches", "us");
	print_ratio("count", "HLL", count, "C baseline", loop);
	print_ratio("merge", "HLL", merge, "memcpy", small_copy);
	print_ratio("union", "classic", unite, "memcpy", large_copy);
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
	double count, merge, unite;
};

static void time_build(struct whole_times *best, struct whole_calls calls,
                       const struct contender *sketch, const struct contender *filter)
{
	void *a = filled(sketch, 1), *b = filled(sketch, 2), *f = filled(filter, 1),
	     *g = filled(filter, 2);

	for (int round = 0; round < 6; round++) {
		TIME(best->count, require(count_afresh(calls, b) > 0, "count"));
		TIME(best->merge, require(calls.merge(a, b) == XTC_OK, "merge"));
		TIME(best->unite, require(calls.unite(f, g) == XTC_OK, "union"));
	}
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
	xtc_hll_t *sketch = c->create(lines.n);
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
	double now = INFINITY, before = INFINITY;
	uint64_t ours, theirs;

	for (int turn = 0; turn < 3; turn++) {
		now = fmin(now, count_after_each_add(ours_whole_calls(), &ours_hll, lines, &ours));
		before = fmin(before, count_after_each_add(before_whole_calls(), &before_hll, lines,
		                                           &theirs));
	}
	require(ours == theirs, "the same counts as BEFORE");
	print_ratio("add and count, text", "HLL", now, "BEFORE", before);
	free_keys(lines);
}

void bench_whole_before(void)
{
	struct whole_times now = {INFINITY, INFINITY, INFINITY}, before = now;

	for (int turn = 0; turn < 5; turn++) {
		time_build(&now, ours_whole_calls(), &ours_hll_batch, &ours_batch);
		time_build(&before, before_whole_calls(), &before_hll_batch, &before_batch);
	}
	print_heading("Whole sketches, against BEFORE", "us");
	print_ratio("count", "HLL", now.count, "BEFORE", before.count);
	print_ratio("merge", "HLL", now.merge, "BEFORE", before.merge);
	print_ratio("union", "classic", now.unite, "BEFORE", before.unite);
	time_running_count();
}
