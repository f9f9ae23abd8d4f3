#include "match.h"

#include <inttypes.h>

#include "messages.h"

const char *hash_name(uint32_t hash)
{
	static const char *const names[] = {[XTC_PROB_HASH_DEFAULT] = "default",
	                                    [XTC_PROB_HASH_XXH3] = "xxh3",
	                                    [XTC_PROB_HASH_XXH128] = "xxh128",
	                                    [XTC_PROB_HASH_MURMUR3] = "murmur3",
	                                    [XTC_PROB_HASH_FNV1A] = "fnv1a"};

	return hash < sizeof names / sizeof *names ? names[hash] : "unknown";
}

const char *layout_name(uint32_t filter_flags)
{
	return filter_flags & XTC_BLOOM_BLOCKED ? "blocked" : "classic";
}

static const char *kind_of(const struct saved *saved)
{
	return saved->filter ? "filter" : "sketch";
}

static uint32_t hash_of(const struct saved *saved)
{
	return saved->filter ? saved->filter_options.hash : saved->sketch_options.hash;
}

static uint64_t seed_of(const struct saved *saved)
{
	return saved->filter ? saved->filter_options.seed : saved->sketch_options.seed;
}

void require_same_keys(const struct saved *a, const struct saved *b)
{
	if (!a->filter != !b->filter)
		fail("%s is a %s, but %s is a %s", a->name, kind_of(a), b->name, kind_of(b));
	if (seed_of(a) != seed_of(b))
		fail("%s and %s differ in their seed: %" PRIu64 " and %" PRIu64, a->name, b->name,
		     seed_of(a), seed_of(b));
	if (hash_of(a) != hash_of(b))
		fail("%s and %s differ in their hash: %s and %s", a->name, b->name,
		     hash_name(hash_of(a)), hash_name(hash_of(b)));
}

void fail_to_merge_filters(const struct saved *a, const struct saved *b)
{
	const xtc_bloom_opts_t *x = &a->filter_options, *y = &b->filter_options;

	if ((x->flags | y->flags) & XTC_BLOOM_GROW)
		fail("%s: a growing filter cannot be merged: build each with the same -n",
		     x->flags & XTC_BLOOM_GROW ? a->name : b->name);
	if ((x->flags ^ y->flags) & XTC_BLOOM_BLOCKED)
		fail("%s and %s differ in their layout: %s and %s", a->name, b->name,
		     layout_name(x->flags), layout_name(y->flags));
	if (x->n_expected != y->n_expected)
		fail("%s and %s differ in their number of lines (-n): %zu and %zu", a->name,
		     b->name, x->n_expected, y->n_expected);
	if (x->fp_rate != y->fp_rate)
		fail("%s and %s differ in their rate (-r): %.15g and %.15g", a->name, b->name,
		     x->fp_rate, y->fp_rate);
	fail("%s and %s differ in their bits or probes: see xtc-prob info", a->name, b->name);
}

static void limit_precision(struct saved *saved, int precision)
{
	xtc_hll_t *folded;

	if (saved->sketch_options.precision <= precision)
		return;
	require_ok(xtc_hll_fold(saved->sketch, precision, &folded), saved->name);
	xtc_hll_destroy(saved->sketch);
	saved->sketch = folded;
	saved->sketch_options.precision = precision;
}

void fold_to_same_precision(struct saved *a, struct saved *b)
{
	limit_precision(a, b->sketch_options.precision);
	limit_precision(b, a->sketch_options.precision);
}
