#include "losses.h"

#include <inttypes.h>
#include <math.h>

#include "filter.h"
#include "messages.h"

struct losses watch_losses(const xtc_bloom_t *filter, const xtc_bloom_opts_t *opts)
{
	/* No loss is expected before 1 / rate lines, and few in a nearly empty filter. */
	double capacity = opts->n_expected;
	double first = fmax(capacity / 8, fmin(1 / opts->fp_rate, capacity));

	return (struct losses){filter, opts, .next_measurement = ceil(first)};
}

static double lost_per_line_kept(double rate)
{
	return rate / (1 - fmin(rate, 0.999));
}

static void update(struct losses *losses, uint64_t kept)
{
	xtc_bloom_info_t info = filter_info(losses->filter);

	if (info.flags & XTC_BLOOM_GROW && is_overfull(&info))
		fail("out of memory after %" PRIu64 " distinct lines: the filter could not grow, "
		     "so new lines may be missing",
		     kept);
	losses->expected +=
	    (kept - losses->kept) *
	    (lost_per_line_kept(losses->rate) + lost_per_line_kept(info.fp_rate_now)) / 2;
	losses->kept = kept;
	losses->rate = info.fp_rate_now;
	/* The rate of a growing filter changes little, and its stages take long to read. */
	losses->next_measurement = kept + 1 + (info.flags & XTC_BLOOM_GROW ? kept : kept / 4);
}

/* A stream may never end, so the first expected loss is reported without waiting for that. */
void measure_losses(struct losses *losses, uint64_t kept)
{
	bool warned = losses->expected >= 1;

	update(losses, kept);
	if (!warned && losses->expected >= 1)
		complain("warning: after %" PRIu64 " distinct lines, a new line has probably been "
		         "mistaken for a repeat",
		         kept);
}

void report_losses(struct losses *losses, uint64_t kept)
{
	double rate = losses->opts->fp_rate;
	double at_most = losses->expected + (kept - losses->kept) * lost_per_line_kept(rate);

	if (kept > losses->kept && (at_most >= 1 || kept > losses->opts->n_expected))
		update(losses, kept);
	if (losses->expected >= 1)
		complain(
		    "warning: about %.0f of the distinct lines may have been lost at a rate of %g: "
		    "give a lower one with -r",
		    losses->expected, rate);
}
