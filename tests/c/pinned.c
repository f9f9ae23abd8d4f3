/*
 * Every build on every CPU gives the same results, to the last bit. The other tests say whether
 * they are right. Change a pinned value only with the formula or format that it reflects.
 */
#include <inttypes.h>

#include "support/subject.h"

static uint64_t state;

static void take(uint64_t number)
{
	uint8_t little_endian[8];

	for (int i = 0; i < 8; i++)
		little_endian[i] = (uint8_t)(number >> 8 * i);
	digest(&state, little_endian, sizeof(little_endian));
}

static void take_real(double real)
{
	uint64_t bits;

	memcpy(&bits, &real, sizeof(bits));
	take(bits);
}

static void take_estimate(xtc_prob_estimate_t estimate)
{
	take_real(estimate.value);
	take_real(estimate.low);
	take_real(estimate.high);
}

static void check_digest(uint64_t pinned)
{
	note("digest %#" PRIx64, state);
	CHECK(state == pinned);
}

TEST(pinned_filter_sizes, ANYWHERE)
{
	const double rates[] = {0.9, 0.5, 0.25, 0.1, 0.03, 0.01, 1e-3, 1e-4, 1e-5, 1e-6, 1e-8};

	EACH_VARIANT (v, FILTER | ONE_HASH) {
		v.hash = XTC_PROB_HASH_DEFAULT;
		for (v.capacity = 1; v.capacity < 200000; v.capacity += 1 + v.capacity / 2) {
			EACH (rate, rates) {
				v.rate = *rate;
				struct subject s = holding(v, 0, 200);
				xtc_bloom_info_t info = filter_info(s.filter);
				take(info.bits);
				take(info.probes);
				take(info.hash);
				take(info.n_estimated);
				take_real(info.fp_rate_now);
				destroy(s);
			}
		}
	}
	check_digest(0xfee6ec88d8862286);
}

TEST(pinned_counts_and_estimates, ANYWHERE)
{
	EACH_VARIANT (v, SKETCH | ONE_HASH) {
		for (v.precision = 4; v.precision <= 18; v.precision++) {
			struct subject s = empty(v);
			for (uint64_t n = 0; n < 100000; n += 20 + n) {
				xtc_prob_estimate_t estimate;
				add_range(s, n, 2 * n + 20);
				take(xtc_hll_count(s.sketch));
				for (xtc_hll_method_t method = 0; method <= XTC_HLL_SUPERLOGLOG;
				     method++) {
					CHECK_OK(xtc_hll_estimate(s.sketch, method, &estimate));
					take_estimate(estimate);
				}
			}
			destroy(s);
		}
	}
	check_digest(0x6cc955378c77c5ba);
}

TEST(pinned_intersections, ANYWHERE)
{
	EACH_VARIANT (v, SKETCH | ONE_HASH) {
		for (v.precision = 4; v.precision <= 18; v.precision++) {
			struct subject s = empty(v), other = holding(v, 50, 3000);
			for (uint64_t n = 0; n < 100000; n += 20 + n) {
				xtc_prob_estimate_t estimate;
				add_range(s, n, 2 * n + 20);
				CHECK_OK(xtc_hll_intersection(s.sketch, other.sketch, &estimate));
				take_estimate(estimate);
			}
			destroy(s);
			destroy(other);
		}
	}
	check_digest(0xad5fc9a8216bde30);
}

TEST(pinned_exports, ANYWHERE)
{
	uint8_t text[5000];

	fill_random(text, sizeof(text), 1);
	EACH_VARIANT (v, BOTH) {
		EACH (n, fills) {
			struct subject s = empty(v);
			/* Hashes, and keys of all lengths, in turn. */
			for (uint64_t i = 0; i < *n; i++) {
				if (i % 3 == 0)
					add_hash(s, i);
				else
					add(s, text + i % 2500, i % 2500);
			}
			struct bytes stored = exported(s);
			digest(&state, stored.data, stored.len);
			free(stored.data);
			destroy(s);
		}
	}
	check_digest(0x4934174d1111b186);
}
