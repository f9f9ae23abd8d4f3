/* Stands in for the header of xtc's own module, which has the thirteen functions alone. */
#ifndef XTC_PROB_H
#define XTC_PROB_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct xtc_bloom xtc_bloom_t;
typedef struct xtc_hll xtc_hll_t;

int xtc_bloom_create(size_t n_expected, double fp_rate, xtc_bloom_t **out);
int xtc_bloom_init(xtc_bloom_t **out, size_t n_expected, double fp_rate);
void xtc_bloom_add(xtc_bloom_t *b, const void *key, size_t len);
int xtc_bloom_maybe_contains(const xtc_bloom_t *b, const void *key, size_t len);
void xtc_bloom_destroy(xtc_bloom_t *b);
void xtc_bloom_fini(xtc_bloom_t *b);
int xtc_hll_create(int precision, xtc_hll_t **out);
int xtc_hll_init(xtc_hll_t **out, int precision);
void xtc_hll_add(xtc_hll_t *h, const void *key, size_t len);
uint64_t xtc_hll_count(const xtc_hll_t *h);
int xtc_hll_merge(xtc_hll_t *dst, const xtc_hll_t *src);
void xtc_hll_destroy(xtc_hll_t *h);
void xtc_hll_fini(xtc_hll_t *h);

#ifdef __cplusplus
}
#endif

#endif
