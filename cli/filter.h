/* The new filters of uniq and build. */
#ifndef FILTER_H
#define FILTER_H

#include <stdbool.h>

#include <xtc_prob.h>

#include "options.h"

/* Without -n, the filter starts at first_lines and grows. */
xtc_bloom_opts_t filter_options(const struct options *options, size_t first_lines,
                                double default_rate);
xtc_bloom_t *new_filter(const xtc_bloom_opts_t *opts);
/* Reads the whole filter. */
xtc_bloom_info_t filter_info(const xtc_bloom_t *filter);
/* Reports whether the rate is further above the one asked for than chance explains. */
bool is_overfull(const xtc_bloom_info_t *info);
/* An overfull filter still holds every key, so it is worth saving, with a warning. */
void warn_if_overfull(const xtc_bloom_t *filter, const char *name);

#endif
