/* The thirteen functions of xtc's own module, and its error codes. */
#include <math.h>

#include "support/keys.h"

static void check_filter_refused(size_t capacity, double rate, int code)
{
	xtc_bloom_t *b = UNTOUCHED;

	note("%zu keys at %g", capacity, rate);
	CHECK_EQ(xtc_bloom_init(&b, capacity, rate), code);
	CHECK_EQ(xtc_bloom_create(capacity, rate, &b), code);
	CHECK(b == UNTOUCHED);
}

TEST(dropin_refuses_a_null_output, ANYWHERE)
{
	CHECK_EQ(xtc_bloom_init(NULL, 10, 0.01), XTC_E_INVAL);
	CHECK_EQ(xtc_bloom_create(10, 0.01, NULL), XTC_E_INVAL);
	CHECK_EQ(xtc_hll_init(NULL, 14), XTC_E_INVAL);
	CHECK_EQ(xtc_hll_create(14, NULL), XTC_E_INVAL);
}

TEST(dropin_refuses_a_rate_outside_0_to_1, ANYWHERE)
{
	const double rates[] = {0, -0.0, 1, 2, -1, NAN, INFINITY, -INFINITY};

	EACH (rate, rates) {
		check_filter_refused(100, *rate, XTC_E_INVAL);
		check_filter_refused(SIZE_MAX, *rate, XTC_E_INVAL);
	}
}

TEST(dropin_refuses_a_filter_that_cannot_fit, ANYWHERE)
{
	check_filter_refused(SIZE_MAX, 0.01, XTC_E_NOMEM);
	check_filter_refused(SIZE_MAX, 5e-324, XTC_E_NOMEM);
	check_filter_refused(SIZE_MAX / 2 + 1, 0.01, XTC_E_NOMEM);
	check_filter_refused((size_t)fmin(1e18, (double)(SIZE_MAX / 2)), 0.01, XTC_E_NOMEM);
	check_filter_refused(SIZE_MAX / 1024, 1e-300, XTC_E_NOMEM);
	use_the_library();
}

TEST(dropin_refuses_a_precision_outside_4_to_18, ANYWHERE)
{
	const int precisions[] = {INT32_MIN, -1, 0, 3, 19, 64, 256 + 14, INT32_MAX};

	EACH (precision, precisions) {
		xtc_hll_t *h = UNTOUCHED;
		note("precision %d", *precision);
		CHECK_EQ(xtc_hll_init(&h, *precision), XTC_E_INVAL);
		CHECK_EQ(xtc_hll_create(*precision, &h), XTC_E_INVAL);
		CHECK(h == UNTOUCHED);
	}
}

TEST(dropin_accepts_odd_filters, ANYWHERE)
{
	const struct {
		size_t capacity;
		double rate;
	} filters[] = {{0, 0.01}, {3, 0.99}, {1, 5e-324}, {1, 1 - 0x1p-53}, {1000000, 0.999999}};

	EACH (odd, filters) {
		note("%zu keys at %g", odd->capacity, odd->rate);
		xtc_bloom_t *b = new_filter(odd->capacity, odd->rate);
		CHECK_EQ(filter_hits(b, 0, 3), 0);
		filter_add_range(b, 0, 3);
		CHECK_EQ(filter_hits(b, 0, 3), 3);
		xtc_bloom_destroy(b);
	}
}

TEST(dropin_spellings_are_interchangeable, ANYWHERE)
{
	xtc_bloom_t *b, *created_b = new_filter(1000, 0.1);
	xtc_hll_t *h, *created_h = new_sketch(12);

	CHECK_OK(xtc_bloom_init(&b, 1000, 0.1));
	CHECK_OK(xtc_hll_init(&h, 12));
	filter_add_range(b, 0, 1000);
	filter_add_range(created_b, 0, 1000);
	sketch_add_range(h, 0, 5000);
	sketch_add_range(created_h, 0, 5000);
	CHECK_EQ(filter_hits(b, 0, 20000), filter_hits(created_b, 0, 20000));
	CHECK_EQ(xtc_hll_count(h), xtc_hll_count(created_h));
	xtc_bloom_destroy(b);
	xtc_bloom_fini(created_b);
	xtc_hll_destroy(h);
	xtc_hll_fini(created_h);
}

TEST(dropin_ignores_a_null_handle, ANYWHERE)
{
	xtc_bloom_add(NULL, "key", 3);
	xtc_hll_add(NULL, "key", 3);
	xtc_bloom_fini(NULL);
	xtc_bloom_destroy(NULL);
	xtc_hll_fini(NULL);
	xtc_hll_destroy(NULL);
	CHECK_EQ(xtc_bloom_maybe_contains(NULL, "key", 3), 0);
	CHECK_EQ(xtc_hll_count(NULL), 0);
}

TEST(dropin_merge_needs_two_sketches_of_one_precision, ANYWHERE)
{
	xtc_hll_t *coarse = new_sketch(10), *fine = new_sketch(11);

	sketch_add_range(coarse, 0, 30);
	sketch_add_range(fine, 30, 70);
	CHECK_EQ(xtc_hll_merge(coarse, fine), XTC_E_INVAL);
	CHECK_EQ(xtc_hll_merge(fine, coarse), XTC_E_INVAL);
	CHECK_EQ(xtc_hll_merge(coarse, NULL), XTC_E_INVAL);
	CHECK_EQ(xtc_hll_merge(NULL, fine), XTC_E_INVAL);
	CHECK_EQ(xtc_hll_merge(NULL, NULL), XTC_E_INVAL);
	CHECK_OK(xtc_hll_merge(fine, fine));
	CHECK_EQ(xtc_hll_count(coarse), 30);
	CHECK_EQ(xtc_hll_count(fine), 40);
	xtc_hll_destroy(coarse);
	xtc_hll_destroy(fine);
}

TEST(dropin_error_codes_are_those_of_xtc, ANYWHERE)
{
	const struct {
		enum xtc_err code;
		const char *text;
	} descending[] = {
	    {XTC_OK, "ok"},
	    {XTC_E_INVAL, "invalid argument"},
	    {XTC_E_NOMEM, "out of memory"},
	    {XTC_E_NOSYS, "not implemented on this platform"},
	    {XTC_E_RANGE, "numeric out of range"},
	    {XTC_E_AGAIN, "resource temporarily unavailable"},
	    {XTC_E_INTERNAL, "internal invariant violation"},
	    {XTC_E_RESOURCE, "resource cap reached"},
	    {XTC_E_DEADLK, "deadlock victim"},
	    {XTC_E_VERSION, "version mismatch"},
	    {XTC_E_ABORTED, "operation aborted"},
	    {XTC_E_NOTFOUND, "requested item does not exist"},
	    {XTC_E_IO, "I/O error"},
	    {XTC_E_EXIST, "already exists"},
	    {XTC_E_STATE, "not allowed in this state or context"},
	};

	EACH (error, descending) {
		note("%s", error->text);
		CHECK_EQ(error->code, descending - error);
		CHECK(strcmp(xtc_strerror(error->code), error->text) == 0);
	}
	CHECK(strcmp(xtc_strerror(1), "unknown") == 0);
	CHECK(strcmp(xtc_strerror(-15), "unknown") == 0);
}
