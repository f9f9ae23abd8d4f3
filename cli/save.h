/* Writes the file that -o names, where - is standard output. Each function exits if it fails. */
#ifndef SAVE_H
#define SAVE_H

#include <stdbool.h>

#include <xtc_prob.h>

#include "options.h"

/* Comes before the work, so that a long run does not end in an error that was plain at its start.
 */
void check_destination(const char *path, struct files texts);
void save_filter(const xtc_bloom_t *filter, const char *path);
void save_sketch(const xtc_hll_t *sketch, const char *path, bool packed);

#endif
