/* xtc-prob check. */
#include "commands.h"
#include "input.h"
#include "lines.h"
#include "load.h"
#include "messages.h"
#include "output.h"

struct check {
	const xtc_bloom_t *filter;
	bool wanted, printed_any;
	char ending;
};

static void check_batch(void *context, const xtc_prob_key_t *keys, size_t n)
{
	static uint8_t held[READ_SIZE];
	struct check *check = context;

	xtc_bloom_maybe_contains_many(check->filter, keys, n, held);
	if (print_lines(keys, held, n, check->wanted, check->ending) > 0)
		check->printed_any = true;
}

int run_check(const struct options *options)
{
	const char *path = options->files.paths[0];
	struct files files =
	    or_standard_input((struct files){options->files.paths + 1, options->files.n - 1});

	for (int i = 0; i < files.n; i++)
		if (is_dash(path) && is_dash(files.paths[i]))
			fail("standard input cannot hold both the filter and the lines");
	struct saved saved = load(path, options->given & OPTION_TRUSTED ? XTC_PROB_TRUSTED : 0);
	if (!saved.filter)
		fail("%s: this is a sketch, but check needs a filter from xtc-prob build",
		     saved.name);

	struct check check = {saved.filter, .wanted = !(options->given & OPTION_INVERT),
	                      .ending = options->ending};

	check_standard_output((struct files){options->files.paths, 1});
	start_printing_lines(files);
	read_files(files, options->ending, check_batch, &check);
	unload(&saved);
	return check.printed_any ? 0 : 1;
}
