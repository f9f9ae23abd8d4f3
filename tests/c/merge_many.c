/* Merging many sketches at once, with and without threads. */
#include <sys/resource.h>

#include "support/process.h"
#include "support/subject.h"

enum {
	SOURCES = 150
};

static const unsigned thread_counts[] = {0, 1, 2, 3, 8, 1000, UINT32_MAX};
static const xtc_hll_t *sources[SOURCES];

/* Source i holds `each` keys from i * each on. With mixed, their flags take turns. */
static void make_sources(struct variant v, uint64_t each, bool mixed)
{
	const uint32_t flags[] = {0, XTC_HLL_SPARSE, XTC_PROB_CONCURRENT};

	for (uint64_t i = 0; i < SOURCES; i++) {
		if (mixed)
			v.flags = flags[i % LENGTH(flags)];
		sources[i] = holding(v, i * each, (i + 1) * each).sketch;
	}
}

static void free_sources(void)
{
	EACH (source, sources)
		xtc_hll_destroy((xtc_hll_t *)*source);
}

static void check_like_single_merges(struct variant v, size_t n)
{
	struct subject singly = holding(v, ABSENT, ABSENT + 5);

	for (size_t i = 0; i < n; i++)
		CHECK_OK(xtc_hll_merge(singly.sketch, sources[i]));
	EACH (threads, thread_counts) {
		struct subject at_once = holding(v, ABSENT, ABSENT + 5);
		note("precision %d, %zu sources, %u threads", v.precision, n, *threads);
		CHECK_OK(xtc_hll_merge_many(at_once.sketch, sources, n, *threads));
		CHECK(same(at_once, singly));
		destroy(at_once);
	}
	destroy(singly);
}

static void check_precision(int precision)
{
	const uint64_t keys_each[] = {1, 5, 400};
	const size_t counts[] = {0, 1, 2, 19, 95, 96, SOURCES};

	EACH_VARIANT (v, SKETCH | ONE_HASH) {
		v.precision = precision;
		EACH (each, keys_each) {
			for (int mixed = 0; mixed < 2; mixed++) {
				make_sources(v, *each, mixed);
				EACH (n, counts)
					check_like_single_merges(v, *n);
				free_sources();
			}
		}
	}
}

TEST(merge_many_equals_single_merges, ANYWHERE)
{
	check_precision(4);
	check_precision(12);
}

TEST(merge_many_equals_single_merges_of_large_sketches, HEAVY)
{
	check_precision(16);
}

TEST(merge_many_merges_all_or_none, ANYWHERE)
{
	EACH_VARIANT (v, SKETCH | ONE_HASH) {
		struct variant other = v;
		other.seed++;
		struct subject dst = holding(v, 0, 5), stranger = empty(other);
		const xtc_hll_t *const bad[] = {NULL, stranger.sketch};

		make_sources(v, 200, true);
		const xtc_hll_t *last = sources[SOURCES - 1];
		EACH (source, bad) {
			sources[SOURCES - 1] = *source;
			EACH (threads, thread_counts)
				CHECK_EQ(xtc_hll_merge_many(dst.sketch, sources, SOURCES, *threads),
				         XTC_E_INVAL);
		}
		sources[SOURCES - 1] = last;
		CHECK_OK(xtc_hll_merge_many(dst.sketch, NULL, 0, 4));
		CHECK(holds(dst, v, 0, 5));
		free_sources();
		destroy(dst);
		destroy(stranger);
	}
}

TEST(merge_many_does_without_threads_that_cannot_start, DIRECT | NATIVE)
{
	struct variant v = usual(SKETCH, 0);

	v.precision = 16;
	make_sources(v, 400, false);
	struct subject dst = empty(v);
	/* No room for a thread's stack. */
	uint64_t limit = set_limit(RLIMIT_AS, address_space());
	CHECK_OK(xtc_hll_merge_many(dst.sketch, sources, SOURCES, 4));
	set_limit(RLIMIT_AS, limit);
	CHECK(holds(dst, v, 0, SOURCES * 400));
	destroy(dst);
	free_sources();
}
