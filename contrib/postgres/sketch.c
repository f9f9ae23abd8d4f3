#include "postgres.h"

#include "fmgr.h"

#include "sketch.h"

enum {
	MIN_PRECISION = 4,
	MAX_PRECISION = 18
};

/* An error here would jump over the library's frames, so a failure is only noted. */
static void *allocate(void *owner, size_t size)
{
	Sketch *sketch = owner;
	void *block = MemoryContextAllocExtended(sketch->context, size, MCXT_ALLOC_NO_OOM);
	sketch->out_of_memory |= block == NULL;
	return block;
}

static void release(void *owner, void *block, size_t size)
{
	pfree(block);
}

static void require_ok(int code)
{
	if (code == XTC_E_NOMEM)
		ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory"),
		        errdetail("Failed to allocate an xtc_hll sketch."));
	if (code != XTC_OK)
		elog(ERROR, "xtc_prob failed: %s", xtc_prob_strerror(code));
}

/* For the result of a call that read stored bytes. */
static void require_readable(int code, const bytea *stored)
{
	if (code != XTC_E_INVAL && code != XTC_E_VERSION) {
		require_ok(code);
		return;
	}
	const char *fault = xtc_prob_explain(VARDATA_ANY(stored), VARSIZE_ANY_EXHDR(stored));
	ereport(ERROR, errcode(ERRCODE_INVALID_BINARY_REPRESENTATION),
	        errmsg("invalid xtc_hll value: %s",
	               fault ? fault : "the data is a filter, or memory from xtc_hll_create_in"));
}

static bool compatible(const xtc_hll_opts_t *a, const xtc_hll_opts_t *b)
{
	return a->hash == b->hash && a->seed == b->seed && a->precision == b->precision;
}

static void require_compatible(const xtc_hll_opts_t *a, const xtc_hll_opts_t *b)
{
	if (a->hash != b->hash)
		ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION),
		        errmsg("cannot combine sketches with different hash functions"));
	if (a->seed != b->seed)
		ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION),
		        errmsg("cannot combine sketches with seeds " UINT64_FORMAT
		               " and " UINT64_FORMAT,
		               (uint64)a->seed, (uint64)b->seed));
	if (a->precision != b->precision)
		ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION),
		        errmsg("cannot combine sketches with precisions %d and %d", a->precision,
		               b->precision),
		        errhint("Use xtc_hll_fold(sketch, %d) to give them the same precision.",
		                Min(a->precision, b->precision)));
}

static void require_precision(int precision, int max)
{
	if (precision < MIN_PRECISION || precision > max)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
		        errmsg("precision must be between %d and %d, not %d", MIN_PRECISION, max,
		               precision));
}

xtc_hll_opts_t sketch_options(int precision)
{
	require_precision(precision, MAX_PRECISION);
	xtc_hll_opts_t options = XTC_HLL_OPTS_INIT;
	options.precision = precision;
	options.hash = XTC_PROB_HASH_XXH3;
	return options;
}

static xtc_hll_opts_t stored_options(const bytea *stored)
{
	xtc_hll_opts_t options = XTC_HLL_OPTS_INIT;
	require_readable(xtc_hll_peek(VARDATA_ANY(stored), VARSIZE_ANY_EXHDR(stored), &options),
	                 stored);
	return options;
}

Sketch *sketch_create(MemoryContext context, const xtc_hll_opts_t *options)
{
	Sketch *sketch = MemoryContextAlloc(context, sizeof *sketch);
	*sketch = (Sketch){
	    .options = *options, .allocator = {allocate, release, sketch}, .context = context};
	/* Always sparse, so that the bytes do not depend on which part of a plan saw which keys. */
	sketch->options.flags = XTC_HLL_SPARSE;
	sketch->options.allocator = &sketch->allocator;
	require_ok(xtc_hll_create_ex(&sketch->options, &sketch->handle));
	return sketch;
}

void sketch_free(Sketch *sketch)
{
	xtc_hll_destroy(sketch->handle);
	pfree(sketch);
}

void sketch_add(Sketch *sketch, const void *key, size_t len)
{
	xtc_hll_add(sketch->handle, key, len);
	if (unlikely(sketch->out_of_memory))
		require_ok(XTC_E_NOMEM);
}

void sketch_merge(Sketch *sketch, const Sketch *other)
{
	require_compatible(&sketch->options, &other->options);
	require_ok(xtc_hll_merge(sketch->handle, other->handle));
}

static void merge_bytes(Sketch *sketch, const bytea *stored)
{
	require_readable(
	    xtc_hll_merge_bytes(sketch->handle, VARDATA_ANY(stored), VARSIZE_ANY_EXHDR(stored)),
	    stored);
}

Sketch *sketch_read(MemoryContext context, const bytea *stored)
{
	xtc_hll_opts_t options = stored_options(stored);
	Sketch *sketch = sketch_create(context, &options);
	merge_bytes(sketch, stored);
	return sketch;
}

void sketch_merge_stored(Sketch *sketch, const bytea *stored)
{
	xtc_hll_opts_t options = stored_options(stored);
	if (compatible(&sketch->options, &options))
		merge_bytes(sketch, stored);
	else /* This fails. Reading all of the value first tells damage from a true mismatch. */
		sketch_merge(sketch, sketch_read(CurrentMemoryContext, stored));
}

Sketch *sketch_fold(const bytea *stored, int precision)
{
	xtc_hll_opts_t options = stored_options(stored);
	require_precision(precision, options.precision);
	options.precision = precision;
	Sketch *sketch = sketch_create(CurrentMemoryContext, &options);
	merge_bytes(sketch, stored);
	return sketch;
}

static bytea *write_stored(const Sketch *sketch, size_t capacity,
                           int (*writer)(const xtc_hll_t *, void *, size_t, size_t *))
{
	bytea *stored = palloc(VARHDRSZ + capacity);
	size_t written;
	require_ok(writer(sketch->handle, VARDATA(stored), capacity, &written));
	SET_VARSIZE(stored, VARHDRSZ + written);
	return stored;
}

bytea *sketch_pack(const Sketch *sketch)
{
	return write_stored(sketch, xtc_hll_pack_size(sketch->handle), xtc_hll_pack);
}

bytea *sketch_export(const Sketch *sketch)
{
	return write_stored(sketch, xtc_hll_export_size(sketch->handle), xtc_hll_export);
}

int64 sketch_count(const Sketch *sketch)
{
	uint64 count = xtc_hll_count(sketch->handle);
	if (count > PG_INT64_MAX)
		ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
		        errmsg("the count is out of range for type bigint"));
	return (int64)count;
}

xtc_prob_estimate_t sketch_estimate(const Sketch *sketch)
{
	xtc_prob_estimate_t estimate;
	require_ok(xtc_hll_estimate(sketch->handle, XTC_HLL_BEST, &estimate));
	return estimate;
}

xtc_prob_estimate_t sketch_overlap(const Sketch *a, const Sketch *b)
{
	require_compatible(&a->options, &b->options);
	xtc_prob_estimate_t estimate;
	require_ok(xtc_hll_intersection(a->handle, b->handle, &estimate));
	return estimate;
}
