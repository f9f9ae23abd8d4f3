/* Any batch equals single calls in row order, in its answers and in what it leaves. */
#include "support/column.h"
#include "support/guard.h"

enum nulls {
	NO_NULLS,
	SOME_NULLS,
	RUNS_OF_NULLS,
	ALL_NULL
};

enum {
	RAGGED = LONGEST_KEY + 1 /* as a width: keys of many lengths */
};

static struct row rows[MOST_ROWS];

/* A third of the rows repeat an earlier one: the last, a near one or a far one. */
static void make_rows(size_t n, size_t width, enum nulls nulls)
{
	static uint8_t text[MOST_ROWS + LONGEST_KEY];
	const size_t distances[] = {1, 2, 7, 16, 64, 300};

	fill_random(text, sizeof(text), n);
	for (size_t i = 0; i < n; i++) {
		const size_t back = distances[i / 3 % LENGTH(distances)];
		const size_t len = width == RAGGED ? (i + n) * 37 % (i % 4 ? 40 : RAGGED) : width;
		rows[i].key =
		    i % 3 == 2 && back <= i ? rows[i - back].key : (xtc_prob_key_t){text + i, len};
		rows[i].is_null = nulls == ALL_NULL || (nulls == SOME_NULLS && text[i] % 4 == 0) ||
		                  (nulls == RUNS_OF_NULLS && i / 140 % 2 == 0);
	}
}

/* Ends at a guard page. */
static uint8_t *room_for_answers(size_t n)
{
	static struct guarded pages;

	if (!pages.start)
		pages = guarded_map(MOST_ROWS);
	return memset(pages.end - n, 0x5a, n);
}

/* Returns the number of hits. */
static size_t check_answers(const xtc_bloom_t *b, const xtc_prob_column_t *column,
                            const uint8_t *answers)
{
	size_t hits = 0;

	for (size_t i = 0; i < column->n; i++) {
		CHECK_EQ(answers[i], has_row(b, column->shape, rows[i]));
		hits += answers[i];
	}
	return hits;
}

static void check_lookup(const xtc_bloom_t *b, const xtc_prob_column_t *column)
{
	uint8_t *answers = room_for_answers(column->n);
	size_t hits = SIZE_MAX;

	CHECK_OK(xtc_bloom_maybe_contains_column(b, column, answers, NULL));
	CHECK_OK(xtc_bloom_maybe_contains_column(b, column, NULL, &hits));
	CHECK_EQ(hits, check_answers(b, column, answers));
}

/* Holds every fifth row, null or not, so that lookups both hit and miss. */
static struct subject primed(struct variant v, const xtc_prob_column_t *column)
{
	struct subject s = empty(v);

	for (size_t i = 0; i < column->n; i += 5)
		add_row(s, column->shape, (struct row){rows[i].key, false});
	return s;
}

static void check_test_and_add(struct variant v, const xtc_prob_column_t *column)
{
	struct subject batched = primed(v, column), unasked = primed(v, column),
	               singly = primed(v, column);
	uint8_t *answers = room_for_answers(column->n);
	size_t hits = SIZE_MAX, single_hits = 0;

	CHECK_OK(xtc_bloom_test_and_add_column(batched.filter, column, answers, &hits));
	CHECK_OK(xtc_bloom_test_and_add_column(unasked.filter, column, NULL, NULL));
	for (size_t i = 0; i < column->n; i++) {
		CHECK_EQ(answers[i], has_row(singly.filter, column->shape, rows[i]));
		add_row(singly, column->shape, rows[i]);
		single_hits += answers[i];
	}
	CHECK_EQ(hits, single_hits);
	CHECK(same(batched, singly) && same(unasked, singly));
	destroy(batched);
	destroy(unasked);
	destroy(singly);
}

/* The _many and _fixed calls take two of the shapes, without nulls. */
static void add_array(struct subject s, const xtc_prob_column_t *c)
{
	if (c->shape == XTC_PROB_SPANS)
		add_many(s, (const xtc_prob_key_t *)c->data + c->first, c->n);
	else
		add_fixed(s, (const uint8_t *)c->data + c->first * c->width, c->width, c->n);
}

static size_t look_up_array(const xtc_bloom_t *b, const xtc_prob_column_t *c, uint8_t *answers)
{
	if (c->shape == XTC_PROB_SPANS)
		return xtc_bloom_maybe_contains_many(b, (const xtc_prob_key_t *)c->data + c->first,
		                                     c->n, answers);
	return xtc_bloom_maybe_contains_fixed(b, (const uint8_t *)c->data + c->first * c->width,
	                                      c->width, c->n, answers);
}

static bool is_array(const xtc_prob_column_t *column)
{
	for (size_t i = 0; i < column->n; i++)
		if (rows[i].is_null)
			return false;
	return column->data && column->shape <= XTC_PROB_FIXED;
}

static void check_array(struct variant v, const xtc_prob_column_t *column, struct subject singly)
{
	struct subject batched = primed(v, column);

	if (v.kind == FILTER) {
		uint8_t *answers = room_for_answers(column->n);
		const size_t hits = look_up_array(batched.filter, column, answers);
		CHECK_EQ(hits, check_answers(batched.filter, column, answers));
		CHECK_EQ(hits, look_up_array(batched.filter, column, NULL));
	}
	add_array(batched, column);
	CHECK(same(batched, singly));
	destroy(batched);
}

static void check_column(struct variant v, const xtc_prob_column_t *column)
{
	struct subject batched = primed(v, column), singly = primed(v, column);

	if (v.kind == FILTER) {
		check_lookup(batched.filter, column);
		check_test_and_add(v, column);
	}
	CHECK_OK(add_column(batched, column));
	for (size_t i = 0; i < column->n; i++)
		add_row(singly, column->shape, rows[i]);
	CHECK(same(batched, singly));
	if (is_array(column))
		check_array(v, column, singly);
	destroy(batched);
	destroy(singly);
}

/* Checks each shape that can hold such rows, on each variant. */
static void check_rows(unsigned kinds, size_t n, size_t first, size_t width, enum nulls nulls)
{
	make_rows(n, width, nulls);
	EACH (shape, shapes) {
		if ((*shape == XTC_PROB_FIXED && width == RAGGED) ||
		    (*shape == XTC_PROB_IDS && width != sizeof(uint64_t)))
			continue;
		const xtc_prob_column_t column = column_of(*shape, rows, n, first);
		note("shape %d, %zu rows from %zu, width %zu, nulls %d", *shape, n, first, width,
		     nulls);
		EACH_VARIANT (v, kinds | GROWING) {
			/* So that one batch overfills a filter, or turns a sketch dense. */
			v.capacity = 100;
			v.precision = 9;
			check_column(v, &column);
		}
	}
}

TEST(column_around_chunk_borders_with_every_hash, ANYWHERE)
{
	const size_t lengths[] = {0, 1, 7, 8, 9, 31, 32, 33, 63, 64, 65, 128, 129, 256, 257, 1030};

	EACH (n, lengths) {
		const size_t turn = (size_t)(n - lengths);
		check_rows(BOTH, *n, turn % 3, RAGGED, turn % 2 ? SOME_NULLS : NO_NULLS);
		check_rows(BOTH, *n, turn % 3, 8, turn % 2 ? NO_NULLS : SOME_NULLS);
	}
}

TEST(column_with_nulls_from_any_first_row, ANYWHERE)
{
	const size_t firsts[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 63, 64, 65, 333};

	EACH (first, firsts) {
		for (enum nulls nulls = NO_NULLS; nulls <= ALL_NULL; nulls++) {
			check_rows(BOTH | ONE_HASH, 300 + *first % 2, *first, RAGGED, nulls);
			check_rows(BOTH | ONE_HASH, 3 + *first, *first, 8, nulls);
		}
	}
}

TEST(column_of_every_length_to_200, LONG)
{
	for (size_t n = 0; n <= 200; n++) {
		check_rows(BOTH | ONE_HASH, n, n % 11, RAGGED, n % 3 ? NO_NULLS : SOME_NULLS);
		check_rows(BOTH | ONE_HASH, n, n % 11, 8, n % 3 ? SOME_NULLS : NO_NULLS);
	}
}

TEST(column_with_keys_of_every_length_to_300, ANYWHERE)
{
	for (size_t width = 0; width <= LONGEST_KEY; width++)
		check_rows(BOTH | ONE_HASH, 31 + width % 4, 0, width, NO_NULLS);
}

TEST(column_with_keys_of_every_length_to_300_and_every_hash, LONG)
{
	for (size_t width = 0; width <= LONGEST_KEY; width++)
		check_rows(BOTH, 10, 1, width, NO_NULLS);
}

/* The other tests put a guard page after the keys. A hash may also read a key backward. */
TEST(column_reads_nothing_before_a_key, ANYWHERE)
{
	const struct guarded pages = guarded_map(LONGEST_KEY);
	xtc_prob_key_t spans[LONGEST_KEY + 1];
	xtc_prob_column_t column = XTC_PROB_COLUMN_INIT;

	fill_random(pages.start, LONGEST_KEY, 1);
	column.data = spans;
	column.n = LENGTH(spans);
	/* The longest key of a chunk chooses the kernel for the others. */
	for (size_t step = 1; step <= 3; step += 2) {
		for (size_t i = 0; i < column.n; i++)
			rows[i].key = spans[i] = (xtc_prob_key_t){pages.start, i * step % column.n};
		EACH_VARIANT (v, BOTH | GROWING)
			check_column(v, &column);
	}
	guarded_unmap(pages);
}

TEST(column_of_one_key_is_new_only_once, ANYWHERE)
{
	const size_t n = 500;
	size_t hits;

	for (size_t i = 0; i < n; i++)
		rows[i] = (struct row){{"the same", 8}, i == 0};
	EACH (shape, shapes) {
		const xtc_prob_column_t column = column_of(*shape, rows, n, 0);
		EACH_VARIANT (v, FILTER | GROWING) {
			struct subject s = empty(v);
			uint8_t *answers = room_for_answers(n);
			CHECK_OK(xtc_bloom_test_and_add_column(s.filter, &column, answers, &hits));
			CHECK(answers[0] == 0 && answers[1] == 0 && hits == n - 2);
			destroy(s);
		}
	}
}

TEST(column_without_data_may_hold_empty_keys, ANYWHERE)
{
	make_rows(40, 0, SOME_NULLS);
	EACH (shape, shapes) {
		if (*shape == XTC_PROB_SPANS || *shape == XTC_PROB_IDS)
			continue;
		xtc_prob_column_t column = column_of(*shape, rows, 40, 0);
		column.data = NULL;
		note("shape %d", *shape);
		EACH_VARIANT (v, BOTH | GROWING)
			check_column(v, &column);
	}
}

TEST(column_without_rows_needs_no_arrays, ANYWHERE)
{
	xtc_prob_column_t column = XTC_PROB_COLUMN_INIT;

	EACH (shape, shapes) {
		column.shape = *shape;
		EACH_VARIANT (v, BOTH | GROWING | ONE_HASH)
			check_column(v, &column);
	}
}

TEST(column_span_without_a_pointer_is_empty_or_no_key, ANYWHERE)
{
	xtc_prob_key_t spans[70];
	xtc_prob_column_t column = XTC_PROB_COLUMN_INIT;

	make_rows(LENGTH(spans), RAGGED, NO_NULLS);
	for (size_t i = 0; i < LENGTH(spans); i++) {
		if (i % 4 == 1)
			rows[i].key = (xtc_prob_key_t){NULL, i % 3};
		spans[i] = rows[i].key;
	}
	column.data = spans;
	column.n = LENGTH(spans);
	EACH_VARIANT (v, BOTH | GROWING)
		check_column(v, &column);
}

TEST(column_with_any_number_of_probes_or_registers, ANYWHERE)
{
	const xtc_prob_shape_t arrays[] = {XTC_PROB_SPANS, XTC_PROB_FIXED};

	EACH (shape, arrays) {
		make_rows(1030, *shape == XTC_PROB_SPANS ? RAGGED : 8, NO_NULLS);
		const xtc_prob_column_t column = column_of(*shape, rows, 1030, 0);
		EACH_VARIANT (v, BOTH | ONE_HASH) {
			v.hash = XTC_PROB_HASH_DEFAULT;
			v.capacity = 300;
			v.rate = 0.6;
			for (v.precision = 4; v.precision <= 18; v.precision++) {
				check_column(v, &column);
				v.rate *= v.flags & XTC_BLOOM_BLOCKED ? 0.4
				          : v.rate < 1e-3             ? 1e-5
				                                      : 0.3;
			}
		}
	}
}

TEST(column_as_a_null_array_has_no_keys_unless_they_are_empty, ANYWHERE)
{
	EACH_VARIANT (v, BOTH | GROWING | ONE_HASH) {
		struct subject s = empty(v), singly = empty(v);
		uint8_t answers[3] = {9, 9, 9};

		add_many(s, NULL, 0);
		add_many(s, NULL, 3);
		add_fixed(s, NULL, 8, 3);
		CHECK(same(s, singly));
		add_fixed(s, NULL, 0, 3);
		for (int i = 0; i < 3; i++)
			add(singly, NULL, 0);
		CHECK(same(s, singly));
		if (v.kind == FILTER) {
			CHECK_EQ(xtc_bloom_maybe_contains_many(s.filter, NULL, 3, NULL), 0);
			CHECK_EQ(xtc_bloom_maybe_contains_fixed(s.filter, NULL, 0, 3, NULL), 3);
			CHECK_EQ(xtc_bloom_maybe_contains_fixed(s.filter, NULL, 8, 3, answers), 0);
			CHECK(answers[0] == 0 && answers[1] == 0 && answers[2] == 0);
		}
		destroy(s);
		destroy(singly);
	}
}

/*
 * Exports would triple the memory. Instead, single lookups show that the batches set every bit that
 * single adds do, and the count of bits shows that they set no other.
 */
static void check_huge(struct subject s)
{
	const size_t n = 1030, added = 40;
	static uint8_t text[MOST_ROWS * 36];

	fill_random(text, sizeof(text), 1);
	for (xtc_prob_shape_t shape = XTC_PROB_SPANS; shape <= XTC_PROB_FIXED; shape++) {
		const size_t width = shape == XTC_PROB_FIXED ? 8 : 36;
		for (size_t i = 0; i < n; i++)
			rows[i] = (struct row){{text + i * width, width}, false};
		xtc_prob_column_t column = column_of(shape, rows, added, 0);
		add_array(s, &column);
		column = column_of(shape, rows, n, 0);
		check_lookup(s.filter, &column);
		CHECK_EQ(look_up_array(s.filter, &column, NULL), added);
	}
	xtc_bloom_info_t info = filter_info(s.filter);
	CHECK(info.bits > 5e9);
	CHECK_EQ(info.bits_set, 2 * added * info.probes);
}

TEST(column_above_2_to_the_32_bits, LONG)
{
	EACH_VARIANT (v, FILTER | ONE_HASH) {
		struct subject s = unmade(FILTER);
		v.capacity = 560000000;
		int code = create_ex(v, &s);
		if (code == XTC_E_NOMEM)
			skip("no gigabyte to spare");
		CHECK_OK(code);
		check_huge(s);
		destroy(s);
	}
}
