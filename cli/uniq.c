/* xtc-prob uniq. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "commands.h"
#include "filter.h"
#include "input.h"
#include "lines.h"
#include "losses.h"
#include "messages.h"
#include "output.h"

#define DEFAULT_RATE 1e-6
/* Each stage of a growing filter costs a lookup, so the first is large enough for most inputs. */
#define FIRST_LINES 1000000
/* Below this rate, the blocked layout takes over twice the memory of the classic one. */
#define STRICTEST_BLOCKED_RATE 1e-7
/* A batch is cut short for a measurement of the losses, but not so short that it is slow. */
#define SHORTEST_SLICE 64

struct uniq {
	xtc_bloom_t *seen;
	struct losses losses;
	uint64_t read, kept, limit;
	char ending;
};

/* Returns the number of rows that come before new line number room + 1, which must exist. */
static size_t rows_that_fit(const uint8_t *repeated, uint64_t room)
{
	size_t row = 0;

	while (repeated[row] || room-- > 0)
		row++;
	return row;
}

static void print_new_lines(struct uniq *u, const xtc_prob_key_t *keys, size_t n)
{
	static uint8_t repeated[READ_SIZE];
	xtc_prob_column_t column = column_of(keys, n);
	uint64_t room = u->limit - u->kept;
	size_t repeats;

	require_ok(xtc_bloom_test_and_add_column(u->seen, &column, repeated, &repeats),
	           "the filter");
	bool overflows = n - repeats > room;

	u->read += n;
	u->kept += print_lines(keys, repeated, overflows ? rows_that_fit(repeated, room) : n, false,
	                       u->ending);
	if (overflows)
		fail("stopped, since the input has more than %" PRIu64 " distinct lines: "
		     "raise -n, or leave it out so that the filter grows",
		     u->limit);
}

static void take_batch(void *context, const xtc_prob_key_t *keys, size_t n)
{
	struct uniq *u = context;

	while (n > 0) {
		uint64_t slice = u->losses.next_measurement - u->kept;

		slice = slice < SHORTEST_SLICE ? SHORTEST_SLICE : slice;
		slice = slice < n ? slice : n;
		print_new_lines(u, keys, slice);
		if (u->kept >= u->losses.next_measurement)
			measure_losses(&u->losses, u->kept);
		keys += slice;
		n -= slice;
	}
}

int run_uniq(const struct options *options)
{
	struct files files = or_standard_input(options->files);
	xtc_bloom_opts_t opts = filter_options(options, FIRST_LINES, DEFAULT_RATE);

	if (opts.fp_rate >= STRICTEST_BLOCKED_RATE)
		opts.flags |= XTC_BLOOM_BLOCKED;
	struct uniq u = {.seen = new_filter(&opts),
	                 .limit = opts.flags & XTC_BLOOM_GROW ? UINT64_MAX : opts.n_expected,
	                 .ending = options->ending};

	u.losses = watch_losses(u.seen, &opts);
	start_printing_lines(files);
	read_files(files, options->ending, take_batch, &u);
	report_losses(&u.losses, u.kept);
	if (options->given & OPTION_STATS)
		fprintf(stderr, "read %" PRIu64 " lines, kept %" PRIu64 ", in %" PRIu64 " bytes\n",
		        u.read, u.kept, filter_info(u.seen).bytes);
	xtc_bloom_destroy(u.seen);
	return EXIT_SUCCESS;
}
