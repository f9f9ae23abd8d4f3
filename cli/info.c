/* xtc-prob info. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "commands.h"
#include "filter.h"
#include "load.h"
#include "match.h"
#include "messages.h"
#include "record.h"

/* The seed is text, because many readers of JSON round a 64-bit number. */
static void put_hashing(struct record *record, uint32_t hash, uint64_t seed)
{
	char digits[24];

	snprintf(digits, sizeof digits, "%" PRIu64, seed);
	put_text(record, "hash", hash_name(hash));
	put_text(record, "seed", digits);
}

/* A filter or sketch that is completely full can give no figure. */
static void put_estimate(struct record *record, const char *name, double keys)
{
	if (keys < 0x1p64)
		put_count(record, name, round(keys));
	else
		put_unknown(record, name);
}

static void describe_filter(struct record *record, const struct saved *saved)
{
	xtc_bloom_info_t info = filter_info(saved->filter);

	put_text(record, "kind", "filter");
	put_estimate(record, "count", info.n_estimated);
	put_count(record, "capacity", info.n_expected);
	put_rate(record, "rate", info.fp_rate);
	put_rate(record, "rate_now", info.fp_rate_now);
	put_text(record, "layout", layout_name(info.flags));
	put_truth(record, "grows", info.flags & XTC_BLOOM_GROW);
	put_count(record, "bits", info.bits);
	put_count(record, "bits_set", info.bits_set);
	put_count(record, "probes", info.probes);
	put_hashing(record, info.hash, info.seed);
}

static void describe_sketch(struct record *record, const struct saved *saved)
{
	xtc_hll_info_t info = XTC_HLL_INFO_INIT;
	xtc_prob_estimate_t count;

	require_ok(xtc_hll_info(saved->sketch, &info), saved->name);
	require_ok(xtc_hll_estimate(saved->sketch, XTC_HLL_BEST, &count), saved->name);
	put_text(record, "kind", "sketch");
	put_estimate(record, "count", count.value);
	put_estimate(record, "low", count.low);
	put_estimate(record, "high", count.high);
	put_truth(record, "exact", info.exact);
	put_count(record, "additions", info.additions);
	put_count(record, "precision", info.precision);
	put_hashing(record, info.hash, info.seed);
}

int run_info(const struct options *options)
{
	struct record record = {.json = options->given & OPTION_JSON};
	int described = 0;

	for (int i = 0; i < options->files.n; i++) {
		struct saved saved;

		if (!try_load(options->files.paths[i], 0, &saved))
			continue;
		if (described++ > 0 && !record.json)
			putchar('\n');
		put_text(&record, "file", options->files.paths[i]);
		(saved.filter ? describe_filter : describe_sketch)(&record, &saved);
		put_count(&record, "bytes", saved.file_size);
		end_record(&record);
		unload(&saved);
	}
	return described == options->files.n ? EXIT_SUCCESS : EXIT_TROUBLE;
}
