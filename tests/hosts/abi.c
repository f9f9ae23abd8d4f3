/*
 * The released ABI, on 64-bit Linux. This file compiles and links only while the header and the
 * library keep to it. A release adds lines here, and changes none unless the soname changes.
 */
#define XTC_PROB_INTERNAL /* so that each name is its own symbol */
#include <xtc_prob.h>

#define SAME(a, b) __builtin_types_compatible_p(a, b)

#define FUNCTION(version, name, result, ...)                                                       \
	__asm__(".symver " #name "," #name "@" version);                                           \
	__typeof__(name) *const needs_##name = name;                                               \
	_Static_assert(SAME(__typeof__(name), result(__VA_ARGS__)), "ABI break: " #name)
#define ALIAS(version, alias, name)                                                                \
	__typeof__(name) alias;                                                                    \
	__asm__(".symver " #alias "," #alias "@" version);                                         \
	__typeof__(name) *const needs_##alias = alias
#define CONSTANT(name, value) _Static_assert((name) == (value), "ABI break: " #name)
#define FIELD(owner, offset, type, name)                                                           \
	_Static_assert(offsetof(owner, name) == (offset) &&                                        \
	                   SAME(__typeof__(((owner *)0)->name), type),                             \
	               "ABI break: " #owner "." #name)
#define SIZE(type, bytes) _Static_assert(sizeof(type) == (bytes), "ABI break: " #type)
#define GROWING_SIZE(type, bytes) _Static_assert(sizeof(type) >= (bytes), "ABI break: " #type)

FUNCTION("XTC_2.0", xtc_bloom_init, int, xtc_bloom_t **, size_t, double);
FUNCTION("XTC_2.0", xtc_bloom_add, void, xtc_bloom_t *, const void *, size_t);
FUNCTION("XTC_2.0", xtc_bloom_maybe_contains, int, const xtc_bloom_t *, const void *, size_t);
FUNCTION("XTC_2.0", xtc_bloom_fini, void, xtc_bloom_t *);
FUNCTION("XTC_2.0", xtc_hll_init, int, xtc_hll_t **, int);
FUNCTION("XTC_2.0", xtc_hll_add, void, xtc_hll_t *, const void *, size_t);
FUNCTION("XTC_2.0", xtc_hll_count, uint64_t, const xtc_hll_t *);
FUNCTION("XTC_2.0", xtc_hll_merge, int, xtc_hll_t *, const xtc_hll_t *);
FUNCTION("XTC_2.0", xtc_hll_fini, void, xtc_hll_t *);

FUNCTION("XTC_2.2", xtc_bloom_create, int, size_t, double, xtc_bloom_t **);
FUNCTION("XTC_2.2", xtc_bloom_destroy, void, xtc_bloom_t *);
FUNCTION("XTC_2.2", xtc_hll_create, int, int, xtc_hll_t **);
FUNCTION("XTC_2.2", xtc_hll_destroy, void, xtc_hll_t *);

FUNCTION("XTC_PROB_1.0", xtc_prob_version, const char *, void);
FUNCTION("XTC_PROB_1.0", xtc_bloom_create_ex, int, const xtc_bloom_opts_t *, xtc_bloom_t **);
FUNCTION("XTC_PROB_1.0", xtc_bloom_copy, int, const xtc_bloom_t *, xtc_bloom_t **);
FUNCTION("XTC_PROB_1.0", xtc_bloom_clear, void, xtc_bloom_t *);
FUNCTION("XTC_PROB_1.0", xtc_bloom_test_and_add, int, xtc_bloom_t *, const void *, size_t);
FUNCTION("XTC_PROB_1.0", xtc_bloom_add_hash, void, xtc_bloom_t *, uint64_t);
FUNCTION("XTC_PROB_1.0", xtc_bloom_maybe_contains_hash, int, const xtc_bloom_t *, uint64_t);
FUNCTION("XTC_PROB_1.0", xtc_bloom_merge, int, xtc_bloom_t *, const xtc_bloom_t *);
FUNCTION("XTC_PROB_1.0", xtc_bloom_intersect, int, xtc_bloom_t *, const xtc_bloom_t *);
FUNCTION("XTC_PROB_1.0", xtc_bloom_info, int, const xtc_bloom_t *, xtc_bloom_info_t *);
FUNCTION("XTC_PROB_1.0", xtc_hll_create_ex, int, const xtc_hll_opts_t *, xtc_hll_t **);
FUNCTION("XTC_PROB_1.0", xtc_hll_copy, int, const xtc_hll_t *, xtc_hll_t **);
FUNCTION("XTC_PROB_1.0", xtc_hll_clear, void, xtc_hll_t *);
FUNCTION("XTC_PROB_1.0", xtc_hll_add_hash, void, xtc_hll_t *, uint64_t);
FUNCTION("XTC_PROB_1.0", xtc_hll_estimate, int, const xtc_hll_t *, xtc_hll_method_t,
         xtc_prob_estimate_t *);
FUNCTION("XTC_PROB_1.0", xtc_hll_intersection, int, const xtc_hll_t *, const xtc_hll_t *,
         xtc_prob_estimate_t *);
FUNCTION("XTC_PROB_1.0", xtc_hll_fold, int, const xtc_hll_t *, int, xtc_hll_t **);
FUNCTION("XTC_PROB_1.0", xtc_hll_merge_many, int, xtc_hll_t *, const xtc_hll_t *const *, size_t,
         unsigned);
FUNCTION("XTC_PROB_1.0", xtc_hll_info, int, const xtc_hll_t *, xtc_hll_info_t *);
FUNCTION("XTC_PROB_1.0", xtc_bloom_export_size, size_t, const xtc_bloom_t *);
FUNCTION("XTC_PROB_1.0", xtc_hll_export_size, size_t, const xtc_hll_t *);
FUNCTION("XTC_PROB_1.0", xtc_bloom_export, int, const xtc_bloom_t *, void *, size_t, size_t *);
FUNCTION("XTC_PROB_1.0", xtc_hll_export, int, const xtc_hll_t *, void *, size_t, size_t *);
FUNCTION("XTC_PROB_1.0", xtc_bloom_import, int, const void *, size_t, xtc_bloom_t **);
FUNCTION("XTC_PROB_1.0", xtc_hll_import, int, const void *, size_t, xtc_hll_t **);
FUNCTION("XTC_PROB_1.0", xtc_bloom_save, int, const xtc_bloom_t *, const char *);
FUNCTION("XTC_PROB_1.0", xtc_hll_save, int, const xtc_hll_t *, const char *);
FUNCTION("XTC_PROB_1.0", xtc_bloom_load, int, const char *, xtc_bloom_t **);
FUNCTION("XTC_PROB_1.0", xtc_hll_load, int, const char *, xtc_hll_t **);
FUNCTION("XTC_PROB_1.0", xtc_bloom_add_many, void, xtc_bloom_t *, const xtc_prob_key_t *, size_t);
FUNCTION("XTC_PROB_1.0", xtc_bloom_add_fixed, void, xtc_bloom_t *, const void *, size_t, size_t);
FUNCTION("XTC_PROB_1.0", xtc_hll_add_many, void, xtc_hll_t *, const xtc_prob_key_t *, size_t);
FUNCTION("XTC_PROB_1.0", xtc_hll_add_fixed, void, xtc_hll_t *, const void *, size_t, size_t);
FUNCTION("XTC_PROB_1.0", xtc_bloom_maybe_contains_many, size_t, const xtc_bloom_t *,
         const xtc_prob_key_t *, size_t, uint8_t *);
FUNCTION("XTC_PROB_1.0", xtc_bloom_maybe_contains_fixed, size_t, const xtc_bloom_t *, const void *,
         size_t, size_t, uint8_t *);

FUNCTION("XTC_PROB_1.1", xtc_prob_strerror, const char *, int);
FUNCTION("XTC_PROB_1.1", xtc_prob_explain, const char *, const void *, size_t);
FUNCTION("XTC_PROB_1.1", xtc_bloom_add_column, int, xtc_bloom_t *, const xtc_prob_column_t *);
FUNCTION("XTC_PROB_1.1", xtc_bloom_maybe_contains_column, int, const xtc_bloom_t *,
         const xtc_prob_column_t *, uint8_t *, size_t *);
FUNCTION("XTC_PROB_1.1", xtc_bloom_test_and_add_column, int, xtc_bloom_t *,
         const xtc_prob_column_t *, uint8_t *, size_t *);
FUNCTION("XTC_PROB_1.1", xtc_hll_add_column, int, xtc_hll_t *, const xtc_prob_column_t *);
FUNCTION("XTC_PROB_1.1", xtc_bloom_view, int, const void *, size_t, unsigned, xtc_bloom_view_t *,
         const xtc_bloom_t **);
FUNCTION("XTC_PROB_1.1", xtc_bloom_map, int, const char *, unsigned, xtc_bloom_t **);
FUNCTION("XTC_PROB_1.1", xtc_bloom_footprint, size_t, const xtc_bloom_opts_t *);
FUNCTION("XTC_PROB_1.1", xtc_hll_footprint, size_t, const xtc_hll_opts_t *);
FUNCTION("XTC_PROB_1.1", xtc_bloom_create_in, int, const xtc_bloom_opts_t *, void *, size_t,
         xtc_bloom_t **);
FUNCTION("XTC_PROB_1.1", xtc_hll_create_in, int, const xtc_hll_opts_t *, void *, size_t,
         xtc_hll_t **);
FUNCTION("XTC_PROB_1.1", xtc_bloom_attach, int, void *, size_t, xtc_bloom_t **);
FUNCTION("XTC_PROB_1.1", xtc_hll_attach, int, void *, size_t, xtc_hll_t **);
FUNCTION("XTC_PROB_1.1", xtc_hll_pack_size, size_t, const xtc_hll_t *);
FUNCTION("XTC_PROB_1.1", xtc_hll_pack, int, const xtc_hll_t *, void *, size_t, size_t *);
FUNCTION("XTC_PROB_1.1", xtc_hll_merge_bytes, int, xtc_hll_t *, const void *, size_t);
FUNCTION("XTC_PROB_1.1", xtc_bloom_peek, int, const void *, size_t, xtc_bloom_opts_t *);
FUNCTION("XTC_PROB_1.1", xtc_hll_peek, int, const void *, size_t, xtc_hll_opts_t *);

FUNCTION("XTC_PROB_1.2", xtc_bloom_open, int, const char *, const xtc_bloom_opts_t *,
         xtc_bloom_t **);
FUNCTION("XTC_PROB_1.2", xtc_hll_open, int, const char *, const xtc_hll_opts_t *, xtc_hll_t **);
ALIAS("XTC_PROB_1.2", xtc_prob_bloom_create, xtc_bloom_create);
ALIAS("XTC_PROB_1.2", xtc_prob_bloom_init, xtc_bloom_init);
ALIAS("XTC_PROB_1.2", xtc_prob_bloom_add, xtc_bloom_add);
ALIAS("XTC_PROB_1.2", xtc_prob_bloom_maybe_contains, xtc_bloom_maybe_contains);
ALIAS("XTC_PROB_1.2", xtc_prob_bloom_destroy, xtc_bloom_destroy);
ALIAS("XTC_PROB_1.2", xtc_prob_bloom_fini, xtc_bloom_fini);
ALIAS("XTC_PROB_1.2", xtc_prob_hll_create, xtc_hll_create);
ALIAS("XTC_PROB_1.2", xtc_prob_hll_init, xtc_hll_init);
ALIAS("XTC_PROB_1.2", xtc_prob_hll_add, xtc_hll_add);
ALIAS("XTC_PROB_1.2", xtc_prob_hll_count, xtc_hll_count);
ALIAS("XTC_PROB_1.2", xtc_prob_hll_merge, xtc_hll_merge);
ALIAS("XTC_PROB_1.2", xtc_prob_hll_destroy, xtc_hll_destroy);
ALIAS("XTC_PROB_1.2", xtc_prob_hll_fini, xtc_hll_fini);

CONSTANT(XTC_OK, 0);
CONSTANT(XTC_E_INVAL, -1);
CONSTANT(XTC_E_NOMEM, -2);
CONSTANT(XTC_E_NOSYS, -3);
CONSTANT(XTC_E_RANGE, -4);
CONSTANT(XTC_E_AGAIN, -5);
CONSTANT(XTC_E_INTERNAL, -6);
CONSTANT(XTC_E_RESOURCE, -7);
CONSTANT(XTC_E_DEADLK, -8);
CONSTANT(XTC_E_VERSION, -9);
CONSTANT(XTC_E_ABORTED, -10);
CONSTANT(XTC_E_NOTFOUND, -11);
CONSTANT(XTC_E_IO, -12);
CONSTANT(XTC_E_EXIST, -13);
CONSTANT(XTC_E_STATE, -14);

SIZE(xtc_prob_hash_t, 4);
CONSTANT(XTC_PROB_HASH_DEFAULT, 0);
CONSTANT(XTC_PROB_HASH_XXH3, 1);
CONSTANT(XTC_PROB_HASH_XXH128, 2);
CONSTANT(XTC_PROB_HASH_MURMUR3, 3);
CONSTANT(XTC_PROB_HASH_FNV1A, 4);

SIZE(xtc_hll_method_t, 4);
CONSTANT(XTC_HLL_BEST, 0);
CONSTANT(XTC_HLL_CLASSIC, 1);
CONSTANT(XTC_HLL_PLUSPLUS, 2);
CONSTANT(XTC_HLL_SUPERLOGLOG, 3);

CONSTANT(XTC_PROB_CONCURRENT, 0x1);
CONSTANT(XTC_BLOOM_BLOCKED, 0x2);
CONSTANT(XTC_HLL_SPARSE, 0x4);
CONSTANT(XTC_BLOOM_GROW, 0x8);
CONSTANT(XTC_BLOOM_FINGERPRINTS, 0x10);
CONSTANT(XTC_PROB_TRUSTED, 0x100);

SIZE(xtc_prob_shape_t, 4);
CONSTANT(XTC_PROB_SPANS, 0);
CONSTANT(XTC_PROB_FIXED, 1);
CONSTANT(XTC_PROB_OFFSETS32, 2);
CONSTANT(XTC_PROB_OFFSETS64, 3);
CONSTANT(XTC_PROB_IDS, 4);

SIZE(xtc_prob_key_t, 16);
FIELD(xtc_prob_key_t, 0, const void *, data);
FIELD(xtc_prob_key_t, 8, size_t, len);

SIZE(xtc_prob_estimate_t, 24);
FIELD(xtc_prob_estimate_t, 0, double, value);
FIELD(xtc_prob_estimate_t, 8, double, low);
FIELD(xtc_prob_estimate_t, 16, double, high);

SIZE(xtc_prob_allocator_t, 24);
FIELD(xtc_prob_allocator_t, 0, void *(*)(void *, size_t), allocate);
FIELD(xtc_prob_allocator_t, 8, void (*)(void *, void *, size_t), release);
FIELD(xtc_prob_allocator_t, 16, void *, context);

SIZE(xtc_bloom_view_t, 256);
FIELD(xtc_bloom_view_t, 0, uint64_t[32], opaque);

GROWING_SIZE(xtc_prob_column_t, 64);
FIELD(xtc_prob_column_t, 0, size_t, size);
FIELD(xtc_prob_column_t, 8, size_t, first);
FIELD(xtc_prob_column_t, 16, size_t, n);
FIELD(xtc_prob_column_t, 24, const void *, data);
FIELD(xtc_prob_column_t, 32, const void *, offsets);
FIELD(xtc_prob_column_t, 40, const uint8_t *, valid);
FIELD(xtc_prob_column_t, 48, size_t, width);
FIELD(xtc_prob_column_t, 56, uint32_t, shape);
FIELD(xtc_prob_column_t, 60, uint32_t, reserved);

GROWING_SIZE(xtc_bloom_opts_t, 40);
FIELD(xtc_bloom_opts_t, 0, size_t, size);
FIELD(xtc_bloom_opts_t, 8, size_t, n_expected);
FIELD(xtc_bloom_opts_t, 16, double, fp_rate);
FIELD(xtc_bloom_opts_t, 24, uint64_t, seed);
FIELD(xtc_bloom_opts_t, 32, uint32_t, hash);
FIELD(xtc_bloom_opts_t, 36, uint32_t, flags);
FIELD(xtc_bloom_opts_t, 40, const xtc_prob_allocator_t *, allocator);

GROWING_SIZE(xtc_hll_opts_t, 32);
FIELD(xtc_hll_opts_t, 0, size_t, size);
FIELD(xtc_hll_opts_t, 8, uint64_t, seed);
FIELD(xtc_hll_opts_t, 16, int, precision);
FIELD(xtc_hll_opts_t, 20, uint32_t, hash);
FIELD(xtc_hll_opts_t, 24, uint32_t, flags);
FIELD(xtc_hll_opts_t, 28, uint32_t, reserved);
FIELD(xtc_hll_opts_t, 32, const xtc_prob_allocator_t *, allocator);

GROWING_SIZE(xtc_bloom_info_t, 88);
FIELD(xtc_bloom_info_t, 0, size_t, size);
FIELD(xtc_bloom_info_t, 8, uint64_t, bits);
FIELD(xtc_bloom_info_t, 16, uint64_t, bits_set);
FIELD(xtc_bloom_info_t, 24, uint64_t, n_expected);
FIELD(xtc_bloom_info_t, 32, uint64_t, n_estimated);
FIELD(xtc_bloom_info_t, 40, uint64_t, seed);
FIELD(xtc_bloom_info_t, 48, uint64_t, bytes);
FIELD(xtc_bloom_info_t, 56, double, fp_rate);
FIELD(xtc_bloom_info_t, 64, double, fp_rate_now);
FIELD(xtc_bloom_info_t, 72, uint32_t, probes);
FIELD(xtc_bloom_info_t, 76, uint32_t, hash);
FIELD(xtc_bloom_info_t, 80, uint32_t, flags);
FIELD(xtc_bloom_info_t, 84, uint32_t, reserved);

GROWING_SIZE(xtc_hll_info_t, 48);
FIELD(xtc_hll_info_t, 0, size_t, size);
FIELD(xtc_hll_info_t, 8, uint64_t, additions);
FIELD(xtc_hll_info_t, 16, uint64_t, seed);
FIELD(xtc_hll_info_t, 24, uint64_t, bytes);
FIELD(xtc_hll_info_t, 32, int, precision);
FIELD(xtc_hll_info_t, 36, uint32_t, hash);
FIELD(xtc_hll_info_t, 40, uint32_t, flags);
FIELD(xtc_hll_info_t, 44, uint32_t, exact);
