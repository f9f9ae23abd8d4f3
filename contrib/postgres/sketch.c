#include "postgres.h"

#include "fmgr.h"

#include "sketch.h"

/* Before version 16, bad input always ends the statement. */
#if PG_VERSION_NUM < 160000
#define errsave(context, ...) ereport(ERROR, __VA_ARGS__)
#endif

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

/* For the result of a call that read stored bytes. Without an error_context, a fault is raised. */
static bool check_readable(int code, const bytea *stored, struct Node *error_context)
{
	if (code != XTC_E_INVAL && code != XTC_E_VERSION) {
		require_ok(code);
		return true;
	}
	const char *fault = xtc_prob_explain(VARDATA_ANY(stored), VARSIZE_ANY_EXHDR(stored));
	errsave(error_context, errcode(ERRCODE_INVALID_BINARY_REPRESENTATION),
	        errmsg("invalid xtc_hll value: %s", fault ? fault : "the data is a filter"));
	return false;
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

static bool peek(const bytea *stored, xtc_hll_opts_t *options, struct Node *error_context)
{
	*options = (xtc_hll_opts_t)XTC_HLL_OPTS_INIT;
	int code = xtc_hll_peek(VARDATA_ANY(stored), VARSIZE_ANY_EXHDR(stored), options);
	return check_readable(code, stored, error_context);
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

/* xtc_hll_add_column would return the failure, but takes ten times as long for a single key. */
void sketch_add(Sketch *sketch, xtc_prob_key_t key)
{
	xtc_hll_add(sketch->handle, key.data, key.len);
	if (unlikely(sketch->out_of_memory))
		require_ok(XTC_E_NOMEM);
}

void sketch_merge(Sketch *sketch, const Sketch *other)
{
	require_compatible(&sketch->options, &other->options);
	require_ok(xtc_hll_merge(sketch->handle, other->handle));
}

static bool merge_bytes(Sketch *sketch, const bytea *stored, struct Node *error_context)
{
	int code =
	    xtc_hll_merge_bytes(sketch->handle, VARDATA_ANY(stored), VARSIZE_ANY_EXHDR(stored));
	return check_readable(code, stored, error_context);
}

static Sketch *read_stored(MemoryContext context, const bytea *stored, struct Node *error_context)
{
	xtc_hll_opts_t options;
	if (!peek(stored, &options, error_context))
		return NULL;
	Sketch *sketch = sketch_create(context, &options);
	if (merge_bytes(sketch, stored, error_context))
		return sketch;
	sketch_free(sketch);
	return NULL;
}

Sketch *sketch_read(MemoryContext context, const bytea *stored)
{
	return read_stored(context, stored, NULL);
}

Sketch *sketch_read_input(const bytea *stored, struct Node *error_context)
{
	return read_stored(CurrentMemoryContext, stored, error_context);
}

void sketch_merge_stored(Sketch *sketch, const bytea *stored)
{
	xtc_hll_opts_t options;
	peek(stored, &options, NULL);
	if (compatible(&sketch->options, &options))
		merge_bytes(sketch, stored, NULL);
	else /* This fails. Reading all of the value first tells damage from a true mismatch. */
		sketch_merge(sketch, sketch_read(CurrentMemoryContext, stored));
}

Sketch *sketch_fold(const bytea *stored, int precision)
{
	xtc_hll_opts_t options;
	peek(stored, &options, NULL);
	require_precision(precision, options.precision);
	options.precision = precision;
	Sketch *sketch = sketch_create(CurrentMemoryContext, &options);
	merge_bytes(sketch, stored, NULL);
	return sketch;
}

/* The capacity may be far more than is written, and repalloc does not always give memory back. */
static bytea *write_stored(const Sketch *sketch, size_t capacity,
                           int (*writer)(const xtc_hll_t *, void *, size_t, size_t *))
{
	char *buffer = palloc(capacity);
	size_t written;
	require_ok(writer(sketch->handle, buffer, capacity, &written));
	bytea *stored = palloc(VARHDRSZ + written);
	SET_VARSIZE(stored, VARHDRSZ + written);
	memcpy(VARDATA(stored), buffer, written);
	pfree(buffer);
	return stored;
}

bytea *sketch_pack(const Sketch *sketch)
{
	return write_stored(sketch, xtc_hll_pack_size(sketch->handle), xtc_hll_pack);
}

bytea *sketch_finish(Sketch *sketch)
{
	bytea *packed = sketch_pack(sketch);
	sketch_free(sketch);
	return packed;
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
