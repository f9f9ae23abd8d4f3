/*
 * A build of this library, in each way that the last release can be used too. The file that
 * includes this defines OF_BUILD(name), which gives each definition that build's prefix, and
 * LABEL(name).
 */
#include <stdlib.h>
#include <string.h>

static void *make_filter(size_t n, struct variant how)
{
	xtc_bloom_opts_t options = XTC_BLOOM_OPTS_INIT;
	xtc_bloom_t *filter = NULL;

	options.n_expected = n;
	options.fp_rate = RATE;
	options.flags = how.flags;
	options.hash = how.hash;
	options.seed = how.seed;
	require(xtc_bloom_create_ex(&options, &filter) == XTC_OK, "xtc_bloom_create_ex");
	return filter;
}

void *OF_BUILD(filter_with)(size_t n, uint32_t flags, uint64_t seed)
{
	return make_filter(n, (struct variant){.flags = flags, .seed = seed});
}

void *OF_BUILD(variant_filter)(size_t n)
{
	return make_filter(n, variant);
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

static uint64_t as_integer(const unsigned char *key)
{
	uint64_t integer;

	memcpy(&integer, key, sizeof(integer));
	return integer;
}

ADD_EACH(add_each, xtc_bloom_add(handle, key, length))
ADD_EACH(add_each_hash, ((void)length, xtc_bloom_add_hash(handle, as_integer(key))))
ADD_EACH(test_and_add_each, xtc_bloom_test_and_add(handle, key, length))
LOOK_UP_EACH(lookup_each, xtc_bloom_maybe_contains(handle, key, length))
LOOK_UP_EACH(lookup_each_hash,
             ((void)length, xtc_bloom_maybe_contains_hash(handle, as_integer(key))))

/* Opens a view of the filter's export for every lookup. */
static void view_each(void *filter, struct keys keys)
{
	size_t size = xtc_bloom_export_size(filter);
	void *export = malloc(size);
	xtc_bloom_view_t storage;
	const xtc_bloom_t *view;

	require(export && xtc_bloom_export(filter, export, size, &size) == XTC_OK, "an export");
	EACH_KEY(keys, require(xtc_bloom_view(export, size, XTC_PROB_TRUSTED, &storage, &view) ==
	                               XTC_OK &&
	                           !xtc_bloom_maybe_contains(view, key, length),
	                       "an empty view"));
	free(export);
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
    OF_BUILD(by_hash) = FILTER("classic, _hash", classic, add_each_hash, lookup_each_hash),
    OF_BUILD(test_and_add) = FILTER("classic, test-and-add", classic, test_and_add_each, NULL),
    OF_BUILD(view) = FILTER("view and lookup", classic, view_each, NULL),
    OF_BUILD(batch) = FILTER("classic, _fixed", classic, add_fixed, lookup_fixed),
    OF_BUILD(spans) = FILTER("classic, _many", classic, add_spans, lookup_spans),
    OF_BUILD(blocked_single) = FILTER("blocked, single", blocked, add_each, lookup_each),
    OF_BUILD(blocked_batch) = FILTER("blocked, _fixed", blocked, add_fixed, lookup_fixed),
    OF_BUILD(blocked_spans) = FILTER("blocked, _many", blocked, add_spans, lookup_spans);

static void *make_sketch(struct variant how)
{
	xtc_hll_opts_t options = XTC_HLL_OPTS_INIT;
	xtc_hll_t *sketch = NULL;

	options.precision = PRECISION;
	options.flags = how.flags;
	options.hash = how.hash;
	options.seed = how.seed;
	require(xtc_hll_create_ex(&options, &sketch) == XTC_OK, "xtc_hll_create_ex");
	return sketch;
}

void *OF_BUILD(sketch_with)(uint32_t flags, uint64_t seed)
{
	return make_sketch((struct variant){.flags = flags, .seed = seed});
}

void *OF_BUILD(variant_sketch)(size_t n)
{
	(void)n;
	return make_sketch(variant);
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

ADD_EACH(count_each, xtc_hll_add(handle, key, length))
ADD_EACH(count_each_hash, ((void)length, xtc_hll_add_hash(handle, as_integer(key))))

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
                       OF_BUILD(hll_by_hash) = SKETCH("HLL, _hash", plain, count_each_hash),
                       OF_BUILD(hll_batch) = SKETCH("HLL, _fixed", plain, count_fixed),
                       OF_BUILD(hll_spans) = SKETCH("HLL, _many", plain, count_spans),
                       OF_BUILD(hll_concurrent) = SKETCH("HLL, concurrent", concurrent, count_each);

struct whole_calls OF_BUILD(whole_calls)(void)
{
	return (struct whole_calls){xtc_hll_add, xtc_hll_add_fixed, xtc_hll_count, xtc_hll_merge,
	                            xtc_bloom_merge};
}
