/* xtc-prob merge. It holds only the union and one input at a time. */
#include <stdlib.h>

#include "commands.h"
#include "destination.h"
#include "filter.h"
#include "input.h"
#include "load.h"
#include "match.h"
#include "messages.h"
#include "save.h"

/* Gives the union the flags of count's sketches, so that the order of the inputs does not show. */
static void make_sparse(struct saved *saved)
{
	xtc_hll_t *sparse;

	saved->sketch_options.flags = XTC_HLL_SPARSE;
	require_ok(xtc_hll_create_ex(&saved->sketch_options, &sparse), saved->name);
	require_ok(xtc_hll_merge(sparse, saved->sketch), saved->name);
	xtc_hll_destroy(saved->sketch);
	saved->sketch = sparse;
}

static void merge_file(struct saved *all, const char *path)
{
	struct saved next = load(path, 0);

	require_same_keys(all, &next);
	if (all->sketch) {
		fold_to_same_precision(all, &next);
		require_ok(xtc_hll_merge(all->sketch, next.sketch), next.name);
	} else if (xtc_bloom_merge(all->filter, next.filter) != XTC_OK) {
		fail_to_merge_filters(all, &next);
	}
	unload(&next);
}

int run_merge(const struct options *options)
{
	bool packed = options->given & OPTION_PACK;

	/* A file that is replaced may be an input too, as a running total is. */
	check_destination(options->output,
	                  is_dash(options->output) ? options->files : (struct files){0});
	struct saved all = load(options->files.paths[0], 0);

	if (all.sketch)
		make_sparse(&all);
	else if (packed)
		fail("%s: this is a filter, but --pack is for sketches", all.name);
	for (int i = 1; i < options->files.n; i++)
		merge_file(&all, options->files.paths[i]);
	if (all.sketch) {
		save_sketch(all.sketch, options->output, packed);
	} else {
		warn_if_overfull(all.filter, output_name(options->output));
		save_filter(all.filter, options->output);
	}
	unload(&all);
	return EXIT_SUCCESS;
}
