/* Saves to a destination that check_destination has passed. Each function exits if it fails. */
#ifndef SAVE_H
#define SAVE_H

#include <stdbool.h>

#include <xtc_prob.h>

void save_filter(const xtc_bloom_t *filter, const char *path);
void save_sketch(const xtc_hll_t *sketch, const char *path, bool packed);

#endif
