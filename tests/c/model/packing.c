/* Operations on stored bytes: packing, merging from them, and asking what they are. */
#include "model.h"

/* The packed form drops the flags and the additions, and comes back sparse if it has tokens. */
static void model_pack(struct model *m)
{
	m->options.flags = m->has_tokens ? XTC_HLL_SPARSE : 0;
	m->additions = 0;
}

/* Either form of the handle, with the model of its import, which lasts until the next call. */
static struct bytes store(const struct slot *slot, const struct model **stored)
{
	static struct model m;

	m = slot->model;
	*stored = &m;
	if (slot->s.kind == FILTER || one_in(2))
		return exported(slot->s);
	model_pack(&m);
	return packed(slot->s.sketch);
}

OPERATION(pack_and_import, SKETCH, 3)
{
	struct subject fresh = rebuilt(&b->model), imported = unmade(SKETCH);
	struct bytes got = packed(b->s.sketch), due = packed(fresh.sketch);

	CHECK(same_bytes(got, due));
	CHECK_OK(import(got.data, got.len, &imported));
	CHECK_EQ(xtc_hll_count(imported.sketch), xtc_hll_count(b->s.sketch));
	inherit(a, imported, b);
	model_pack(&a->model);
	destroy(fresh);
	free(got.data);
	free(due.data);
}

OPERATION(merge_bytes, SKETCH, 8)
{
	const struct model *source;
	struct bytes stored = store(b, &source);
	const struct variant ours = a->model.options, theirs = source->options;
	const bool fits = ours.hash == theirs.hash && ours.seed == theirs.seed &&
	                  (theirs.precision >= ours.precision || source->has_tokens);

	CHECK_EQ(xtc_hll_merge_bytes(a->s.sketch, stored.data, stored.len),
	         fits ? XTC_OK : XTC_E_INVAL);
	if (fits)
		model_merge(&a->model, source);
	free(stored.data);
}

OPERATION(explain, BOTH, 3)
{
	const struct model *source;
	struct bytes stored = store(b, &source);

	CHECK(xtc_prob_explain(stored.data, stored.len) == NULL);
	spoil(&stored);
	CHECK(xtc_prob_explain(stored.data, stored.len) != NULL);
	if (a->s.kind == SKETCH)
		CHECK(xtc_hll_merge_bytes(a->s.sketch, stored.data, stored.len) < 0);
	free(stored.data);
}

OPERATION(create_from_a_peek, BOTH, 2)
{
	const struct model *source;
	struct bytes stored = store(b, &source);
	const size_t len = stored.len > 64 && one_in(2) ? 64 : stored.len;
	xtc_bloom_opts_t filter = XTC_BLOOM_OPTS_INIT;
	xtc_hll_opts_t sketch = XTC_HLL_OPTS_INIT;
	struct subject s = unmade(b->s.kind);

	CHECK_EQ(xtc_bloom_peek(stored.data, len, &filter),
	         s.kind == FILTER ? XTC_OK : XTC_E_INVAL);
	CHECK_EQ(xtc_hll_peek(stored.data, len, &sketch), s.kind == SKETCH ? XTC_OK : XTC_E_INVAL);
	CHECK_OK(s.kind == FILTER ? xtc_bloom_create_ex(&filter, &s.filter)
	                          : xtc_hll_create_ex(&sketch, &s.sketch));
	replace(a, s);
	model_reset(&a->model, source->options);
	free(stored.data);
}
