/* This library, used in each of its ways. */
#include <xtc_prob.h>

#include "bench.h"

static void *filter_with(size_t n, uint32_t flags)
{
	xtc_bloom_opts_t options = XTC_BLOOM_OPTS_INIT;
	xtc_bloom_t *filter = NULL;

	options.n_expected = n;
	options.fp_rate = RATE;
	options.flags = flags;
	require(xtc_bloom_create_ex(&options, &filter) == XTC_OK, "xtc_bloom_create_ex");
	return filter;
}

static void *classic(size_t n)
{
	return filter_with(n, 0);
}

static void *blocked(size_t n)
{
	return filter_with(n, XTC_BLOOM_BLOCKED);
}

static void filter_clear(void *filter)
{
	xtc_bloom_clear(filter);
}

static void filter_destroy(void *filter)
{
	xtc_bloom_destroy(filter);
}

static void add_each(void *filter, struct keys keys)
{
	EACH_KEY (key, keys)
		xtc_bloom_add(filter, key, keys.width);
}

static size_t lookup_each(void *filter, struct keys keys)
{
	size_t hits = 0;

	EACH_KEY (key, keys)
		hits += xtc_bloom_maybe_contains(filter, key, keys.width);
	return hits;
}

static void add_fixed(void *filter, struct keys keys)
{
	xtc_bloom_add_fixed(filter, keys.data, keys.width, keys.n);
}

static size_t lookup_fixed(void *filter, struct keys keys)
{
	return xtc_bloom_maybe_contains_fixed(filter, keys.data, keys.width, keys.n, NULL);
}

enum {
	SPANS = 1024
};

/* Moves keys into spans, as a user must, and returns how many. */
static size_t take_spans(struct keys *keys, xtc_prob_key_t spans[SPANS])
{
	size_t n = keys->n < SPANS ? keys->n : SPANS;

	for (size_t i = 0; i < n; i++)
		spans[i] = (xtc_prob_key_t){keys->data + i * keys->stride, keys->width};
	keys->data += n * keys->stride;
	keys->n -= n;
	return n;
}

static void add_spans(void *filter, struct keys keys)
{
	for (xtc_prob_key_t spans[SPANS]; keys.n > 0;)
		xtc_bloom_add_many(filter, spans, take_spans(&keys, spans));
}

static size_t lookup_spans(void *filter, struct keys keys)
{
	size_t hits = 0;

	for (xtc_prob_key_t spans[SPANS]; keys.n > 0;)
		hits +=
		    xtc_bloom_maybe_contains_many(filter, spans, take_spans(&keys, spans), NULL);
	return hits;
}

#define FILTER(name, create, add, lookup)                                                          \
	{                                                                                          \
		name, create, add, lookup, filter_destroy, filter_clear                            \
	}
const struct contender ours_single = FILTER("classic, single", classic, add_each, lookup_each),
                       ours_batch = FILTER("classic, _fixed", classic, add_fixed, lookup_fixed),
                       ours_spans = FILTER("classic, _many", classic, add_spans, lookup_spans),
                       ours_blocked_single =
                           FILTER("blocked, single", blocked, add_each, lookup_each),
                       ours_blocked_batch =
                           FILTER("blocked, _fixed", blocked, add_fixed, lookup_fixed);

static void *sketch_with(uint32_t flags)
{
	xtc_hll_opts_t options = XTC_HLL_OPTS_INIT;
	xtc_hll_t *sketch = NULL;

	options.precision = PRECISION;
	options.flags = flags;
	require(xtc_hll_create_ex(&options, &sketch) == XTC_OK, "xtc_hll_create_ex");
	return sketch;
}

static void *plain(size_t n)
{
	(void)n;
	return sketch_with(0);
}

static void *concurrent(size_t n)
{
	(void)n;
	return sketch_with(XTC_PROB_CONCURRENT);
}

static void sketch_clear(void *sketch)
{
	xtc_hll_clear(sketch);
}

static void sketch_destroy(void *sketch)
{
	xtc_hll_destroy(sketch);
}

static void count_each(void *sketch, struct keys keys)
{
	EACH_KEY (key, keys)
		xtc_hll_add(sketch, key, keys.width);
}

static void count_fixed(void *sketch, struct keys keys)
{
	xtc_hll_add_fixed(sketch, keys.data, keys.width, keys.n);
}

static void count_spans(void *sketch, struct keys keys)
{
	for (xtc_prob_key_t spans[SPANS]; keys.n > 0;)
		xtc_hll_add_many(sketch, spans, take_spans(&keys, spans));
}

#define SKETCH(name, create, add)                                                                  \
	{                                                                                          \
		name, create, add, NULL, sketch_destroy, sketch_clear                              \
	}
const struct contender ours_hll = SKETCH("HLL, single", plain, count_each),
                       ours_hll_batch = SKETCH("HLL, _fixed", plain, count_fixed),
                       ours_hll_spans = SKETCH("HLL, _many", plain, count_spans),
                       ours_hll_concurrent = SKETCH("HLL, concurrent", concurrent, count_each);
