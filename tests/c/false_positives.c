/* A filter finds every key that was added, and others at the rate that was asked for. */
#include <math.h>

#include "support/subject.h"

/* Fills each filter with keys of its own, and returns the hits of `probes` absent keys in all. */
static uint64_t pooled_errors(struct variant v, uint64_t filters, uint64_t probes)
{
	const uint64_t n = v.capacity, each = probes / filters;
	uint64_t errors = 0;

	note("%zu keys at %g", v.capacity, v.rate);
	for (uint64_t i = 0; i < filters; i++) {
		struct subject s = empty(v);
		add_integers(s, i * n, (i + 1) * n);
		CHECK_EQ(integer_hits(s.filter, i * n, (i + 1) * n), n);
		errors += integer_hits(s.filter, ABSENT + i * each, ABSENT + (i + 1) * each);
		destroy(s);
	}
	return errors;
}

/* The rate of a blocked filter whose keys fall at random: each sets a bit in 8 lanes of 64. */
static double blocked_rate(double keys, double blocks)
{
	double rate = 0, chance = pow(1 - 1 / blocks, keys);

	for (double in_block = 1; in_block <= fmin(keys, 512); in_block++) {
		chance *= (keys - in_block + 1) / in_block / (blocks - 1);
		rate += chance * pow(1 - pow(63.0 / 64, in_block), 8);
	}
	return rate;
}

/* The rate that theory gives a full filter of this variant's size. */
static double rate_in_theory(struct variant v)
{
	struct subject s = empty(v);
	const xtc_bloom_info_t info = filter_info(s.filter);

	destroy(s);
	if (v.flags & XTC_BLOOM_BLOCKED)
		return blocked_rate(v.capacity, info.bits / 512.0);
	return pow(-expm1(-(double)info.probes * v.capacity / info.bits), info.probes);
}

/*
 * The errors must be within four deviations of theory, on either side. Their number is Poisson, and
 * the luck of the pooled keys moves it by up to 10 over the root of their number. Theory in turn
 * must be near the rate asked for: a classic filter rounds its probes, and a blocked one has a
 * margin.
 */
static void check_errors(struct variant v, uint64_t filters, uint64_t probes)
{
	const double rate = rate_in_theory(v), due = rate * probes;
	const double margin = 4 * sqrt(1 / due + 100.0 / (filters * v.capacity));
	const bool blocked = v.flags & XTC_BLOOM_BLOCKED;

	CHECK_RANGE(pooled_errors(v, filters, probes) / due, 1 - margin, 1 + margin);
	CHECK_RANGE(rate / v.rate, blocked ? 0.8 : 0.99, blocked ? 0.95 : 1.01);
}

static void check_rate(uint32_t flags, size_t capacity, double rate)
{
	const double due = rate < 5e-4 ? 2000 : 10000;
	struct variant v = usual(FILTER, flags);

	v.capacity = capacity;
	v.rate = rate;
	check_errors(v, 1000000 / capacity, (uint64_t)(due / rate));
}

static void check_rates_to_1e_4(uint32_t flags)
{
	const size_t capacities[] = {1000, 1000000};
	const double rates[] = {1e-1, 1e-2, 1e-3, 1e-4};

	EACH (capacity, capacities)
		EACH (rate, rates)
			check_rate(flags, *capacity, *rate);
}

TEST(false_positives_down_to_1e_4, HEAVY)
{
	check_rates_to_1e_4(0);
}

TEST(false_positives_down_to_1e_4_when_blocked, HEAVY)
{
	check_rates_to_1e_4(XTC_BLOOM_BLOCKED);
}

TEST(false_positives_at_rates_above_a_half, ANYWHERE)
{
	const double rates[] = {0.51, 0.7, 0.9, 0.99};

	EACH (rate, rates)
		check_rate(0, 100000, *rate);
}

/* The smallest size promised is the hardest for the classic layout. */
TEST(false_positives_at_1e_5, LONG)
{
	check_rate(0, 1000, 1e-5);
}

TEST(false_positives_at_1e_5_when_blocked, LONG)
{
	check_rate(XTC_BLOOM_BLOCKED, 1000000, 1e-5);
}

TEST(false_positives_of_every_variant, LONG)
{
	EACH_VARIANT (v, FILTER)
		check_errors(v, 500, 1000000);
}

TEST(false_negatives_never_happen_even_when_overfilled, ANYWHERE)
{
	EACH_VARIANT (v, FILTER) {
		struct subject s = empty(v);
		EACH (n, fills) {
			add_range(s, 0, *n);
			CHECK_EQ(filter_hits(s.filter, 0, *n), *n);
		}
		destroy(s);
	}
}

/* 1e-7 of 3e7 probes is 3 hits. Even at 1.4 times that, 16 have a chance of 1e-5. */
static void check_tiny_strict_filters(uint32_t flags)
{
	const size_t capacities[] = {1, 2, 10, 100};
	struct variant v = usual(FILTER, flags);

	v.rate = 1e-7;
	EACH (capacity, capacities) {
		v.capacity = *capacity;
		CHECK_RANGE(pooled_errors(v, 100, 30000000), 0, 15);
	}
}

TEST(false_positives_of_tiny_strict_filters, LONG)
{
	check_tiny_strict_filters(0);
}

TEST(false_positives_of_tiny_strict_filters_when_blocked, LONG)
{
	check_tiny_strict_filters(XTC_BLOOM_BLOCKED);
}

/*
 * Probes that reached only the first 2^32 bits would collide twice as often. The collisions are
 * Poisson. The keys go in by both kinds of call, which have their own code.
 */
TEST(false_positives_of_a_huge_filter_spread_over_all_its_bits, LONG | NATIVE)
{
	const uint64_t n = 1000000;
	struct variant v = usual(FILTER, 0);

	v.capacity = 1000000000;
	struct subject s = empty(v);
	add_range(s, 0, n / 2);
	add_integers(s, 0, n / 2);
	CHECK_EQ(filter_hits(s.filter, 0, n / 2) + integer_hits(s.filter, 0, n / 2), n);

	xtc_bloom_info_t info = filter_info(s.filter);
	const double probes = (double)info.probes * n, m = info.bits,
	             collisions = probes + m * expm1(-probes / m), margin = 4 * sqrt(collisions);
	CHECK_RANGE(probes - info.bits_set, collisions - margin, collisions + margin);
	destroy(s);
}

/* 9 hits are due, and 26 have a chance of 3e-6. */
static void check_related_keys(uint32_t hash)
{
	struct variant v = usual(FILTER, 0);
	char key[64] = "customer/eu-west/order/";
	const size_t prefix = strlen(key);
	int errors = 0;

	v.capacity = 1000000;
	v.rate = 1e-6;
	v.hash = hash;
	struct subject s = empty(v);
	for (uint64_t i = 0; i < 10 * v.capacity; i++) {
		xtc_prob_key_t number = decimal(i);
		memcpy(key + prefix, number.data, number.len);
		if (i < v.capacity)
			xtc_bloom_add(s.filter, key, prefix + number.len);
		else
			errors += xtc_bloom_maybe_contains(s.filter, key, prefix + number.len);
	}
	CHECK_RANGE(errors, 0, 25);
	destroy(s);
}

TEST(false_positives_of_keys_with_a_common_prefix, LONG)
{
	check_related_keys(XTC_PROB_HASH_DEFAULT);
}

TEST(false_positives_of_keys_with_a_common_prefix_and_the_weakest_hash, LONG)
{
	check_related_keys(XTC_PROB_HASH_FNV1A);
}
