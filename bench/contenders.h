/*
 * A build of this library, in each way that the last release can be used too. The file that
 * includes this defines OF_BUILD(name), which gives each definition that build's prefix, and
 * LABEL(name).
 */
#include <stdlib.h>
#include <string.h>

static void *make_filter(size_t n, struct options how)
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

void *OF_BUILD(filter_with)(size_t n, uint32_t flags)
{
	return make_filter(n, (struct options){.flags = flags});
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

#define EACH_BATCH(keys, statement)                                                                \
	while ((keys).n > 0) {                                                                     \
		struct keys batch = take(&(keys), BATCH);                                          \
		statement;                                                                         \
	}

/* Keys that are not yet spans are listed, as a user must. */
static const xtc_prob_key_t *spans_of(struct keys batch)
{
	static xtc_prob_key_t spans[BATCH];

	if (batch.spans)
		return batch.spans;
	for (size_t i = 0; i < batch.n; i++)
		spans[i] = (xtc_prob_key_t){batch.data + i * batch.stride, batch.width};
	return spans;
}

static const xtc_prob_column_t *column_of(struct keys batch, xtc_prob_shape_t shape)
{
	static xtc_prob_column_t column = XTC_PROB_COLUMN_INIT;

	column.shape = shape;
	column.data = shape == XTC_PROB_SPANS ? (const void *)batch.spans : batch.data;
	column.width = batch.width;
	column.n = batch.n;
	return &column;
}

#define ADD_BATCHES(name, call) ADD_LOOP(EACH_BATCH, name, call)
#define LOOK_UP_BATCHES(name, call) LOOK_UP_LOOP(EACH_BATCH, name, call)

static uint8_t results[BATCH];

ADD_BATCHES(add_fixed, xtc_bloom_add_fixed(handle, batch.data, batch.width, batch.n))
ADD_BATCHES(add_spans, xtc_bloom_add_many(handle, spans_of(batch), batch.n))
ADD_BATCHES(test_and_add_batches,
            require(xtc_bloom_test_and_add_column(
                        handle, column_of(batch, batch.spans ? XTC_PROB_SPANS : XTC_PROB_FIXED),
                        results, NULL) == XTC_OK,
                    "a batch"))
LOOK_UP_BATCHES(lookup_fixed,
                xtc_bloom_maybe_contains_fixed(handle, batch.data, batch.width, batch.n, results))
LOOK_UP_BATCHES(lookup_spans,
                xtc_bloom_maybe_contains_many(handle, spans_of(batch), batch.n, results))

#define FILTER(name, layout, add, lookup)                                                          \
	{                                                                                          \
		LABEL(name), make_filter, add, lookup, filter_destroy, filter_clear,               \
		    {.flags = layout}, 0                                                           \
	}
#define CLASSIC(name, add, lookup) FILTER("classic, " name, 0, add, lookup)
#define BLOCKED(name, add, lookup) FILTER("blocked, " name, XTC_BLOOM_BLOCKED, add, lookup)
const struct contender
    OF_BUILD(single) = CLASSIC("single", add_each, lookup_each),
    OF_BUILD(by_hash) = CLASSIC("_hash", add_each_hash, lookup_each_hash),
    OF_BUILD(test_and_add) = CLASSIC("test-and-add", test_and_add_each, NULL),
    OF_BUILD(test_and_add_batch) = CLASSIC("_column", test_and_add_batches, NULL),
    OF_BUILD(view) = CLASSIC("view and lookup", view_each, NULL),
    OF_BUILD(fixed) = CLASSIC("_fixed", add_fixed, lookup_fixed),
    OF_BUILD(spans) = CLASSIC("_many", add_spans, lookup_spans),
    OF_BUILD(blocked_single) = BLOCKED("single", add_each, lookup_each),
    OF_BUILD(blocked_test_and_add) = BLOCKED("test-and-add", test_and_add_each, NULL),
    OF_BUILD(blocked_test_and_add_batch) = BLOCKED("_column", test_and_add_batches, NULL),
    OF_BUILD(blocked_fixed) = BLOCKED("_fixed", add_fixed, lookup_fixed),
    OF_BUILD(blocked_spans) = BLOCKED("_many", add_spans, lookup_spans);

static void *make_sketch(UNUSED size_t n, struct options how)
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

void *OF_BUILD(sketch_with)(uint32_t flags)
{
	return make_sketch(0, (struct options){.flags = flags});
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
ADD_BATCHES(count_fixed, xtc_hll_add_fixed(handle, batch.data, batch.width, batch.n))
ADD_BATCHES(count_spans, xtc_hll_add_many(handle, spans_of(batch), batch.n))
ADD_BATCHES(count_ids, require(xtc_hll_add_column(handle, column_of(batch, XTC_PROB_IDS)) == XTC_OK,
                               "a batch"))

#define SKETCH(name, add)                                                                          \
	{                                                                                          \
		LABEL(name), make_sketch, add, NULL, sketch_destroy, sketch_clear, {0}, 1          \
	}
const struct contender OF_BUILD(hll) = SKETCH("HLL, single", count_each),
                       OF_BUILD(hll_by_hash) = SKETCH("HLL, _hash", count_each_hash),
                       OF_BUILD(hll_fixed) = SKETCH("HLL, _fixed", count_fixed),
                       OF_BUILD(hll_spans) = SKETCH("HLL, _many", count_spans),
                       OF_BUILD(hll_ids) = SKETCH("HLL, column of ids", count_ids);

struct whole_calls OF_BUILD(whole_calls)(void)
{
	return (struct whole_calls){xtc_hll_create,    xtc_hll_destroy,   xtc_hll_add,
	                            xtc_hll_add_fixed, xtc_hll_count,     xtc_hll_merge,
	                            xtc_bloom_create,  xtc_bloom_destroy, xtc_bloom_merge};
}
