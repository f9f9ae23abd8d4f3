/* xtc-prob overlap. */
#include <stdio.h>
#include <stdlib.h>

#include "commands.h"
#include "load.h"
#include "match.h"
#include "messages.h"

static struct saved load_sketch(const char *path)
{
	struct saved saved = load(path, 0);

	if (!saved.sketch)
		fail("%s: this is a filter, but overlap needs sketches from xtc-prob count -o",
		     saved.name);
	return saved;
}

int run_overlap(const struct options *options)
{
	struct saved a = load_sketch(options->files.paths[0]);
	struct saved b = load_sketch(options->files.paths[1]);
	xtc_prob_estimate_t shared;

	require_same_keys(&a, &b);
	fold_to_same_precision(&a, &b);
	require_ok(xtc_hll_intersection(a.sketch, b.sketch, &shared), "the overlap");
	printf("%.0f (95%%: %.0f to %.0f)\n", shared.value, shared.low, shared.high);
	unload(&a);
	unload(&b);
	return EXIT_SUCCESS;
}
