/* A sketch counts as well as promised, and its intervals say so honestly. */
#include <math.h>

#include "support/subject.h"

enum {
	METHODS = XTC_HLL_SUPERLOGLOG + 1,
	MOST_SIZES = 12
};

static xtc_prob_estimate_t estimate_by(const xtc_hll_t *h, int method)
{
	xtc_prob_estimate_t estimate;

	CHECK_OK(xtc_hll_estimate(h, (xtc_hll_method_t)method, &estimate));
	CHECK(0 <= estimate.low && estimate.low <= estimate.value &&
	      estimate.value <= estimate.high);
	return estimate;
}

static bool covers(xtc_prob_estimate_t estimate, double truth)
{
	return estimate.low <= truth && truth <= estimate.high;
}

TEST(count_is_exact_to_100_keys_through_merges_and_exports, ANYWHERE)
{
	EACH_VARIANT (v, SKETCH | ONE_HASH) {
		for (v.precision = 4; v.precision <= 18; v.precision++) {
			const uint64_t first = 100 * (uint64_t)v.precision;
			struct subject direct = empty(v), merged = empty(v);
			for (uint64_t n = 1; n <= 100; n++) {
				note("precision %d, %u keys", v.precision, (unsigned)n);
				add_range(direct, first + n / 2, first + n);
				add_range(direct, first, first + 1);
				CHECK_EQ(xtc_hll_count(direct.sketch), n);
				if (n % 25 != 0)
					continue;
				struct subject again = reloaded(direct);
				CHECK_OK(merge(merged, again));
				CHECK_EQ(xtc_hll_count(merged.sketch), n);
				destroy(again);
			}
			destroy(direct);
			destroy(merged);
		}
	}
}

TEST(count_by_every_method_on_every_variant, ANYWHERE)
{
	EACH_VARIANT (v, SKETCH) {
		EACH (n, fills) {
			struct subject s = holding(v, 0, *n);
			note("%u keys", (unsigned)*n);
			check_count(s.sketch, v.precision, *n);
			CHECK_RANGE(estimate_by(s.sketch, XTC_HLL_BEST).value -
			                xtc_hll_count(s.sketch),
			            -0.5, 0.5);
			for (int method = 0; method < METHODS; method++) {
				xtc_prob_estimate_t estimate = estimate_by(s.sketch, method);
				double margin =
				    *n <= 100 ? 0 : 4 * 1.05 / sqrt(1 << v.precision) * *n;
				CHECK_RANGE(estimate.value, *n - margin, *n + margin);
			}
			CHECK(holds(s, v, 0, *n));
			destroy(s);
		}
	}
}

TEST(count_by_an_unknown_method_is_refused, ANYWHERE)
{
	const int methods[] = {-1, METHODS, 256, INT32_MAX};

	EACH (n, fills) {
		struct subject s = holding(usual(SKETCH, 0), 0, *n);
		xtc_prob_estimate_t estimate = {-1, -1, -1};
		EACH (method, methods)
			CHECK_EQ(xtc_hll_estimate(s.sketch, (xtc_hll_method_t)*method, &estimate),
			         XTC_E_INVAL);
		CHECK(estimate.value == -1 && estimate.low == -1 && estimate.high == -1);
		destroy(s);
	}
}

TEST(count_at_every_precision, HEAVY)
{
	struct variant v = usual(SKETCH, 0);

	for (v.precision = 4; v.precision <= 18; v.precision++) {
		struct subject s = empty(v);
		for (uint64_t n = 64; n <= UINT64_C(32) << v.precision; n *= 2) {
			note("precision %d, %u keys", v.precision, (unsigned)n);
			add_integers(s, n == 64 ? 0 : n / 2, n);
			check_count(s.sketch, v.precision, n);
		}
		destroy(s);
	}
}

struct errors {
	double mean, rms;         /* of the count, relative */
	double coverage[METHODS]; /* the share of intervals that held the truth */
};

/* Fills `runs` sketches with keys of their own, and reads each at the ascending sizes. */
static void measure(int precision, int runs, const uint64_t *sizes, size_t n, struct errors *errors)
{
	struct variant v = usual(SKETCH, 0);

	v.precision = precision;
	struct subject s = empty(v);
	memset(errors, 0, n * sizeof(*errors));
	for (uint64_t first = 0; first < runs * sizes[n - 1]; first += sizes[n - 1]) {
		clear(s);
		for (size_t i = 0; i < n; i++) {
			add_integers(s, first + (i ? sizes[i - 1] : 0), first + sizes[i]);
			double error = (double)xtc_hll_count(s.sketch) / sizes[i] - 1;
			errors[i].mean += error / runs;
			errors[i].rms += error * error / runs;
			for (int method = 0; method < METHODS; method++)
				errors[i].coverage[method] +=
				    (double)covers(estimate_by(s.sketch, method), sizes[i]) / runs;
		}
	}
	for (size_t i = 0; i < n; i++)
		errors[i].rms = sqrt(errors[i].rms);
	destroy(s);
}

/* Theory puts the error between 0.50 and 0.76 over sqrt(m), so one far below is a fault too. */
static void check_errors(int precision, uint64_t size, struct errors errors)
{
	note("precision %d, %u keys", precision, (unsigned)size);
	CHECK_RANGE(errors.rms / standard_error(precision), 0.5, 1);
	CHECK_RANGE(errors.mean / errors.rms, -0.2, 0.2);
}

/* Over 4,000 runs the RMS varies by 1.1%, and a coverage of 95% by 0.35 points. */
static void check_well_filled(int precision)
{
	const uint64_t m = 1 << precision, sizes[] = {m * 5 / 2, 5 * m, 40 * m};
	struct errors errors[LENGTH(sizes)];

	measure(precision, 4000, sizes, LENGTH(sizes), errors);
	for (size_t i = 0; i < LENGTH(sizes); i++) {
		check_errors(precision, sizes[i], errors[i]);
		if (precision >= 8)
			EACH (coverage, errors[i].coverage)
				CHECK_RANGE(*coverage, 0.93, sizes[i] == 40 * m ? 0.97 : 1);
	}
}

TEST(count_error_and_intervals_over_many_small_sketches, HEAVY)
{
	check_well_filled(6);
	check_well_filled(8);
}

/* Other estimators change formula in this range. Over 400 runs, 0.2 is four errors of a mean. */
TEST(count_has_no_bias_from_half_a_key_to_six_a_register, HEAVY)
{
	uint64_t sizes[MOST_SIZES];
	struct errors errors[MOST_SIZES];

	for (size_t i = 0; i < MOST_SIZES; i++)
		sizes[i] = (i + 1) << 13;
	measure(14, 400, sizes, MOST_SIZES, errors);
	for (size_t i = 0; i < MOST_SIZES; i++)
		check_errors(14, sizes[i], errors[i]);
}

/* These 101 keys fall into 99 registers. */
TEST(count_is_never_below_the_101_keys_that_ended_exactness, ANYWHERE)
{
	xtc_hll_t *h = new_sketch(14);

	sketch_add_range(h, 1021, 1122);
	CHECK_EQ(xtc_hll_count(h), 101);
	for (int method = 0; method < METHODS; method++)
		CHECK(estimate_by(h, method).low == 101);
	xtc_hll_destroy(h);
}

struct pair {
	int precision;
	uint32_t flags_a, flags_b;
	uint64_t a, b, shared;
};

/* Each run has keys of its own. */
static xtc_prob_estimate_t overlap(struct pair pair, uint64_t run)
{
	struct variant va = usual(SKETCH, pair.flags_a), vb = usual(SKETCH, pair.flags_b);
	const uint64_t first = run * (pair.a + pair.b), first_of_b = first + pair.a - pair.shared;
	xtc_prob_estimate_t estimate, swapped;

	va.precision = vb.precision = pair.precision;
	struct subject a = empty(va), b = empty(vb);
	add_integers(a, first, first + pair.a);
	add_integers(b, first_of_b, first_of_b + pair.b);
	CHECK_OK(xtc_hll_intersection(a.sketch, b.sketch, &estimate));
	CHECK_OK(xtc_hll_intersection(b.sketch, a.sketch, &swapped));
	CHECK_RANGE(swapped.value - estimate.value, -1e-6, 1e-6);
	CHECK(0 <= estimate.low && covers(estimate, estimate.value));
	CHECK(estimate.value <= estimate_by(a.sketch, XTC_HLL_BEST).value &&
	      estimate.value <= estimate_by(b.sketch, XTC_HLL_BEST).value);
	destroy(a);
	destroy(b);
	return estimate;
}

TEST(count_of_an_intersection_is_exact_to_a_union_of_100, ANYWHERE)
{
	EACH_VARIANT (v, SKETCH | ONE_HASH) {
		for (uint64_t shared = 0; shared <= 100; shared += 2) {
			const uint64_t each = 50 + shared / 2;
			xtc_prob_estimate_t estimate =
			    overlap((struct pair){12, v.flags, 0, each, each, shared}, 0);
			note("%u shared", (unsigned)shared);
			CHECK(estimate.value == shared && estimate.low == shared &&
			      estimate.high == shared);
		}
	}
}

/*
 * Over 1,000 runs a coverage of 95.5% is measured to 0.7 points. A bell curve needs a width of 3.92
 * errors, and whole keys one more at each end. Near no overlap or all, the error is cut off more
 * than the interval is.
 */
static void check_overlaps(struct pair pair)
{
	const int runs = 1000, percents[] = {0, 5, 50, 100};

	EACH (percent, percents) {
		double covered = 0, width = 0, squares = 0;
		pair.shared = pair.a * (uint64_t)*percent / 100;
		note("%u of %u and %u keys", (unsigned)pair.shared, (unsigned)pair.a,
		     (unsigned)pair.b);
		for (int run = 0; run < runs; run++) {
			xtc_prob_estimate_t estimate = overlap(pair, (uint64_t)run);
			covered += covers(estimate, pair.shared);
			width += estimate.high - estimate.low;
			squares += pow(estimate.value - pair.shared, 2);
		}
		CHECK_RANGE(covered / runs, 0.93, 1);
		if (*percent == 50)
			CHECK_RANGE(width / runs, 0, 1.2 * 3.92 * sqrt(squares / runs) + 2);
	}
}

TEST(count_of_an_intersection_of_registers_has_honest_intervals, HEAVY)
{
	check_overlaps((struct pair){12, 0, XTC_PROB_CONCURRENT, 8000, 8000, 0});
}

TEST(count_of_an_intersection_of_tokens_and_registers_has_honest_intervals, LONG)
{
	check_overlaps((struct pair){14, XTC_HLL_SPARSE, 0, 4000, 4000, 0});
	check_overlaps((struct pair){8, 0, XTC_HLL_SPARSE, 60, 2000, 0});
}

TEST(count_of_an_intersection_of_tokens_has_honest_intervals, LONG)
{
	check_overlaps((struct pair){14, XTC_HLL_SPARSE, XTC_HLL_SPARSE, 4000, 4000, 0});
}
