/* What a handle says of itself. */
#include <math.h>

#include "support/subject.h"

static xtc_bloom_info_t info_of_new(size_t capacity, double rate)
{
	xtc_bloom_t *b = new_filter(capacity, rate);
	xtc_bloom_info_t info = filter_info(b);

	note("%zu keys at %g", capacity, rate);
	xtc_bloom_destroy(b);
	return info;
}

TEST(info_gives_the_documented_bits_and_probes, ANYWHERE)
{
	const size_t capacities[] = {0, 1, 3, 100, 1000, 12345};
	const double rates[] = {0.99, 0.5, 0.1, 0.01, 1e-3, 1e-7, 1e-30, 5e-324};

	EACH (capacity, capacities) {
		EACH (rate, rates) {
			xtc_bloom_info_t info = info_of_new(*capacity, *rate);
			double n = fmax(*capacity, 1),
			       bits = ceil(*rate > 0.5 ? -n / log1p(-*rate)
			                               : -n * log(*rate) / (M_LN2 * M_LN2));
			CHECK_EQ(info.bits, fmax(bits, 512));
			CHECK_EQ(info.probes, fmax(1, round(bits / n * M_LN2)));
			CHECK_EQ(info.n_expected, n);
			CHECK(info.fp_rate == *rate && info.fp_rate_now == 0);
			CHECK(info.bits_set == 0 && info.n_estimated == 0);
			CHECK_RANGE(info.bytes, info.bits / 8, info.bits / 8 + 512);
		}
	}
}

TEST(info_of_a_filter_above_2_to_the_32_bits, LONG)
{
	xtc_bloom_t *b;
	int code = xtc_bloom_create(1 << 29, 0.001, &b);

	if (code == XTC_E_NOMEM)
		skip("no gigabyte to spare");
	CHECK_OK(code);
	CHECK_EQ(filter_info(b).bits, 7718908549);
	xtc_bloom_destroy(b);
}

/* The default changes where n / 2^64 passes a sixteenth of the rate: 8.7e-16 for 1,000 keys. */
TEST(info_names_the_hash_that_the_default_chose, ANYWHERE)
{
	xtc_hll_t *h = new_sketch(18);

	CHECK_EQ(sketch_info(h).hash, XTC_PROB_HASH_XXH3);
	CHECK_EQ(info_of_new(1000, 9e-16).hash, XTC_PROB_HASH_XXH3);
	CHECK_EQ(info_of_new(1000, 8e-16).hash, XTC_PROB_HASH_XXH128);
	xtc_hll_destroy(h);
}

static uint64_t bits_in_payload(struct subject s)
{
	struct bytes stored = exported(s);
	uint64_t bits = 0;

	for (size_t i = 64; i < stored.len - 8; i++)
		bits += (uint64_t)__builtin_popcount(stored.data[i]);
	free(stored.data);
	return bits;
}

TEST(info_follows_a_filter_as_it_fills, ANYWHERE)
{
	EACH_VARIANT (v, FILTER) {
		struct subject s = holding(v, 0, v.capacity);
		xtc_bloom_info_t info = filter_info(s.filter);
		double due = 50000 * info.fp_rate_now;

		CHECK(info.hash == v.hash && info.seed == v.seed && info.flags == v.flags);
		CHECK(info.n_expected == v.capacity && info.fp_rate == v.rate &&
		      info.reserved == 0);
		if (v.flags & XTC_BLOOM_BLOCKED)
			CHECK(info.probes == 8 && info.bits % 512 == 0);
		CHECK_EQ(info.bits_set, bits_in_payload(s));
		/* The estimate's standard error is under 1% at this size. */
		CHECK_RANGE(info.n_estimated, 0.96 * v.capacity, 1.04 * v.capacity);
		/* How evenly its 40 blocks happen to fill moves a blocked filter's rate by 7%. */
		double deviation =
		    sqrt(due + (v.flags & XTC_BLOOM_BLOCKED ? pow(0.07 * due, 2) : 0));
		CHECK_RANGE(filter_hits(s.filter, ABSENT, ABSENT + 50000), due - 4.5 * deviation,
		            due + 4.5 * deviation);
		destroy(s);
	}
}

TEST(info_of_a_full_filter_saturates, ANYWHERE)
{
	EACH_VARIANT (v, FILTER | ONE_HASH) {
		v.capacity = 10;
		struct subject s = holding(v, 0, 100000);
		xtc_bloom_info_t info = filter_info(s.filter);
		CHECK_EQ(info.bits_set, info.bits);
		CHECK(info.n_estimated == UINT64_MAX && info.fp_rate_now == 1);
		destroy(s);
	}
}

TEST(info_follows_a_sketch_as_it_fills, ANYWHERE)
{
	EACH_VARIANT (v, SKETCH) {
		EACH (n, fills) {
			struct subject s = holding(v, 0, *n);
			uint64_t count = xtc_hll_count(s.sketch);
			add_range(s, 0, *n);
			add_hash(s, 1);
			add_hash(s, 1);
			xtc_hll_info_t info = sketch_info(s.sketch);
			note("%u keys", (unsigned)*n);
			CHECK(info.hash == v.hash && info.seed == v.seed && info.flags == v.flags);
			CHECK_EQ(info.precision, v.precision);
			CHECK_EQ(info.additions, 2 * *n + 2);
			CHECK_EQ(info.exact, *n + 1 <= 100);
			if (info.exact)
				CHECK_EQ(xtc_hll_count(s.sketch), count + 1);
			destroy(s);
		}
	}
}
