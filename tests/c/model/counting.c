/* Operations that ask how many keys a handle holds. */
#include <math.h>

#include "model.h"

static void check_alike(xtc_prob_estimate_t got, xtc_prob_estimate_t due)
{
	CHECK(got.low >= 0 && got.low <= got.value && got.value <= got.high);
	CHECK(got.value == due.value && got.low == due.low && got.high == due.high);
}

/* Whether threads may share a sketch must make no difference to its answers. */
static struct subject unshared(const struct model *m)
{
	struct model plain = *m;

	plain.options.flags &= ~XTC_PROB_CONCURRENT;
	return rebuilt(&plain);
}

OPERATION(count, SKETCH, 8)
{
	const double keys = (double)a->model.keys.count;
	const int precision = a->model.options.precision;
	const xtc_hll_method_t method = below(XTC_HLL_SUPERLOGLOG + 1);
	struct subject fresh = unshared(&a->model);
	xtc_prob_estimate_t got, due;

	/* Six standard errors, for thousands of counts. It is the logarithm that is near normal. */
	const double factor = keys <= MOST_EXACT ? 1 : exp(6 * standard_error(precision));
	CHECK_RANGE(xtc_hll_count(a->s.sketch), keys / factor, keys * factor);
	CHECK_EQ(xtc_hll_count(a->s.sketch), xtc_hll_count(fresh.sketch));
	CHECK_EQ(sketch_info(a->s.sketch).exact, keys <= MOST_EXACT);
	CHECK_OK(xtc_hll_estimate(a->s.sketch, method, &got));
	CHECK_OK(xtc_hll_estimate(fresh.sketch, method, &due));
	check_alike(got, due);
	if (keys > MOST_EXACT)
		CHECK(got.low > MOST_EXACT);
	if (method == XTC_HLL_BEST)
		CHECK_RANGE(xtc_hll_count(a->s.sketch), got.value - 0.5, got.value + 0.5);
	destroy(fresh);
}

OPERATION(count_the_overlap, SKETCH, 4)
{
	xtc_prob_estimate_t got = {-1, -1, -1}, due;
	const int code = xtc_hll_intersection(a->s.sketch, b->s.sketch, &got);
	size_t both = 0;

	if (!model_compatible(&a->model, &b->model)) {
		CHECK(code == XTC_E_INVAL && got.value == -1);
		return;
	}
	CHECK_OK(code);
	for (unsigned key = 0; key < KEYS; key++)
		both += a->model.keys.has[key] && b->model.keys.has[key];
	if (a->model.keys.count + b->model.keys.count - both <= MOST_EXACT)
		CHECK(got.value == both);

	struct subject first = unshared(&a->model), second = unshared(&b->model);
	CHECK_OK(xtc_hll_intersection(first.sketch, second.sketch, &due));
	check_alike(got, due);
	destroy(first);
	destroy(second);
}

OPERATION(describe, FILTER, 3)
{
	const struct variant v = a->model.options;
	struct subject again = reloaded(a->s);
	const xtc_bloom_info_t got = filter_info(a->s.filter), due = filter_info(again.filter);

	CHECK(got.flags == v.flags && got.hash == v.hash && got.seed == v.seed);
	if (v.flags & XTC_BLOOM_FINGERPRINTS)
		CHECK_EQ(got.n_estimated, a->model.keys.count);
	else
		CHECK(got.n_expected == v.capacity && got.fp_rate == v.rate);
	CHECK(got.bits == due.bits ||
	      v.flags & XTC_BLOOM_FINGERPRINTS); /* The hint is not stored. */
	CHECK(got.bits_set == due.bits_set && got.probes == due.probes);
	CHECK(got.n_estimated == due.n_estimated && got.fp_rate_now == due.fp_rate_now);
	CHECK_RANGE(got.bits_set, a->model.keys.count > 0, got.bits);
	destroy(again);
}
