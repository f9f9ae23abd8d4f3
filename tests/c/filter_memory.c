/* A filter takes little memory: a small one of the heap, and a large one of the machine. */
#include <malloc.h>
#include <math.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support/heap.h"
#include "support/process.h"
#include "support/subject.h"

#ifdef __GLIBC__
TEST(filter_for_up_to_50_keys_takes_176_bytes_of_the_heap, UNINSTRUMENTED)
{
	const size_t chunk_header = sizeof(size_t);
	size_t least = SIZE_MAX;
	xtc_bloom_t *filters[100];

	/* Now and then, glibc hands out a free chunk that is too small to split. */
	EACH (b, filters) {
		*b = new_filter(50, 0.01);
		if (malloc_usable_size(*b) < least)
			least = malloc_usable_size(*b);
	}
	CHECK_RANGE(least + chunk_header, 64, 176);
	heap_watch();
	for (size_t keys = 1; keys <= 50; keys++) {
		xtc_bloom_t *b = new_filter(keys, 0.01);

		CHECK(heap.blocks == 1 && heap.bytes <= least);
		xtc_bloom_destroy(b);
	}
	EACH (b, filters)
		xtc_bloom_destroy(*b);
}
#endif

enum {
	PAGE = 4096,
	HUGE_PAGE = 2 << 20,
	LARGE = 10000000, /* keys, which take 12 MB */
	FEW = 100
};

static const uint32_t layouts[] = {0,
                                   XTC_BLOOM_BLOCKED,
                                   XTC_PROB_CONCURRENT,
                                   XTC_PROB_CONCURRENT | XTC_BLOOM_BLOCKED,
                                   XTC_BLOOM_GROW,
                                   XTC_BLOOM_GROW | XTC_BLOOM_BLOCKED,
                                   XTC_BLOOM_FINGERPRINTS};

static void skip_with_other_pages(void)
{
	if (sysconf(_SC_PAGESIZE) != PAGE)
		skip("the pages have another size");
}

static struct subject large(uint32_t flags)
{
	struct variant v = usual(FILTER, flags);

	skip_with_other_pages();
	note_variant("flags %u", flags);
	v.capacity = flags == XTC_BLOOM_FINGERPRINTS ? LARGE / 10 : LARGE;
	return empty(v);
}

/* Unlike /proc/self/status, this is exact. */
static double bytes_of(const char *field)
{
	return 1024.0 * number_in("/proc/self/smaps_rollup", field);
}

static double resident(void)
{
	return bytes_of("Anonymous:");
}

/* Since `before`, the filter must have taken little more than the pages of its keys. */
static void check_taken(struct subject s, uint64_t keys, double before)
{
	const double taken = resident() - before, stack_and_handle = 128 << 10;
	const xtc_bloom_info_t info = filter_info(s.filter);
	const double stores = (double)keys * (info.flags & XTC_BLOOM_BLOCKED ? 1 : info.probes);
	const double touched = info.bytes * -expm1(-stores * PAGE / info.bytes);

	/* Fingerprints keep their first keys close together. */
	CHECK_RANGE(taken, info.flags & XTC_BLOOM_FINGERPRINTS ? -HUGE_PAGE : 0.5 * touched,
	            1.2 * touched + stack_and_handle);
}

enum way {
	SINGLY,
	TESTING,
	AS_IDS,
	BATCHED,
	WAYS
};

static void add_by(enum way way, struct subject s, uint64_t first, uint64_t end)
{
	if (way == BATCHED)
		add_integers(s, first, end);
	for (uint64_t key = first; key < end; key++)
		if (way == SINGLY)
			add(s, &key, sizeof(key));
		else if (way == TESTING)
			xtc_bloom_test_and_add(s.filter, &key, sizeof(key));
		else if (way == AS_IDS)
			add_hash(s, key);
}

TEST(large_filter_takes_the_pages_that_its_keys_touch, NATIVE | DIRECT)
{
	EACH (flags, layouts)
		for (enum way way = 0; way < WAYS; way++) {
			const double before = resident();
			struct subject s = large(*flags);

			note("way %d", way);
			for (int repeat = 0; repeat < 300; repeat++)
				add_by(way, s, 0, FEW);
			check_taken(s, FEW, before);
			add_by(way, s, FEW, 5000);
			check_taken(s, 5000, before);
			destroy(s);
		}
}

TEST(large_filter_stays_small_through_calls_on_all_of_it, NATIVE | DIRECT)
{
	EACH (flags, layouts) {
		double before = resident();
		struct subject s = large(*flags), other = unmade(FILTER);

		add_integers(s, 0, FEW);
		clear(s);
		add_integers(s, 0, FEW);
		if (*flags == XTC_BLOOM_FINGERPRINTS) { /* which has given up its hint */
			CHECK_RANGE(resident() - before, -HUGE_PAGE, 256 << 10);
			destroy(s);
			continue;
		}
		check_taken(s, FEW, before);
		struct bytes stored = exported(s);
		for (int call = 0; call < (*flags & XTC_BLOOM_GROW ? 2 : 3); call++) {
			note("call %d", call);
			before = resident();
			if (call == 0) {
				CHECK_OK(copy(s, &other));
			} else if (call == 1) {
				CHECK_OK(import(stored.data, stored.len, &other));
			} else {
				other = large(*flags);
				CHECK_OK(merge(other, s));
				CHECK_OK(xtc_bloom_intersect(other.filter, s.filter));
			}
			check_taken(other, FEW, before);
			CHECK(exports(other, stored));
			destroy(other);
		}
		free(stored.data);
		destroy(s);
	}
}

/* So many filters, side by side, start at every offset from a huge page. */
TEST(large_filter_starts_small_at_any_address, NATIVE | DIRECT)
{
	static struct subject filters[1100];
	const double before = resident();

	EACH (s, filters)
		*s = large(0);
	CHECK_RANGE(resident() - before, 0, LENGTH(filters) * PAGE + HUGE_PAGE / 2);
	EACH (s, filters)
		destroy(*s);
}

TEST(large_filter_stays_small_through_a_long_batch_of_repeats, NATIVE | DIRECT)
{
	static uint64_t keys[300000];

	for (size_t i = 0; i < LENGTH(keys); i++)
		keys[i] = i % FEW;
	EACH (flags, layouts) {
		const double before = resident();
		struct subject s = large(*flags);

		add_fixed(s, keys, sizeof(*keys), LENGTH(keys));
		check_taken(s, FEW, before);
		destroy(s);
	}
}

static void skip_without_huge_pages(void)
{
	const int madv_collapse = 25;
	char *block = aligned_alloc(HUGE_PAGE, HUGE_PAGE);

	CHECK(block != NULL);
	madvise(block, HUGE_PAGE, MADV_HUGEPAGE);
	*(volatile char *)block = 1;
	if (bytes_of("AnonHugePages:") == 0 || madvise(block, HUGE_PAGE, madv_collapse) != 0)
		skip("this Linux gives no huge pages, or cannot collapse small ones");
	free(block);
}

/* The ends of a block may not be aligned, or may lie in a huge page with a neighbour. */
static void check_huge(struct subject s, double before)
{
	const double bytes = filter_info(s.filter).bytes;

	CHECK_RANGE(bytes_of("AnonHugePages:") - before, bytes - 2 * HUGE_PAGE,
	            bytes + 2 * HUGE_PAGE);
}

TEST(large_filter_in_use_moves_to_huge_pages, NATIVE | DIRECT)
{
	const uint64_t keys = 40000;

	skip_without_huge_pages();
	EACH (flags, layouts)
		for (enum way way = 0; way < WAYS; way++) {
			double before = bytes_of("AnonHugePages:");
			struct subject s = large(*flags), twin = unmade(FILTER);

			note("way %d", way);
			add_by(way, s, 0, keys);
			check_huge(s, before);
			if (way == BATCHED && *flags != XTC_BLOOM_FINGERPRINTS) {
				before = bytes_of("AnonHugePages:");
				CHECK_OK(copy(s, &twin));
				check_huge(twin, before);
				destroy(twin);
				twin = reloaded(s);
				check_huge(twin, before);
				CHECK_EQ(integer_hits(twin.filter, 0, keys), keys);
				destroy(twin);
			}
			destroy(s);
		}
}

static long page_faults(void)
{
	struct rusage usage;

	CHECK_OK(getrusage(RUSAGE_SELF, &usage));
	return usage.ru_minflt;
}

TEST(large_filter_that_one_call_fills_skips_small_pages, NATIVE | DIRECT)
{
	static uint64_t keys[300000];

	skip_without_huge_pages();
	for (size_t i = 0; i < LENGTH(keys); i++)
		keys[i] = i;
	struct subject s = large(XTC_BLOOM_BLOCKED), twin = unmade(FILTER);
	const long unaligned_ends = 2 * HUGE_PAGE / PAGE, before = page_faults();

	/* A page faults once when it is read, and again when it is written. */
	add_fixed(s, keys, sizeof(*keys), LENGTH(keys));
	CHECK_OK(copy(s, &twin));
	CHECK_RANGE(page_faults() - before, 0, 2 * 2 * unaligned_ends);
	destroy(s);
	destroy(twin);
}

TEST(large_stage_of_a_growing_filter_takes_the_pages_that_its_keys_touch, NATIVE | DIRECT)
{
	struct variant v = usual(FILTER, XTC_BLOOM_GROW | XTC_BLOOM_BLOCKED);

	skip_with_other_pages();
	v.capacity = 100000;
	v.rate = 1e-10; /* which makes a large stage for few keys */
	struct subject s = empty(v);
	add_integers(s, 0, v.capacity);
	const double before = resident(), first = filter_info(s.filter).bytes;
	add_integers(s, v.capacity, v.capacity + FEW);
	CHECK_RANGE(filter_info(s.filter).bytes - first, 8 << 20, 64 << 20);
	CHECK_RANGE(resident() - before, 0.5 * FEW * PAGE, 1.2 * FEW * PAGE);
	destroy(s);
}
