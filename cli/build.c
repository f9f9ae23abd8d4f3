/* xtc-prob build. */
#include <stdlib.h>

#include "commands.h"
#include "destination.h"
#include "filter.h"
#include "input.h"
#include "lines.h"
#include "messages.h"
#include "save.h"

#define DEFAULT_RATE 0.01
/* A larger first stage makes lookups faster, but a short list's file larger. */
#define FIRST_LINES 100000
/* A growing filter probes every stage, so it is blocked where that makes the file little larger. */
#define STRICTEST_BLOCKED_RATE 1e-4

struct build {
	xtc_bloom_t *filter;
	uint64_t read;
};

static void add_batch(void *context, const xtc_prob_key_t *keys, size_t n)
{
	struct build *build = context;

	xtc_bloom_add_many(build->filter, keys, n);
	build->read += n;
}

int run_build(const struct options *options)
{
	struct files files = or_standard_input(options->files);
	xtc_bloom_opts_t opts = filter_options(options, FIRST_LINES, DEFAULT_RATE);

	if (options->given & OPTION_BLOCKED ||
	    (opts.flags & XTC_BLOOM_GROW && opts.fp_rate >= STRICTEST_BLOCKED_RATE))
		opts.flags |= XTC_BLOOM_BLOCKED;
	check_destination(options->output, files);
	struct build build = {.filter = new_filter(&opts)};

	read_files(files, options->ending, add_batch, &build);
	if (build.read > opts.n_expected)
		warn_if_overfull(build.filter, output_name(options->output));
	save_filter(build.filter, options->output);
	xtc_bloom_destroy(build.filter);
	return EXIT_SUCCESS;
}
