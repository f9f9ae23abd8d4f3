/*
 * xtc_prob: a Bloom filter and a HyperLogLog. The manual is xtc_prob(3).
 *
 * Errors. A function that returns a code gives XTC_OK or a negative XTC_E_* value. When it fails,
 * it has written no output and changed no argument, but for XTC_E_NOMEM from a column call. A NULL
 * handle or output is XTC_E_INVAL. Each section below names the manual page that lists its other
 * errors. A function that returns no code does nothing with a NULL handle, and returns 0 if it
 * returns a value.
 *
 * Keys. Any bytes at any alignment, not kept after the call. Length 0 is the empty key, even with
 * a NULL pointer. A NULL pointer with a length above 0 is never added and never found.
 *
 * Threads. A function is a reader of a handle that it takes as const, and a writer of any other. A
 * handle allows one writer or any number of readers. With XTC_PROB_CONCURRENT it allows any number
 * of both, except in clear, intersect, fini and destroy, which need exclusive use of the handle.
 */
#ifndef XTC_PROB_EXTENDED_H
#define XTC_PROB_EXTENDED_H

#include <stddef.h>
#include <stdint.h>

#include "xtc.h"

#ifdef __cplusplus
extern "C" {
#endif

#define XTC_PROB_VERSION "1.3.0"

/* ---- The functions of xtc's own module: xtc_prob(3) ---- */

/* xtc's own header has this guard and these types. Whichever comes first provides them. */
#ifndef XTC_PROB_H
#define XTC_PROB_H
typedef struct xtc_bloom xtc_bloom_t;
typedef struct xtc_hll xtc_hll_t;
#endif

/*
 * libxtc exports the same thirteen names, and its handles do not fit this library. So a program
 * links to aliases that only this library has, whatever the order of its libraries. A pragma does
 * this, because tools that make bindings from this header can read past one.
 */
#ifndef XTC_PROB_INTERNAL
#pragma redefine_extname xtc_bloom_create xtc_prob_bloom_create
#pragma redefine_extname xtc_bloom_init xtc_prob_bloom_init
#pragma redefine_extname xtc_bloom_add xtc_prob_bloom_add
#pragma redefine_extname xtc_bloom_maybe_contains xtc_prob_bloom_maybe_contains
#pragma redefine_extname xtc_bloom_destroy xtc_prob_bloom_destroy
#pragma redefine_extname xtc_bloom_fini xtc_prob_bloom_fini
#pragma redefine_extname xtc_hll_create xtc_prob_hll_create
#pragma redefine_extname xtc_hll_init xtc_prob_hll_init
#pragma redefine_extname xtc_hll_add xtc_prob_hll_add
#pragma redefine_extname xtc_hll_count xtc_prob_hll_count
#pragma redefine_extname xtc_hll_merge xtc_prob_hll_merge
#pragma redefine_extname xtc_hll_destroy xtc_prob_hll_destroy
#pragma redefine_extname xtc_hll_fini xtc_prob_hll_fini
#endif

/* They may repeat xtc's, because g++ does not rename what only a system header has declared. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wredundant-decls"

/* Makes a filter that has the false-positive rate fp_rate once it holds n_expected keys. */
int xtc_bloom_create(size_t n_expected, double fp_rate, xtc_bloom_t **out);
/* The same, with the arguments in another order. */
int xtc_bloom_init(xtc_bloom_t **out, size_t n_expected, double fp_rate);
/* Adds a key to a filter. */
void xtc_bloom_add(xtc_bloom_t *b, const void *key, size_t len);
/* Returns 0 if the key was never added, and 1 if it probably was. */
int xtc_bloom_maybe_contains(const xtc_bloom_t *b, const void *key, size_t len);
/* Frees a filter. */
void xtc_bloom_destroy(xtc_bloom_t *b);
/* The same, by another name. */
void xtc_bloom_fini(xtc_bloom_t *b);

/* Makes a sketch of 2^precision bytes. The precision is from 4 to 18. */
int xtc_hll_create(int precision, xtc_hll_t **out);
/* The same, with the arguments in another order. */
int xtc_hll_init(xtc_hll_t **out, int precision);
/* Adds a key to a sketch. */
void xtc_hll_add(xtc_hll_t *h, const void *key, size_t len);
/* Counts distinct keys: exactly up to 100, then with an error near 0.76 / sqrt(2^precision). */
uint64_t xtc_hll_count(const xtc_hll_t *h);
/* Adds the keys of src to dst. They must have the same precision, hash and seed. */
int xtc_hll_merge(xtc_hll_t *dst, const xtc_hll_t *src);
/* Frees a sketch. */
void xtc_hll_destroy(xtc_hll_t *h);
/* The same, by another name. */
void xtc_hll_fini(xtc_hll_t *h);

#pragma GCC diagnostic pop

#if !defined(XTC_PROB_INTERNAL) && !defined(XTC_PROB_WITHOUT_XTC)
/* An error here means that xtc's own module is being compiled with this header. Leave it out. */
#define xtc_hll_count(h) xtc_hll_count((h))
#endif

/* ---- Types of the extensions ---- */

/* The hash that turns keys into bits. None is cryptographic. */
typedef enum xtc_prob_hash {
	XTC_PROB_HASH_DEFAULT, /* XXH3, or XXH128 if a filter's rate needs over 64 bits */
	XTC_PROB_HASH_XXH3,
	XTC_PROB_HASH_XXH128,
	XTC_PROB_HASH_MURMUR3,
	XTC_PROB_HASH_FNV1A
} xtc_prob_hash_t;

/* How a count is estimated. All but the first are less accurate, and serve for comparison. */
typedef enum xtc_hll_method {
	XTC_HLL_BEST, /* maximum likelihood, as xtc_hll_count */
	XTC_HLL_CLASSIC,
	XTC_HLL_PLUSPLUS,
	XTC_HLL_SUPERLOGLOG
} xtc_hll_method_t;

#define XTC_PROB_CONCURRENT 0x1u     /* threads share the handle without locks */
#define XTC_BLOOM_BLOCKED 0x2u       /* filters: each key lives in one cache line */
#define XTC_HLL_SPARSE 0x4u          /* sketches: memory grows with the keys; not with CONCURRENT */
#define XTC_BLOOM_GROW 0x8u          /* filters: grows, and keeps its rate; not with CONCURRENT */
#define XTC_BLOOM_FINGERPRINTS 0x10u /* filters: keeps a fingerprint of each key, and grows */
#define XTC_PROB_TRUSTED 0x100u      /* view and map: skip the checksum, but check the header */

/* A span: one key of an array. */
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

/* How to make a filter. */
typedef struct xtc_bloom_opts {
	size_t size;
	size_t n_expected; /* left as the _INIT macro sets it: unknown, so the filter grows */
	double fp_rate;
	uint64_t seed;
	uint32_t hash; /* an xtc_prob_hash_t */
	uint32_t flags;
	const xtc_prob_allocator_t *allocator; /* NULL means libc */
} xtc_bloom_opts_t;

/* How to make a sketch. */
typedef struct xtc_hll_opts {
	size_t size;
	uint64_t seed;
	int precision;
	uint32_t hash; /* an xtc_prob_hash_t */
	uint32_t flags;
	uint32_t reserved;                     /* 0; anything else is XTC_E_VERSION */
	const xtc_prob_allocator_t *allocator; /* NULL means libc */
} xtc_hll_opts_t;

/* What a filter is and holds. */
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

/* What a sketch is and holds. */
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
#define XTC_BLOOM_OPTS_INIT {sizeof(xtc_bloom_opts_t), SIZE_MAX - 1, 0.01, 0, 0, 0, NULL}
#define XTC_HLL_OPTS_INIT {sizeof(xtc_hll_opts_t), 0, 14, 0, 0, 0, NULL}
#define XTC_BLOOM_INFO_INIT {sizeof(xtc_bloom_info_t), 0, 0, 0, 0, 0, 0, 0.0, 0.0, 0, 0, 0, 0}
#define XTC_HLL_INFO_INIT {sizeof(xtc_hll_info_t), 0, 0, 0, 0, 0, 0, 0}
/* clang-format on */

/* Returns the XTC_PROB_VERSION of the library that is loaded. */
const char *xtc_prob_version(void);
/* Describes an error code, as xtc_strerror does, but never needs libxtc. */
const char *xtc_prob_strerror(int code);

/* ---- Options: xtc_prob_options(3) ---- */

/* Makes a filter with the given options. */
int xtc_bloom_create_ex(const xtc_bloom_opts_t *opts, xtc_bloom_t **out);
/* Makes a sketch with the given options. */
int xtc_hll_create_ex(const xtc_hll_opts_t *opts, xtc_hll_t **out);
/* Makes an independent copy of a filter. */
int xtc_bloom_copy(const xtc_bloom_t *b, xtc_bloom_t **out);
/* Makes an independent copy of a sketch. */
int xtc_hll_copy(const xtc_hll_t *h, xtc_hll_t **out);
/* Removes every key from a filter. */
void xtc_bloom_clear(xtc_bloom_t *b);
/* Removes every key from a sketch. */
void xtc_hll_clear(xtc_hll_t *h);

/* ---- More ways to pass keys: xtc_prob_keys(3) ---- */

/* Adds the key, and returns 0 if it is new, or 1 if it was probably added before. */
int xtc_bloom_test_and_add(xtc_bloom_t *b, const void *key, size_t len);
/* Adds an integer id or the caller's own hash, however weak. It never equals a byte key. */
void xtc_bloom_add_hash(xtc_bloom_t *b, uint64_t hash);
/* Looks up such an integer. */
int xtc_bloom_maybe_contains_hash(const xtc_bloom_t *b, uint64_t hash);
/* Adds such an integer to a sketch. */
void xtc_hll_add_hash(xtc_hll_t *h, uint64_t hash);
/* Adds n spans, as n single calls would, but faster. */
void xtc_bloom_add_many(xtc_bloom_t *b, const xtc_prob_key_t *keys, size_t n);
/* Looks up n spans, and counts the hits. Unless results is NULL, it gets a 1 or 0 for each. */
size_t xtc_bloom_maybe_contains_many(const xtc_bloom_t *b, const xtc_prob_key_t *keys, size_t n,
                                     uint8_t *results);
/* Adds n spans to a sketch. */
void xtc_hll_add_many(xtc_hll_t *h, const xtc_prob_key_t *keys, size_t n);
/* Adds n keys of `width` bytes that lie back to back. */
void xtc_bloom_add_fixed(xtc_bloom_t *b, const void *keys, size_t width, size_t n);
/* Looks up such keys, and answers as xtc_bloom_maybe_contains_many does. */
size_t xtc_bloom_maybe_contains_fixed(const xtc_bloom_t *b, const void *keys, size_t width,
                                      size_t n, uint8_t *results);
/* Adds such keys to a sketch. */
void xtc_hll_add_fixed(xtc_hll_t *h, const void *keys, size_t width, size_t n);

/* ---- Columns: xtc_prob_column(3) ---- */

/* Adds every row that is not null. */
int xtc_bloom_add_column(xtc_bloom_t *b, const xtc_prob_column_t *keys);
/* Looks up every row. results[0] is row `first`; results and hits may be NULL. */
int xtc_bloom_maybe_contains_column(const xtc_bloom_t *b, const xtc_prob_column_t *keys,
                                    uint8_t *results, size_t *hits);
/* Looks up and adds each row in turn, so it finds a repeat within the column. */
int xtc_bloom_test_and_add_column(xtc_bloom_t *b, const xtc_prob_column_t *keys, uint8_t *results,
                                  size_t *hits);
/* Adds every row that is not null to a sketch. */
int xtc_hll_add_column(xtc_hll_t *h, const xtc_prob_column_t *keys);

/* ---- Estimates: xtc_prob_estimate(3) ---- */

/* Estimates the number of distinct keys, with its interval. */
int xtc_hll_estimate(const xtc_hll_t *h, xtc_hll_method_t method, xtc_prob_estimate_t *out);
/* Estimates the number of keys that are in both sketches. */
int xtc_hll_intersection(const xtc_hll_t *a, const xtc_hll_t *b, xtc_prob_estimate_t *out);
/* Describes a filter. It reads the whole filter, to count its bits. */
int xtc_bloom_info(const xtc_bloom_t *b, xtc_bloom_info_t *info);
/* Describes a sketch. */
int xtc_hll_info(const xtc_hll_t *h, xtc_hll_info_t *info);

/* ---- Combining: xtc_prob_combine(3) ---- */

/* Adds the keys of src to dst. Layout, hash, seed and, for bits, size and probes must match. */
int xtc_bloom_merge(xtc_bloom_t *dst, const xtc_bloom_t *src);
/* Keeps in dst only the bits or fingerprints that src has too. */
int xtc_bloom_intersect(xtc_bloom_t *dst, const xtc_bloom_t *src);
/* Merges all of srcs or none, on at most `threads` threads. No other function starts a thread. */
int xtc_hll_merge_many(xtc_hll_t *dst, const xtc_hll_t *const *srcs, size_t n, unsigned threads);
/* Makes the sketch that the same keys would have made at lower_precision. */
int xtc_hll_fold(const xtc_hll_t *h, int lower_precision, xtc_hll_t **out);

/* ---- Buffers and files: xtc_prob_store(3) ---- */

/* Returns the number of bytes that xtc_bloom_export would write now. */
size_t xtc_bloom_export_size(const xtc_bloom_t *b);
/* Writes the filter to buf. Fails with XTC_E_RANGE if cap is too small. */
int xtc_bloom_export(const xtc_bloom_t *b, void *buf, size_t cap, size_t *written);
/* Makes a filter from exactly the bytes of an export, or copies one from shared memory. */
int xtc_bloom_import(const void *buf, size_t len, xtc_bloom_t **out);
/* Replaces the file with the filter's export, atomically and durably. */
int xtc_bloom_save(const xtc_bloom_t *b, const char *path);
/* Makes a private filter from a saved or shared file. */
int xtc_bloom_load(const char *path, xtc_bloom_t **out);
/* Returns the number of bytes that xtc_hll_export would write now. */
size_t xtc_hll_export_size(const xtc_hll_t *h);
/* Writes the sketch to buf. Fails with XTC_E_RANGE if cap is too small. */
int xtc_hll_export(const xtc_hll_t *h, void *buf, size_t cap, size_t *written);
/* Makes a sketch from exactly the bytes of an exported or packed one, or from shared memory. */
int xtc_hll_import(const void *buf, size_t len, xtc_hll_t **out);
/* Replaces the file with the sketch's export, atomically and durably. */
int xtc_hll_save(const xtc_hll_t *h, const char *path);
/* Makes a private sketch from a file that holds an exported, packed or shared one. */
int xtc_hll_load(const char *path, xtc_hll_t **out);

/* ---- The packed form, and stored bytes: xtc_prob_pack(3) ---- */

/* Returns a capacity that is enough for xtc_hll_pack. It may be more than pack writes. */
size_t xtc_hll_pack_size(const xtc_hll_t *h);
/* Writes the sketch in a compact form, which drops the flags and the count of additions. */
int xtc_hll_pack(const xtc_hll_t *h, void *buf, size_t cap, size_t *written);
/* Merges what xtc_hll_import takes into dst, all or nothing. Its precision may be higher. */
int xtc_hll_merge_bytes(xtc_hll_t *dst, const void *buf, size_t len);
/* Reads a stored filter's options from its first 64 bytes. size and allocator do not change. */
int xtc_bloom_peek(const void *buf, size_t len, xtc_bloom_opts_t *opts);
/* Reads a stored sketch's options in the same way. */
int xtc_hll_peek(const void *buf, size_t len, xtc_hll_opts_t *opts);
/* Returns NULL for any valid stored filter or sketch, or else a sentence that names the fault. */
const char *xtc_prob_explain(const void *buf, size_t len);

/* ---- Stored filters without a copy: xtc_prob_view(3) ---- */

/* Uses an exported filter without a copy. The handle lives in storage: do not destroy it. */
int xtc_bloom_view(const void *buf, size_t len, unsigned flags, xtc_bloom_view_t *storage,
                   const xtc_bloom_t **out);
/* Loads a filter by mapping its file privately. Adds never reach the file. */
int xtc_bloom_map(const char *path, unsigned flags, xtc_bloom_t **out);

/* ---- Shared files and shared memory: xtc_prob_shared(3) ---- */

/* Shares a filter through the file at path, which it creates from opts if there is none. */
int xtc_bloom_open(const char *path, const xtc_bloom_opts_t *opts, xtc_bloom_t **out);
/* The same for a sketch. With opts NULL, both take only a file that exists. */
int xtc_hll_open(const char *path, const xtc_hll_opts_t *opts, xtc_hll_t **out);
/* Returns the bytes that xtc_bloom_create_in needs, or 0 if it would refuse the options. */
size_t xtc_bloom_footprint(const xtc_bloom_opts_t *opts);
/* Makes a filter in the caller's memory, aligned to 64 bytes. Destroy does not free it. */
int xtc_bloom_create_in(const xtc_bloom_opts_t *opts, void *memory, size_t len, xtc_bloom_t **out);
/* Opens what xtc_bloom_create_in made, in any process and at any address. */
int xtc_bloom_attach(void *memory, size_t len, xtc_bloom_t **out);
/* Returns the bytes that xtc_hll_create_in needs, or 0 if it would refuse the options. */
size_t xtc_hll_footprint(const xtc_hll_opts_t *opts);
/* Makes a sketch in the caller's memory, aligned to 64 bytes. Destroy does not free it. */
int xtc_hll_create_in(const xtc_hll_opts_t *opts, void *memory, size_t len, xtc_hll_t **out);
/* Opens what xtc_hll_create_in made, in any process and at any address. */
int xtc_hll_attach(void *memory, size_t len, xtc_hll_t **out);

#ifdef __cplusplus
}
#endif

#endif /* XTC_PROB_EXTENDED_H */
