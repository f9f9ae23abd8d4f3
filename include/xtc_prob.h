/*
 * xtc_prob: a Bloom filter and a HyperLogLog. The manual is xtc_prob(3).
 *
 * Errors. A function that returns a code gives XTC_OK or a negative XTC_E_* value. When it fails,
 * it has written no output and changed no argument. A NULL handle or output is XTC_E_INVAL there;
 * any other function does nothing with a NULL handle, and returns 0 if it returns a value. The
 * comments below name each function's other errors.
 *
 * Keys. Any bytes at any alignment, not kept after the call. Length 0 is the empty key, even with
 * a NULL pointer. A NULL pointer with a length is no key: it is never added and never found.
 *
 * Threads. A function only reads a handle that it takes as const, and writes any other. A handle
 * allows one writer or any number of readers. With XTC_PROB_CONCURRENT it allows any number of
 * both, except in clear, intersect, fini and destroy, which need the handle to themselves.
 */
#ifndef XTC_PROB_H
#define XTC_PROB_H

#include <stddef.h>
#include <stdint.h>

#include "xtc.h"

#ifdef __cplusplus
extern "C" {
#endif

#define XTC_PROB_VERSION "1.1.0"

typedef struct xtc_bloom xtc_bloom_t;
typedef struct xtc_hll xtc_hll_t;

/* ---- The functions of xtc's own module ---- */

/*
 * Makes a filter that errs at fp_rate once it holds n_expected keys (0 counts as 1).
 * XTC_E_INVAL unless 0 < fp_rate < 1; XTC_E_NOMEM.
 */
int xtc_bloom_init(xtc_bloom_t **out, size_t n_expected, double fp_rate);
int xtc_bloom_create(size_t n_expected, double fp_rate, xtc_bloom_t **out);
void xtc_bloom_add(xtc_bloom_t *b, const void *key, size_t len);
/* 0: the key was never added. 1: it probably was. */
int xtc_bloom_maybe_contains(const xtc_bloom_t *b, const void *key, size_t len);
void xtc_bloom_fini(xtc_bloom_t *b);
void xtc_bloom_destroy(xtc_bloom_t *b);

/* Makes a sketch of 2^precision bytes. XTC_E_INVAL unless 4 <= precision <= 18; XTC_E_NOMEM. */
int xtc_hll_init(xtc_hll_t **out, int precision);
int xtc_hll_create(int precision, xtc_hll_t **out);
void xtc_hll_add(xtc_hll_t *h, const void *key, size_t len);
/* Distinct keys: exact up to 100, then with a relative error near 0.76 / sqrt(2^precision). */
uint64_t xtc_hll_count(const xtc_hll_t *h);
/* Adds src's keys to dst. XTC_E_INVAL if precision, hash or seed differ; XTC_E_NOMEM if sparse. */
int xtc_hll_merge(xtc_hll_t *dst, const xtc_hll_t *src);
void xtc_hll_fini(xtc_hll_t *h);
void xtc_hll_destroy(xtc_hll_t *h);

/* ---- Extensions: types ---- */

typedef enum xtc_prob_hash {
	XTC_PROB_HASH_DEFAULT, /* XXH3, or XXH128 for a filter too strict for 64 bits */
	XTC_PROB_HASH_XXH3,
	XTC_PROB_HASH_XXH128,
	XTC_PROB_HASH_MURMUR3,
	XTC_PROB_HASH_FNV1A
} xtc_prob_hash_t;

typedef enum xtc_hll_method {
	XTC_HLL_BEST, /* maximum likelihood, as xtc_hll_count */
	XTC_HLL_CLASSIC,
	XTC_HLL_PLUSPLUS,
	XTC_HLL_SUPERLOGLOG
} xtc_hll_method_t;

#define XTC_PROB_CONCURRENT 0x1u /* threads share the handle without locks */
#define XTC_BLOOM_BLOCKED 0x2u   /* filters: each key lives in one cache line */
#define XTC_HLL_SPARSE 0x4u      /* sketches: memory grows with the keys; not with CONCURRENT */
#define XTC_BLOOM_GROW 0x8u      /* filters: grows, and keeps its rate; not with CONCURRENT */
#define XTC_PROB_TRUSTED 0x100u  /* view and map: skip the checksum, but check the header */

typedef struct xtc_prob_key {
	const void *data;
	size_t len;
} xtc_prob_key_t;

/* A value and its 95% confidence interval. */
typedef struct xtc_prob_estimate {
	double value, low, high;
} xtc_prob_estimate_t;

/*
 * Serves every allocation of a handle, and of the copies and folds made from it. It must outlive
 * them, and its functions must return: no longjmp.
 */
typedef struct xtc_prob_allocator {
	void *(*allocate)(void *context, size_t size); /* as malloc: not zeroed, NULL on failure */
	void (*release)(void *context, void *block, size_t size);
	void *context;
} xtc_prob_allocator_t;

/* Room for the handle that xtc_bloom_view makes. */
typedef struct xtc_bloom_view {
	uint64_t opaque[32];
} xtc_bloom_view_t;

/* How the keys of a column lie in memory. */
typedef enum xtc_prob_shape {
	XTC_PROB_SPANS,     /* data is an array of xtc_prob_key_t */
	XTC_PROB_FIXED,     /* data holds keys of `width` bytes, back to back */
	XTC_PROB_OFFSETS32, /* row i is data[offsets[i]] up to data[offsets[i + 1]], by int32_t */
	XTC_PROB_OFFSETS64, /* the same, by int64_t */
	XTC_PROB_IDS        /* data is an array of uint64_t, as the _hash calls take them */
} xtc_prob_shape_t;

/*
 * Start each of the next five structs from its _INIT macro, which sets size so that the struct can
 * grow. Every released size is accepted, and nothing beyond size is read or written. If a newer
 * program sets a field that this library does not know, the call fails with XTC_E_VERSION.
 */

/* Many keys, in the layout of an Apache Arrow array. */
typedef struct xtc_prob_column {
	size_t size;
	size_t first, n; /* the rows from first to first + n - 1 of data, offsets and valid */
	const void *data;
	const void *offsets;
	const uint8_t *valid; /* NULL, or bit i % 8 of byte i / 8 is 0 where row i is null */
	size_t width;
	uint32_t shape;    /* an xtc_prob_shape_t */
	uint32_t reserved; /* 0; anything else is XTC_E_VERSION */
} xtc_prob_column_t;

typedef struct xtc_bloom_opts {
	size_t size;
	size_t n_expected;
	double fp_rate;
	uint64_t seed;
	uint32_t hash; /* an xtc_prob_hash_t */
	uint32_t flags;
	const xtc_prob_allocator_t *allocator; /* NULL means libc */
} xtc_bloom_opts_t;

typedef struct xtc_hll_opts {
	size_t size;
	uint64_t seed;
	int precision;
	uint32_t hash; /* an xtc_prob_hash_t */
	uint32_t flags;
	uint32_t reserved;                     /* 0; anything else is XTC_E_VERSION */
	const xtc_prob_allocator_t *allocator; /* NULL means libc */
} xtc_hll_opts_t;

typedef struct xtc_bloom_info {
	size_t size;
	uint64_t bits;
	uint64_t bits_set;
	uint64_t n_expected;
	uint64_t n_estimated; /* distinct keys held; UINT64_MAX once every bit is set */
	uint64_t seed;
	uint64_t bytes; /* memory held */
	double fp_rate; /* as asked for */
	double fp_rate_now;
	uint32_t probes;
	uint32_t hash; /* the one in use: never XTC_PROB_HASH_DEFAULT */
	uint32_t flags;
	uint32_t reserved;
} xtc_bloom_info_t;

typedef struct xtc_hll_info {
	size_t size;
	uint64_t additions; /* keys added, repeats too, modulo 2^64; merges sum it */
	uint64_t seed;
	uint64_t bytes; /* memory held */
	int precision;
	uint32_t hash; /* the one in use: never XTC_PROB_HASH_DEFAULT */
	uint32_t flags;
	uint32_t exact; /* 1 while the sketch holds at most 100 keys */
} xtc_hll_info_t;

/* clang-format off */
#define XTC_PROB_COLUMN_INIT {sizeof(xtc_prob_column_t), 0, 0, NULL, NULL, NULL, 0, 0, 0}
#define XTC_BLOOM_OPTS_INIT {sizeof(xtc_bloom_opts_t), 0, 0.01, 0, 0, 0, NULL}
#define XTC_HLL_OPTS_INIT {sizeof(xtc_hll_opts_t), 0, 14, 0, 0, 0, NULL}
#define XTC_BLOOM_INFO_INIT {sizeof(xtc_bloom_info_t), 0, 0, 0, 0, 0, 0, 0.0, 0.0, 0, 0, 0, 0}
#define XTC_HLL_INFO_INIT {sizeof(xtc_hll_info_t), 0, 0, 0, 0, 0, 0, 0}
/* clang-format on */

/* The XTC_PROB_VERSION of the library that is loaded. */
const char *xtc_prob_version(void);
/* Describes an error code, as xtc_strerror does, for callers that cannot use an inline function. */
const char *xtc_prob_strerror(int code);

/* ---- Extensions: Bloom filter ---- */

/* As xtc_bloom_create. Also XTC_E_INVAL for an unknown hash or flag; XTC_E_VERSION. */
int xtc_bloom_create_ex(const xtc_bloom_opts_t *opts, xtc_bloom_t **out);
/* XTC_E_NOMEM. */
int xtc_bloom_copy(const xtc_bloom_t *b, xtc_bloom_t **out);
void xtc_bloom_clear(xtc_bloom_t *b);
/*
 * Adds the key, and returns what xtc_bloom_maybe_contains would have before: 1 or 0, never a code.
 * Threads that add the same new key at once may each get 0.
 */
int xtc_bloom_test_and_add(xtc_bloom_t *b, const void *key, size_t len);
/* For an integer id or the caller's own hash, however weak. These keys are apart from byte keys. */
void xtc_bloom_add_hash(xtc_bloom_t *b, uint64_t hash);
int xtc_bloom_maybe_contains_hash(const xtc_bloom_t *b, uint64_t hash);
/* Union and intersection. XTC_E_INVAL if bits, probes, layout, hash or seed differ. */
int xtc_bloom_merge(xtc_bloom_t *dst, const xtc_bloom_t *src);
int xtc_bloom_intersect(xtc_bloom_t *dst, const xtc_bloom_t *src);
/* Reads the whole filter, to count its bits. */
int xtc_bloom_info(const xtc_bloom_t *b, xtc_bloom_info_t *info);

/* ---- Extensions: HyperLogLog ---- */

/* As xtc_hll_create. Also XTC_E_INVAL for an unknown hash or flag; XTC_E_VERSION. */
int xtc_hll_create_ex(const xtc_hll_opts_t *opts, xtc_hll_t **out);
/*
 * XTC_E_NOMEM. A sparse sketch that could not grow during an add has lost a key. Until it is
 * cleared, every function that reads it and returns a code, but xtc_hll_info, gives XTC_E_NOMEM.
 */
int xtc_hll_copy(const xtc_hll_t *h, xtc_hll_t **out);
void xtc_hll_clear(xtc_hll_t *h);
/* As xtc_bloom_add_hash. */
void xtc_hll_add_hash(xtc_hll_t *h, uint64_t hash);
/* XTC_E_INVAL for an unknown method. */
int xtc_hll_estimate(const xtc_hll_t *h, xtc_hll_method_t method, xtc_prob_estimate_t *out);
/* The keys in both. XTC_E_INVAL if precision, hash or seed differ; XTC_E_NOMEM. */
int xtc_hll_intersection(const xtc_hll_t *a, const xtc_hll_t *b, xtc_prob_estimate_t *out);
/*
 * Makes the sketch that the same adds would have built at lower_precision.
 * XTC_E_INVAL unless that is between 4 and h's own precision; XTC_E_NOMEM.
 */
int xtc_hll_fold(const xtc_hll_t *h, int lower_precision, xtc_hll_t **out);
/*
 * Merges all of srcs or none, with the errors of xtc_hll_merge. It uses at most `threads` threads,
 * the caller's included, and joins them before it returns. No other function starts a thread.
 */
int xtc_hll_merge_many(xtc_hll_t *dst, const xtc_hll_t *const *srcs, size_t n, unsigned threads);
int xtc_hll_info(const xtc_hll_t *h, xtc_hll_info_t *info);

/* ---- Extensions: storage. The stored form keeps every option, flags too. ---- */

/* The bytes that an export would write now. Adds by other threads can make a sketch's grow. */
size_t xtc_bloom_export_size(const xtc_bloom_t *b);
size_t xtc_hll_export_size(const xtc_hll_t *h);
/*
 * XTC_E_RANGE if cap is too small; for a sketch, XTC_E_NOMEM. An export during adds is valid, and
 * holds every key whose add returned before the export began.
 */
int xtc_bloom_export(const xtc_bloom_t *b, void *buf, size_t cap, size_t *written);
int xtc_hll_export(const xtc_hll_t *h, void *buf, size_t cap, size_t *written);
/* XTC_E_INVAL for damaged, short or overlong input; XTC_E_VERSION for a newer one; XTC_E_NOMEM. */
int xtc_bloom_import(const void *buf, size_t len, xtc_bloom_t **out);
int xtc_hll_import(const void *buf, size_t len, xtc_hll_t **out);
/*
 * Replaces path with the export, atomically and durably. If only the last step fails, the sync of
 * the directory, path already holds the new file.
 * XTC_E_NOTFOUND if its directory is missing; XTC_E_IO, with errno set; XTC_E_NOMEM.
 */
int xtc_bloom_save(const xtc_bloom_t *b, const char *path);
int xtc_hll_save(const xtc_hll_t *h, const char *path);
/* The errors of import; XTC_E_NOTFOUND if path is missing; XTC_E_IO, with errno set. */
int xtc_bloom_load(const char *path, xtc_bloom_t **out);
int xtc_hll_load(const char *path, xtc_hll_t **out);

/* Returns a capacity that is enough for xtc_hll_pack. It may be more than pack writes. */
size_t xtc_hll_pack_size(const xtc_hll_t *h);
/* As xtc_hll_export, in a compact form that drops the flags and the count of additions. */
int xtc_hll_pack(const xtc_hll_t *h, void *buf, size_t cap, size_t *written);
/* Merges an exported or packed sketch into dst, all of it or nothing. It folds a finer sketch. */
int xtc_hll_merge_bytes(xtc_hll_t *dst, const void *buf, size_t len);
/* Read the options from the first 64 bytes of a stored form. They leave size and allocator. */
int xtc_bloom_peek(const void *buf, size_t len, xtc_bloom_opts_t *opts);
int xtc_hll_peek(const void *buf, size_t len, xtc_hll_opts_t *opts);
/* Returns NULL for a sound stored form of any kind, and else a sentence that names the fault. */
const char *xtc_prob_explain(const void *buf, size_t len);

/* ---- Extensions: handles on memory that the library does not own ---- */

/* Reads an export in place. The handle lives in storage, and is never destroyed. */
int xtc_bloom_view(const void *buf, size_t len, unsigned flags, xtc_bloom_view_t *storage,
                   const xtc_bloom_t **out);
/* As xtc_bloom_load, by a private mapping of the file. Adds never reach the file. */
int xtc_bloom_map(const char *path, unsigned flags, xtc_bloom_t **out);
/* Return the bytes that create_in needs, or 0 if it would refuse the options. */
size_t xtc_bloom_footprint(const xtc_bloom_opts_t *opts);
size_t xtc_hll_footprint(const xtc_hll_opts_t *opts);
/* Build in memory that is aligned to 64 bytes. Destroy frees the handle and leaves the memory. */
int xtc_bloom_create_in(const xtc_bloom_opts_t *opts, void *memory, size_t len, xtc_bloom_t **out);
int xtc_hll_create_in(const xtc_hll_opts_t *opts, void *memory, size_t len, xtc_hll_t **out);
/* Open what create_in built, in any process and at any address. */
int xtc_bloom_attach(void *memory, size_t len, xtc_bloom_t **out);
int xtc_hll_attach(void *memory, size_t len, xtc_hll_t **out);

/* ---- Extensions: batches. Each equals n single calls, in order, and is usually faster. ---- */

/* _many takes n spans; _fixed takes n keys of `width` bytes that lie back to back. */
void xtc_bloom_add_many(xtc_bloom_t *b, const xtc_prob_key_t *keys, size_t n);
void xtc_bloom_add_fixed(xtc_bloom_t *b, const void *keys, size_t width, size_t n);
void xtc_hll_add_many(xtc_hll_t *h, const xtc_prob_key_t *keys, size_t n);
void xtc_hll_add_fixed(xtc_hll_t *h, const void *keys, size_t width, size_t n);
/* They return the number of hits. Unless results is NULL, it gets a 1 or 0 for each key. */
size_t xtc_bloom_maybe_contains_many(const xtc_bloom_t *b, const xtc_prob_key_t *keys, size_t n,
                                     uint8_t *results);
size_t xtc_bloom_maybe_contains_fixed(const xtc_bloom_t *b, const void *keys, size_t width,
                                      size_t n, uint8_t *results);

/*
 * A null row is never added and never found. results[0] is row `first`; results and hits may be
 * NULL. Negative or decreasing offsets, an unknown shape and sizes that overflow are XTC_E_INVAL.
 */
int xtc_bloom_add_column(xtc_bloom_t *b, const xtc_prob_column_t *keys);
int xtc_bloom_maybe_contains_column(const xtc_bloom_t *b, const xtc_prob_column_t *keys,
                                    uint8_t *results, size_t *hits);
int xtc_bloom_test_and_add_column(xtc_bloom_t *b, const xtc_prob_column_t *keys, uint8_t *results,
                                  size_t *hits);
int xtc_hll_add_column(xtc_hll_t *h, const xtc_prob_column_t *keys);

#ifdef __cplusplus
}
#endif

#endif /* XTC_PROB_H */
