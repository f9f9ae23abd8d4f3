/*
 * A build of this library, in each way that release 1.0 can be used. The file that includes this
 * defines OF_BUILD(name), which gives each definition that build's prefix, and LABEL(name).
 */

void *OF_BUILD(filter_with)(size_t n, uint32_t flags, uint64_t seed)
{
	xtc_bloom_opts_t options = XTC_BLOOM_OPTS_INIT;
	xtc_bloom_t *filter = NULL;

	options.n_expected = n;
	options.fp_rate = RATE;
	options.flags = flags;
	options.seed = seed;
	require(xtc_bloom_create_ex(&options, &filter) == XTC_OK, "xtc_bloom_create_ex");
	return filter;
}

static void *classic(size_t n)
{
	return OF_BUILD(filter_with)(n, 0, 0);
}

static void *blocked(size_t n)
{
	return OF_BUILD(filter_with)(n, XTC_BLOOM_BLOCKED, 0);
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
	EACH_KEY(keys, xtc_bloom_add(filter, key, length));
}

static size_t lookup_each(void *filter, struct keys keys)
{
	size_t hits = 0;

	EACH_KEY(keys, hits += xtc_bloom_maybe_contains(filter, key, length));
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

/* Takes the next keys. Those that are not yet spans are put in the buffer, as a user must. */
static struct keys take_spans(struct keys *keys, xtc_prob_key_t buffer[SPANS])
{
	struct keys taken = *keys;

	if (!taken.spans) {
		taken.spans = buffer;
		taken.n = keys->n < SPANS ? keys->n : SPANS;
		for (size_t i = 0; i < taken.n; i++)
			buffer[i] = (xtc_prob_key_t){keys->data + i * keys->stride, keys->width};
		keys->data += taken.n * keys->stride;
	}
	keys->n -= taken.n;
	return taken;
}

#define EACH_BATCH(keys, statement)                                                                \
	for (xtc_prob_key_t buffer[SPANS]; (keys).n > 0;) {                                        \
		struct keys batch = take_spans(&(keys), buffer);                                   \
		statement;                                                                         \
	}

static void add_spans(void *filter, struct keys keys)
{
	EACH_BATCH(keys, xtc_bloom_add_many(filter, batch.spans, batch.n));
}

static size_t lookup_spans(void *filter, struct keys keys)
{
	size_t hits = 0;

	EACH_BATCH(keys, hits += xtc_bloom_maybe_contains_many(filter, batch.spans, batch.n, NULL));
	return hits;
}

#define FILTER(name, create, add, lookup)                                                          \
	{                                                                                          \
		LABEL(name), create, add, lookup, filter_destroy, filter_clear                     \
	}
const struct contender
    OF_BUILD(single) = FILTER("classic, single", classic, add_each, lookup_each),
    OF_BUILD(batch) = FILTER("classic, _fixed", classic, add_fixed, lookup_fixed),
    OF_BUILD(spans) = FILTER("classic, _many", classic, add_spans, lookup_spans),
    OF_BUILD(blocked_single) = FILTER("blocked, single", blocked, add_each, lookup_each),
    OF_BUILD(blocked_batch) = FILTER("blocked, _fixed", blocked, add_fixed, lookup_fixed),
    OF_BUILD(blocked_spans) = FILTER("blocked, _many", blocked, add_spans, lookup_spans);

void *OF_BUILD(sketch_with)(uint32_t flags, uint64_t seed)
{
	xtc_hll_opts_t options = XTC_HLL_OPTS_INIT;
	xtc_hll_t *sketch = NULL;

	options.precision = PRECISION;
	options.flags = flags;
	options.seed = seed;
	require(xtc_hll_create_ex(&options, &sketch) == XTC_OK, "xtc_hll_create_ex");
	return sketch;
}

static void *plain(size_t n)
{
	(void)n;
	return OF_BUILD(sketch_with)(0, 0);
}

static void *concurrent(size_t n)
{
	(void)n;
	return OF_BUILD(sketch_with)(XTC_PROB_CONCURRENT, 0);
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
	EACH_KEY(keys, xtc_hll_add(sketch, key, length));
}

static void count_fixed(void *sketch, struct keys keys)
{
	xtc_hll_add_fixed(sketch, keys.data, keys.width, keys.n);
}

static void count_spans(void *sketch, struct keys keys)
{
	EACH_BATCH(keys, xtc_hll_add_many(sketch, batch.spans, batch.n));
}

#define SKETCH(name, create, add)                                                                  \
	{                                                                                          \
		LABEL(name), create, add, NULL, sketch_destroy, sketch_clear                       \
	}
const struct contender OF_BUILD(hll) = SKETCH("HLL, single", plain, count_each),
                       OF_BUILD(hll_batch) = SKETCH("HLL, _fixed", plain, count_fixed),
                       OF_BUILD(hll_spans) = SKETCH("HLL, _many", plain, count_spans),
                       OF_BUILD(hll_concurrent) = SKETCH("HLL, concurrent", concurrent, count_each);

struct whole_calls OF_BUILD(whole_calls)(void)
{
	return (struct whole_calls){xtc_hll_count, xtc_hll_merge, xtc_bloom_merge};
}
