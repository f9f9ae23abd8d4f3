/* Operations that add keys or look them up: singly, in batches and in columns. */
#include "model.h"

OPERATION(add_one, BOTH, 12)
{
	const unsigned key = pick_key(&a->model.keys, below(FAMILIES));

	add_key(a->s, key);
	model_add(&a->model, key);
}

OPERATION(add_no_key, BOTH, 1)
{
	add(a->s, NULL, 1 + below(20));
}

/* The sketches change their form just past these sizes, which batches would mostly jump over. */
OPERATION(add_up_to_a_border, SKETCH, 3)
{
	const size_t borders[] = {MOST_EXACT, ((size_t)1 << a->model.options.precision) / 4};
	const size_t border = PICK(borders), goal = border - 1 + below(3);

	while (a->model.keys.count < goal && goal < KEYS / 2) {
		const unsigned key = (unsigned)below(KEYS);
		add_key(a->s, key);
		model_add(&a->model, key);
	}
}

OPERATION(test_and_add_one, FILTER, 6)
{
	const unsigned key = pick_key(&a->model.keys, below(IDS));
	const bool was_found = has_key(a->s.filter, key);

	CHECK_EQ(xtc_bloom_test_and_add(a->s.filter, bytes_of(key).data, bytes_of(key).len),
	         was_found);
	model_add(&a->model, key);
}

static void model_add_batch(struct model *m, const struct batch *batch)
{
	for (size_t i = 0; i < batch->n; i++)
		if (!batch->rows[i].is_null)
			model_add(m, batch->keys[i]);
}

/* As the _many or the _fixed calls take them. */
static xtc_prob_column_t as_array(const struct batch *batch)
{
	const bool is_fixed = batch->family != RAGGED && one_in(2);

	return column_of(is_fixed ? XTC_PROB_FIXED : XTC_PROB_SPANS, batch->rows, batch->n, 0);
}

/* Makes some rows null, too. */
static xtc_prob_column_t as_column(struct batch *batch)
{
	const xtc_prob_shape_t for_bytes[] = {XTC_PROB_SPANS, XTC_PROB_OFFSETS32,
	                                      XTC_PROB_OFFSETS64, XTC_PROB_FIXED};
	const size_t choice = below(LENGTH(for_bytes) - (batch->family == RAGGED));
	const size_t rarity = one_in(2) ? SIZE_MAX : 1 + below(10);

	for (size_t i = 0; i < batch->n; i++)
		batch->rows[i].is_null = one_in(rarity);
	return column_of(batch->family == IDS ? XTC_PROB_IDS : for_bytes[choice], batch->rows,
	                 batch->n, below(70));
}

OPERATION(add_an_array, BOTH, 5)
{
	const struct batch *batch = pick_batch(&a->model.keys, below(IDS));
	const xtc_prob_column_t array = as_array(batch);

	if (array.shape == XTC_PROB_FIXED)
		add_fixed(a->s, array.data, array.width, array.n);
	else
		add_many(a->s, array.data, array.n);
	model_add_batch(&a->model, batch);
}

OPERATION(add_a_column, BOTH, 5)
{
	struct batch *batch = pick_batch(&a->model.keys, below(FAMILIES));
	const xtc_prob_column_t column = as_column(batch);

	CHECK_OK(add_column(a->s, &column));
	model_add_batch(&a->model, batch);
}

/* Single calls on s must give the same answers. */
static void check_answers(struct subject s, const struct batch *batch, const uint8_t *answers,
                          size_t hits, bool adding)
{
	for (size_t i = 0; i < batch->n; i++) {
		const bool is_key = !batch->rows[i].is_null;
		CHECK_EQ(answers[i], is_key && has_key(s.filter, batch->keys[i]));
		hits -= answers[i];
		if (adding && is_key)
			add_key(s, batch->keys[i]);
	}
	CHECK_EQ(hits, 0);
}

OPERATION(test_and_add_a_column, FILTER, 5)
{
	struct batch *batch = pick_batch(&a->model.keys, below(FAMILIES));
	const xtc_prob_column_t column = as_column(batch);
	struct subject before = unmade(FILTER);
	uint8_t answers[LARGEST_BATCH];
	size_t hits;

	CHECK_OK(copy(a->s, &before));
	CHECK_OK(xtc_bloom_test_and_add_column(a->s.filter, &column, answers, &hits));
	check_answers(before, batch, answers, hits, true);
	model_add_batch(&a->model, batch);
	destroy(before);
}

static void look_up_an_array(struct subject s, const struct model *m)
{
	const struct batch *batch = pick_batch(&m->keys, below(IDS));
	const xtc_prob_column_t array = as_array(batch);
	uint8_t answers[LARGEST_BATCH];
	const size_t hits =
	    array.shape == XTC_PROB_FIXED
	        ? xtc_bloom_maybe_contains_fixed(s.filter, array.data, array.width, array.n,
	                                         answers)
	        : xtc_bloom_maybe_contains_many(s.filter, array.data, array.n, answers);

	check_answers(s, batch, answers, hits, false);
}

static void look_up_a_column(struct subject s, const struct model *m)
{
	struct batch *batch = pick_batch(&m->keys, below(FAMILIES));
	const xtc_prob_column_t column = as_column(batch);
	uint8_t answers[LARGEST_BATCH];
	size_t hits;

	CHECK_OK(xtc_bloom_maybe_contains_column(s.filter, &column, answers, &hits));
	check_answers(s, batch, answers, hits, false);
}

void check_lookups(struct subject s, const struct model *m)
{
	for (size_t i = 0; i < m->keys.count; i++)
		CHECK(has_key(s.filter, m->keys.in_order[i]));
	look_up_an_array(s, m);
	look_up_a_column(s, m);
}

OPERATION(look_up, FILTER, 8)
{
	check_lookups(a->s, &a->model);
}
