/* xtc-prob count. Each part of a large file has a thread and a sketch of its own. */
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "commands.h"
#include "destination.h"
#include "input.h"
#include "lines.h"
#include "messages.h"
#include "parts.h"
#include "save.h"

struct helper {
	const struct text *part;
	xtc_hll_t *sketch;
	pthread_t thread;
	bool has_thread;
};

static xtc_hll_t *new_sketch(const struct options *options)
{
	xtc_hll_opts_t opts = XTC_HLL_OPTS_INIT;
	xtc_hll_t *sketch;

	opts.precision = options->precision;
	opts.seed = options->seed;
	opts.flags = XTC_HLL_SPARSE; /* nearly exact for as long as it keeps its tokens */
	require_ok(xtc_hll_create_ex(&opts, &sketch), "the sketch");
	return sketch;
}

static void add_batch(void *sketch, const xtc_prob_key_t *keys, size_t n)
{
	xtc_prob_column_t column = column_of(keys, n);

	require_ok(xtc_hll_add_column(sketch, &column), "the sketch");
}

static void *read_part(void *argument)
{
	struct helper *helper = argument;

	read_text(helper->part, add_batch, helper->sketch);
	return NULL;
}

static void count_text(const struct text *text, const struct options *options, xtc_hll_t *sketch)
{
	struct text parts[MOST_PARTS];
	struct helper helpers[MOST_PARTS];
	int n = divide_text(text, parts);

	for (int i = 1; i < n; i++) {
		struct helper *helper = &helpers[i];

		*helper = (struct helper){.part = &parts[i], .sketch = new_sketch(options)};
		helper->has_thread = pthread_create(&helper->thread, NULL, read_part, helper) == 0;
	}
	read_text(&parts[0], add_batch, sketch);
	for (int i = 1; i < n; i++) {
		if (helpers[i].has_thread)
			pthread_join(helpers[i].thread, NULL);
		else
			read_part(&helpers[i]);
		require_ok(xtc_hll_merge(sketch, helpers[i].sketch), text->name);
		xtc_hll_destroy(helpers[i].sketch);
	}
}

int run_count(const struct options *options)
{
	struct files files = or_standard_input(options->files);
	const char *output = options->output;
	xtc_hll_t *sketch = new_sketch(options);

	if (output)
		check_destination(output, files);
	for (int i = 0; i < files.n; i++) {
		struct text text = open_text(files.paths[i], options->ending);

		count_text(&text, options, sketch);
		close(text.fd);
	}
	erase_progress();
	/* Unlike xtc_hll_count, this reports a sparse sketch that could not grow. */
	require_ok(xtc_hll_estimate(sketch, XTC_HLL_BEST, &(xtc_prob_estimate_t){0}), "the sketch");
	if (output)
		save_sketch(sketch, output, options->given & OPTION_PACK);
	if (!output || !is_dash(output))
		printf("%" PRIu64 "\n", xtc_hll_count(sketch));
	xtc_hll_destroy(sketch);
	return EXIT_SUCCESS;
}
