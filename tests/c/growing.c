/* A growing filter keeps its rate and its keys at any size, and when memory runs out. */
#include <math.h>
#include <sys/resource.h>

#include "support/heap.h"
#include "support/process.h"
#include "support/subject.h"

static const uint32_t layouts[] = {XTC_BLOOM_GROW, XTC_BLOOM_GROW | XTC_BLOOM_BLOCKED};

static struct variant growing(uint32_t flags, size_t capacity, double rate)
{
	struct variant v = usual(FILTER, flags);

	v.capacity = capacity;
	v.rate = rate;
	note_variant("flags %u, from %zu keys at %g; ", flags, capacity, rate);
	return v;
}

/* The errors among absent keys are binomial, so fp_rate_now is right to four deviations. */
static double checked_rate(const xtc_bloom_t *b, uint64_t probes)
{
	const double rate = filter_info(b).fp_rate_now, due = rate * probes;

	CHECK_RANGE(integer_hits(b, ABSENT, ABSENT + probes), due - 4 * sqrt(due),
	            due + 4 * sqrt(due));
	return rate;
}

static void check_rate_while_growing(struct variant v)
{
	/* At 13, 121 and 1,093 times the first size, every stage is full. */
	const uint64_t multiples[] = {1, 13, 100, 121, 1000, 1093};
	struct subject s = empty(v);
	uint64_t held = 0;

	EACH (multiple, multiples) {
		note("%u times the first size", (unsigned)*multiple);
		add_integers(s, held, *multiple * v.capacity);
		held = *multiple * v.capacity;
		CHECK_RANGE(checked_rate(s.filter, (uint64_t)(500 / v.rate)), 0.1 * v.rate, v.rate);
	}
	CHECK_EQ(integer_hits(s.filter, 0, held), held);
	destroy(s);
}

TEST(growing_keeps_its_rate_at_1000_times_its_first_size, HEAVY)
{
	const double rates[] = {0.1, 0.01, 0.001};

	EACH (flags, layouts)
		EACH (rate, rates)
			check_rate_while_growing(growing(*flags, 1000, *rate));
}

TEST(growing_from_one_key_stays_within_any_rate, ANYWHERE)
{
	const double rates[] = {0.99, 0.5, 0.01, 1e-9};

	EACH (flags, layouts) {
		EACH (rate, rates) {
			struct subject s = holding(growing(*flags, 0, *rate), 0, 10000);
			CHECK_EQ(filter_hits(s.filter, 0, 10000), 10000);
			CHECK_RANGE(filter_info(s.filter).fp_rate_now, 0, *rate);
			CHECK_RANGE(filter_hits(s.filter, ABSENT, ABSENT + 10000), 0,
			            *rate * 10000);
			destroy(s);
		}
	}
}

TEST(growing_100_times_takes_at_most_3_5_times_the_memory, ANYWHERE)
{
	const double rates[] = {0.1, 0.01, 1e-6};

	EACH (flags, layouts) {
		EACH (rate, rates) {
			struct subject sized =
			    empty(growing(*flags & ~XTC_BLOOM_GROW, 100000, *rate));
			struct subject grown = empty(growing(*flags, 1000, *rate));
			add_integers(grown, 0, 100000);
			xtc_bloom_info_t info = filter_info(grown.filter);
			CHECK_RANGE((double)info.bytes / filter_info(sized.filter).bytes, 1, 3.5);
			/* The estimate's deviation is under 0.3% at this size. */
			CHECK_RANGE(info.n_estimated, 98800, 101200);
			CHECK_EQ(info.n_expected, 1000);
			CHECK(info.fp_rate == *rate && info.flags == *flags);
			destroy(sized);
			destroy(grown);
		}
	}
}

TEST(growing_is_not_caused_by_repeats, ANYWHERE)
{
	EACH (flags, layouts) {
		struct subject s = empty(growing(*flags, 500, 0.01));
		const uint64_t first_bits = filter_info(s.filter).bits;

		add_integers(s, 0, 500);
		struct bytes once = exported(s);
		for (int round = 0; round < 10; round++)
			add_integers(s, 0, 500);
		for (uint64_t key = 0; key < 500; key++) {
			add(s, &key, sizeof(key));
			CHECK_EQ(xtc_bloom_test_and_add(s.filter, &key, sizeof(key)), 1);
		}
		CHECK(exports(s, once));
		CHECK_EQ(filter_info(s.filter).bits, first_bits);
		free(once.data);
		destroy(s);
	}
}

TEST(growing_chooses_a_hash_that_suits_any_size, ANYWHERE)
{
	struct subject usual_rate = empty(growing(XTC_BLOOM_GROW, 10, 1e-6));
	struct subject strict = empty(growing(XTC_BLOOM_GROW, 10, 1e-12));

	CHECK_EQ(filter_info(usual_rate.filter).hash, XTC_PROB_HASH_XXH3);
	CHECK_EQ(filter_info(strict.filter).hash, XTC_PROB_HASH_XXH128);
	destroy(usual_rate);
	destroy(strict);
}

TEST(growing_is_refused_where_it_cannot_work, ANYWHERE)
{
	static _Alignas(64) uint8_t memory[8192];
	const struct variant v = growing(XTC_BLOOM_GROW, 100, 0.01);
	struct subject a = holding(v, 0, 50), b = holding(v, 50, 100), out = unmade(FILTER);

	CHECK_EQ(merge(a, b), XTC_E_INVAL);
	CHECK_EQ(xtc_bloom_intersect(a.filter, b.filter), XTC_E_INVAL);
	CHECK(holds(a, v, 0, 50));
	CHECK_EQ(footprint(v), 0);
	CHECK_EQ(create_in(v, memory, sizeof(memory), &out), XTC_E_INVAL);
	CHECK_EQ(create_ex(usual(FILTER, XTC_BLOOM_GROW | XTC_PROB_CONCURRENT), &out), XTC_E_INVAL);
	CHECK(out.handle == UNTOUCHED);
	destroy(a);
	destroy(b);
}

/* Stages of the larger filter cross the pieces in which a file is written and read. */
TEST(growing_goes_on_after_load_and_map, ANYWHERE)
{
	const size_t capacities[] = {3, 8000};

	enter_scratch();
	EACH (flags, layouts) {
		EACH (n, capacities) {
			const struct variant v = growing(*flags, *n, 1e-6);
			struct subject s = holding(v, 0, 5 * *n), whole = holding(v, 0, 14 * *n);
			struct subject opened[3] = {unmade(FILTER), unmade(FILTER), unmade(FILTER)};

			CHECK_OK(save(s, "filter"));
			CHECK_OK(load("filter", &opened[0]));
			CHECK_OK(xtc_bloom_map("filter", 0, &opened[1].filter));
			CHECK_OK(xtc_bloom_map("filter", XTC_PROB_TRUSTED, &opened[2].filter));
			EACH (again, opened) {
				add_range(*again, 5 * *n, 14 * *n);
				CHECK(same(*again, whole));
				clear(*again);
				CHECK(holds(*again, v, 0, 0));
				destroy(*again);
			}
			destroy(s);
			destroy(whole);
		}
	}
}

static bool exhausted;
static size_t refused;

static void *allocate_until_exhausted(void *context, size_t size)
{
	refused += exhausted;
	return exhausted ? NULL : heap_allocator.allocate(context, size);
}

TEST(growing_without_memory_fills_its_last_stage, ANYWHERE)
{
	xtc_prob_allocator_t allocator = heap_allocator;

	allocator.allocate = allocate_until_exhausted;
	EACH (flags, layouts) {
		struct variant v = growing(*flags, 1000, 0.01);
		v.allocator = &allocator;
		struct subject s = empty(v);

		add_integers(s, 0, 2000);
		const uint64_t bits = filter_info(s.filter).bits;
		exhausted = true;
		refused = 0;
		add_integers(s, 2000, 7000);
		add_range(s, 0, 3000);
		/* Of the 6,000 keys too many, one in 188 asks again. */
		CHECK_RANGE(refused, 2, 32);
		CHECK_EQ(filter_info(s.filter).bits, bits);
		CHECK_RANGE(checked_rate(s.filter, 20000), 10 * v.rate, 1);

		exhausted = false;
		struct subject again = reloaded(s);
		CHECK(same(again, s));
		add_integers(s, 7000, 8000);
		add_integers(again, 7000, 8000);
		CHECK(filter_info(s.filter).bits > bits && filter_info(again.filter).bits > bits);
		CHECK_EQ(integer_hits(s.filter, 0, 8000), 8000);
		CHECK_EQ(filter_hits(s.filter, 0, 3000), 3000);
		destroy(again);
		destroy(s);
		CHECK_EQ(heap.blocks, 0);
	}
}

static int test_and_add_range(xtc_bloom_t *b, uint64_t first, uint64_t end, size_t *hits)
{
	xtc_prob_column_t column = XTC_PROB_COLUMN_INIT;
	static uint64_t keys[2000];
	static uint8_t results[LENGTH(keys)];
	size_t marked = 0;

	for (uint64_t key = first; key < end; key++)
		keys[column.n++] = key;
	column.shape = XTC_PROB_FIXED;
	column.width = sizeof(*keys);
	column.data = keys;
	memset(results, 7, sizeof(results));
	const int code = xtc_bloom_test_and_add_column(b, &column, results, hits);
	for (size_t row = 0; row < column.n; row++)
		marked += results[row];
	CHECK_EQ(marked, *hits);
	CHECK_OK(xtc_bloom_maybe_contains_column(b, &column, NULL, &marked));
	CHECK_EQ(marked, column.n);
	return code;
}

TEST(growing_without_memory_fails_each_column_that_needed_some, ANYWHERE)
{
	xtc_prob_allocator_t allocator = heap_allocator;
	size_t hits;

	allocator.allocate = allocate_until_exhausted;
	EACH (flags, layouts) {
		struct variant v = growing(*flags, 1000, 1e-9);
		v.allocator = &allocator;
		struct subject s = empty(v);

		exhausted = true;
		CHECK_OK(test_and_add_range(s.filter, 0, 1000, &hits));
		CHECK_EQ(test_and_add_range(s.filter, 900, 1010, &hits), XTC_E_NOMEM);
		CHECK_EQ(hits, 100);
		CHECK_EQ(test_and_add_range(s.filter, 1010, 1011, &hits), XTC_E_NOMEM);
		CHECK_OK(test_and_add_range(s.filter, 0, 1011, &hits)); /* no new key */
		exhausted = false;
		CHECK_OK(test_and_add_range(s.filter, 1011, 2000, &hits));

		/* A stage that comes late, within the call, does not hide the failure. */
		clear(s);
		heap_refuse(1);
		CHECK_EQ(test_and_add_range(s.filter, 0, 2000, &hits), XTC_E_NOMEM);
		CHECK(heap.requests > heap.refusal);
		destroy(s);
	}
}

TEST(growing_survives_the_refusal_of_each_stage, ANYWHERE)
{
	struct variant v = growing(XTC_BLOOM_GROW, 20, 0.01);

	v.allocator = &heap_allocator;
	for (size_t nth = 1; nth <= 4; nth++) {
		struct subject s = empty(v);
		const size_t first_bytes = heap.bytes;

		heap_refuse(nth);
		add_range(s, 0, 2000);
		CHECK(heap.requests > heap.refusal);
		CHECK_EQ(filter_hits(s.filter, 0, 2000), 2000);
		CHECK_EQ(filter_info(s.filter).bytes, heap.bytes);
		clear(s);
		CHECK_EQ(heap.bytes, first_bytes);
		destroy(s);
		CHECK_EQ(heap.blocks, 0);
	}
}

static void *allocate_from_arena(void *context, size_t size)
{
	uint8_t **next = context;

	*next += (size + 7) / 8 * 8;
	return *next - (size + 7) / 8 * 8;
}

static void keep_in_arena(void *context, void *block, size_t size)
{
	(void)context, (void)block, (void)size;
}

/* Without an allocator, the second stage would come from mmap, for which there is no room. */
TEST(growing_large_stages_come_from_the_allocator_too, DIRECT | NATIVE | HEAVY)
{
	uint8_t *const arena = allocate(32 << 20), *next = arena;
	const xtc_prob_allocator_t allocator = {allocate_from_arena, keep_in_arena, &next};
	struct variant v = growing(XTC_BLOOM_GROW | XTC_BLOOM_BLOCKED, 300000, 1e-7);

	v.allocator = &allocator;
	set_limit(RLIMIT_AS, address_space() + (1 << 20));
	struct subject s = empty(v);
	add_integers(s, 0, 300100);
	CHECK_RANGE(filter_info(s.filter).bytes, 12 << 20, next - arena);
	destroy(s);
	free(arena);
}
