/* Opens saved filters and sketches. */
#ifndef LOAD_H
#define LOAD_H

#include <stdbool.h>

#include <xtc_prob.h>

/* Either a filter or a sketch, with the options that it was made with. */
struct saved {
	const char *name;
	xtc_bloom_t *filter;
	xtc_hll_t *sketch;
	xtc_bloom_opts_t filter_options;
	xtc_hll_opts_t sketch_options;
	uint64_t file_size;
};

/* Takes the flags of xtc_bloom_map. Returns false after a message that names the cause. */
bool try_load(const char *path, unsigned flags, struct saved *saved);
/* As try_load, but exits if it fails. */
struct saved load(const char *path, unsigned flags);
void unload(struct saved *saved);

#endif
