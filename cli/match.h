/* Makes two saved files fit together, or tells the user why they do not. */
#ifndef MATCH_H
#define MATCH_H

#include "load.h"

/* Fails unless the two have the same kind, hash and seed, which any combination needs. */
void require_same_keys(const struct saved *a, const struct saved *b);
/* Fails with the option that keeps two such filters from merging. */
_Noreturn void fail_to_merge_filters(const struct saved *a, const struct saved *b);
/* Folds the finer of two sketches. */
void fold_to_same_precision(struct saved *a, struct saved *b);

const char *hash_name(uint32_t hash);
const char *layout_name(uint32_t filter_flags);

#endif
