/* Numbered keys, and plain filters and sketches that hold runs of them. */
#ifndef KEYS_H
#define KEYS_H

#include "harness.h"

/* No test adds a key with a number this high. */
#define ABSENT UINT64_C(1000000000000)

/* The number as a decimal string, which lasts until this thread's next call. */
xtc_prob_key_t decimal(uint64_t number);
/* Bytes that depend only on the seed. */
void fill_random(void *bytes, size_t len, uint64_t seed);

xtc_bloom_t *new_filter(size_t capacity, double rate);
xtc_hll_t *new_sketch(int precision);

/* Each takes the decimal keys from first up to, but not including, end. */
void filter_add_range(xtc_bloom_t *b, uint64_t first, uint64_t end);
uint64_t filter_hits(const xtc_bloom_t *b, uint64_t first, uint64_t end);
void sketch_add_range(xtc_hll_t *h, uint64_t first, uint64_t end);

/* The promised bound on the relative standard error of a count. */
double standard_error(int precision);
/* Exact up to 100 keys, and then within four standard errors. */
void check_count(const xtc_hll_t *h, int precision, uint64_t keys);

/* Makes, fills, checks and frees a filter and a sketch. */
void use_the_library(void);

#endif
