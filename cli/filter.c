#include "filter.h"

#include "messages.h"

xtc_bloom_opts_t filter_options(const struct options *options, size_t first_lines,
                                double default_rate)
{
	xtc_bloom_opts_t opts = XTC_BLOOM_OPTS_INIT;

	opts.n_expected = options->given & OPTION_LINES ? options->lines : first_lines;
	opts.flags = options->given & OPTION_LINES ? 0 : XTC_BLOOM_GROW;
	opts.fp_rate = options->given & OPTION_RATE ? options->rate : default_rate;
	opts.seed = options->seed;
	return opts;
}

xtc_bloom_t *new_filter(const xtc_bloom_opts_t *opts)
{
	xtc_bloom_t *filter;
	int code = xtc_bloom_create_ex(opts, &filter);

	if (code != XTC_OK)
		fail("a filter for %zu lines at a rate of %g: %s", opts->n_expected, opts->fp_rate,
		     cause_of(code));
	return filter;
}

xtc_bloom_info_t filter_info(const xtc_bloom_t *filter)
{
	xtc_bloom_info_t info = XTC_BLOOM_INFO_INIT;

	require_ok(xtc_bloom_info(filter, &info), "the filter");
	return info;
}

bool is_overfull(const xtc_bloom_info_t *info)
{
	/* A growing filter stays well below its rate for as long as it can grow. */
	double margin = info->flags & XTC_BLOOM_GROW ? 1 : 1.5;

	/* The odds, unlike the rate, have no ceiling, so this works for loose rates too. */
	return info->fp_rate_now * (1 - info->fp_rate) >
	       margin * info->fp_rate * (1 - info->fp_rate_now);
}

void warn_if_overfull(const xtc_bloom_t *filter, const char *name)
{
	xtc_bloom_info_t info = filter_info(filter);

	if (info.n_estimated > info.n_expected && is_overfull(&info))
		complain("warning: %s: the filter is overfull, and its rate is %.2g, not %g: %s",
		         name, info.fp_rate_now, info.fp_rate,
		         info.flags & XTC_BLOOM_GROW ? "it had no memory to grow"
		                                     : "build with a larger -n");
}
