/* Operations that merge, intersect and fold. Handles that do not fit must stay as they are. */
#include "model.h"

void merge_from(struct slot *a, struct subject source, const struct model *m)
{
	const bool fits = model_compatible(&a->model, m);

	CHECK_EQ(merge(a->s, source), fits ? XTC_OK : XTC_E_INVAL);
	if (fits)
		model_merge(&a->model, m);
}

void intersect_with(struct slot *a, struct subject source, const struct model *m)
{
	const bool fits = model_compatible(&a->model, m);

	CHECK_EQ(xtc_bloom_intersect(a->s.filter, source.filter), fits ? XTC_OK : XTC_E_INVAL);
	if (fits)
		model_intersect(&a->model, m);
}

OPERATION(merge_one, BOTH, 8)
{
	merge_from(a, b->s, &b->model);
}

OPERATION(intersect, FILTER, 4)
{
	intersect_with(a, b->s, &b->model);
}

/* The sources repeat, and may include the destination. The longest lists are worth a thread. */
OPERATION(merge_many, SKETCH, 4)
{
	const struct slot *picked[100];
	const xtc_hll_t *sources[LENGTH(picked)];
	const size_t n = below(one_in(8) ? LENGTH(picked) : 4);
	bool all_fit = true;

	for (size_t i = 0; i < n; i++) {
		picked[i] = pick_slot();
		if (!model_compatible(&a->model, &picked[i]->model) && !one_in(n))
			picked[i] = a;
		sources[i] = picked[i]->s.sketch;
		all_fit &= model_compatible(&a->model, &picked[i]->model);
	}
	CHECK_EQ(xtc_hll_merge_many(a->s.sketch, sources, n, (unsigned)below(4)),
	         all_fit ? XTC_OK : XTC_E_INVAL);
	for (size_t i = 0; all_fit && i < n; i++)
		model_merge(&a->model, &picked[i]->model);
}

OPERATION(fold, SKETCH, 2)
{
	const int precision = a->model.options.precision - (one_in(4) ? (int)below(4) : 0);
	struct subject folded = b->s; /* The output overwrites the argument. */
	const int code = xtc_hll_fold(folded.sketch, precision, &folded.sketch);

	if (precision < 4 || precision > b->model.options.precision) {
		CHECK(code == XTC_E_INVAL && folded.handle == b->s.handle);
		return;
	}
	CHECK_OK(code);
	inherit(a, folded, b);
	model_fold(&a->model, precision);
}
