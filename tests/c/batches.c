/* A batch equals single calls, in its answers and in the state that it leaves. */
#include "support/guard.h"
#include "support/subject.h"

enum {
	MOST = 1030,
	WIDEST = 300
};

/* Keys, spans and answers each end at a guard page. */
static struct guarded key_pages, span_pages, answer_pages;

static void map_pages(void)
{
	key_pages = guarded_map(MOST * WIDEST);
	span_pages = guarded_map(MOST * sizeof(xtc_prob_key_t));
	answer_pages = guarded_map(MOST);
	fill_random(key_pages.start, (size_t)(key_pages.end - key_pages.start), 1);
}

struct batch {
	xtc_prob_key_t *spans;
	size_t n;
	bool fixed; /* then the spans are the same keys as these: */
	const uint8_t *keys;
	size_t width;
};

static struct batch fixed_batch(size_t width, size_t n)
{
	struct batch batch = {(xtc_prob_key_t *)span_pages.end - n, n, true,
	                      key_pages.end - width * n, width};

	for (size_t i = 0; i < n; i++)
		batch.spans[i] = (xtc_prob_key_t){batch.keys + i * width, width};
	note("%zu keys of width %zu", n, width);
	return batch;
}

/* Keys of many lengths, with repeats, empty keys, and NULL spans that are no key. */
static struct batch ragged_batch(size_t n)
{
	struct batch batch = {.spans = (xtc_prob_key_t *)span_pages.end - n, .n = n};

	for (size_t i = 0; i < n; i++) {
		size_t len = (i + n) * 37 % (WIDEST + 1);
		if (i % 7 == 3)
			batch.spans[i] = (xtc_prob_key_t){NULL, i % 3};
		else
			batch.spans[i] = (xtc_prob_key_t){key_pages.end - len - i % 2 * i, len};
	}
	note("%zu ragged keys", n);
	return batch;
}

static size_t look_up(const xtc_bloom_t *b, struct batch batch, uint8_t *answers)
{
	if (batch.fixed)
		return xtc_bloom_maybe_contains_fixed(b, batch.keys, batch.width, batch.n, answers);
	return xtc_bloom_maybe_contains_many(b, batch.spans, batch.n, answers);
}

static void check_lookups(const xtc_bloom_t *b, struct batch batch)
{
	uint8_t *answers = memset(answer_pages.end - batch.n, 0x5a, batch.n);
	size_t hits = look_up(b, batch, answers), single_hits = 0;

	for (size_t i = 0; i < batch.n; i++) {
		CHECK_EQ(answers[i],
		         xtc_bloom_maybe_contains(b, batch.spans[i].data, batch.spans[i].len));
		single_hits += answers[i];
	}
	CHECK_EQ(hits, single_hits);
	CHECK_EQ(look_up(b, batch, NULL), single_hits);
}

static void add_singly(struct subject s, struct batch batch, size_t step)
{
	for (size_t i = 0; i < batch.n; i += step)
		add(s, batch.spans[i].data, batch.spans[i].len);
}

static void add_batch(struct subject s, struct batch batch)
{
	if (batch.fixed)
		add_fixed(s, batch.keys, batch.width, batch.n);
	else
		add_many(s, batch.spans, batch.n);
}

static void check_batch(struct variant v, struct batch batch)
{
	struct subject batched = empty(v), singly = empty(v);

	/* Every third key is there already, so that lookups both hit and miss. */
	add_singly(batched, batch, 3);
	add_singly(singly, batch, 3);
	if (v.kind == FILTER)
		check_lookups(batched.filter, batch);
	add_batch(batched, batch);
	add_singly(singly, batch, 1);
	CHECK(same(batched, singly));
	destroy(batched);
	destroy(singly);
}

static void check_batches_of(struct variant v, size_t n)
{
	const size_t widths[] = {0, 1, 3, 4, 8, 16, 17, 36, WIDEST};

	/* Small, to be quick, and so that a sparse sketch turns dense in the middle of a batch. */
	v.capacity = 200;
	v.precision = 9;
	check_batch(v, ragged_batch(n));
	EACH (width, widths)
		check_batch(v, fixed_batch(*width, n));
}

TEST(batch_of_every_length_to_200, HEAVY)
{
	map_pages();
	EACH_VARIANT (v, BOTH | GROWING | ONE_HASH)
		for (size_t n = 0; n <= 200; n++)
			check_batches_of(v, n);
}

TEST(batch_around_chunk_borders_with_every_hash, ANYWHERE)
{
	const size_t lengths[] = {0,  1,  7,   8,   9,   31,  32,  33,  63,
	                          64, 65, 127, 128, 129, 255, 256, 257, MOST};

	map_pages();
	EACH_VARIANT (v, BOTH | GROWING)
		EACH (n, lengths)
			check_batches_of(v, *n);
}

TEST(batch_of_every_width_to_300, ANYWHERE)
{
	map_pages();
	EACH_VARIANT (v, BOTH | GROWING | ONE_HASH)
		for (size_t width = 0; width <= WIDEST; width++)
			check_batch(v, fixed_batch(width, 19));
}

TEST(batch_with_any_number_of_probes_or_registers, ANYWHERE)
{
	map_pages();
	EACH_VARIANT (v, BOTH | ONE_HASH) {
		v.hash = XTC_PROB_HASH_DEFAULT;
		v.capacity = 300;
		v.rate = 0.6;
		for (v.precision = 4; v.precision <= 18; v.precision++) {
			check_batch(v, ragged_batch(MOST));
			check_batch(v, fixed_batch(8, MOST));
			v.rate *= v.flags & XTC_BLOOM_BLOCKED ? 0.4 : v.rate < 1e-3 ? 1e-5 : 0.3;
		}
	}
}

TEST(batch_with_a_null_array_has_no_keys_unless_they_are_empty, ANYWHERE)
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
	const size_t n = 40;

	for (int fixed = 0; fixed < 2; fixed++) {
		struct batch batch = fixed_batch(fixed ? 8 : 36, n);
		batch.fixed = fixed;
		add_batch(s, batch);
		batch = fixed_batch(batch.width, MOST);
		batch.fixed = fixed;
		check_lookups(s.filter, batch);
		CHECK_EQ(look_up(s.filter, batch, NULL), n);
	}
	xtc_bloom_info_t info = filter_info(s.filter);
	CHECK(info.bits > 5e9);
	CHECK_EQ(info.bits_set, 2 * n * info.probes);
}

TEST(batch_above_2_to_the_32_bits, HEAVY)
{
	map_pages();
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
