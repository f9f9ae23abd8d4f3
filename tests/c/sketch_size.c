/* What a sketch takes of glibc's heap, and that a dense one asks for it only once. */
#include "support/subject.h"

static size_t held, requests;

/* glibc puts 8 bytes before a block, and rounds the whole up to a multiple of 16, at least 32. */
static size_t chunk_for(size_t size)
{
	return size <= 24 ? 32 : (size + 8 + 15) / 16 * 16;
}

static void *allocate_chunk(void *context, size_t size)
{
	(void)context;
	held += chunk_for(size);
	requests++;
	return allocate(size);
}

static void release_chunk(void *context, void *start, size_t size)
{
	(void)context;
	held -= chunk_for(size);
	free(start);
}

static struct variant measured(uint32_t flags, int precision)
{
	static const xtc_prob_allocator_t allocator = {allocate_chunk, release_chunk, NULL};
	struct variant v = usual(SKETCH, flags);

	v.precision = precision;
	v.allocator = &allocator;
	return v;
}

TEST(sketch_size_of_a_dense_one_is_fixed, ANYWHERE)
{
	for (int precision = 4; precision <= 18; precision++) {
		const size_t registers = (size_t)1 << precision;
		struct subject s = empty(measured(0, precision));

		note("precision %d", precision);
		for (int use = 0; use < 2; use++) {
			add_range(s, 0, 100);
			CHECK_EQ(xtc_hll_count(s.sketch), 100);
			add_range(s, 100, 1000);
			CHECK_RANGE(held, registers, (registers > 512 ? registers : 512) + 80);
			clear(s);
		}
		CHECK_EQ(requests, precision - 3);
		destroy(s);
		CHECK_EQ(held, 0);
	}
}

TEST(sketch_size_of_a_sparse_one_with_few_keys, ANYWHERE)
{
	for (int precision = 4; precision <= 18; precision++) {
		struct subject s = empty(measured(XTC_HLL_SPARSE, precision));

		for (uint64_t n = 1; n <= 8; n++) {
			note("precision %d, %u keys", precision, (unsigned)n);
			add_range(s, 0, n);
			CHECK_EQ(xtc_hll_count(s.sketch), n);
			CHECK_RANGE(held, 1, n <= 4 ? 64 : 112);
		}
		destroy(s);
		CHECK_EQ(held, 0);
	}
}
