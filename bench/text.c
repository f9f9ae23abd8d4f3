/* The main rows: words, source lines, paths and ids. */
#include "bench.h"

void on_each_text(const char *title, void (*races)(const struct workload *))
{
	static const char *const names[] = {"words", "lines", "paths", "ids"};

	print_heading(title, "ns");
	for (size_t i = 0; i < COUNT(names); i++) {
		struct workload text = text_workload(names[i]);

		races(&text);
		free_workload(text);
	}
}

static void race_batches(const struct workload *text)
{
	RACE(text, 1, &ours_hll_spans, &textbook_hll);
	RACE(text, 1, &ours_spans, &libbloom, BOOST(&boost_text_bulk));
	RACE(text, 1, &ours_blocked_spans, &libbloom, BOOST(&boost_text_blocked));
}

void bench_text_batches(void)
{
	on_each_text("Text, in batches", race_batches);
}

static void race_singles(const struct workload *text)
{
	RACE(text, 1, &ours_single, &libbloom);
}

void bench_text_singles(void)
{
	on_each_text("Text, by single calls", race_singles);
}

static void test_and_add(void *filter, struct keys keys)
{
	static uint8_t results[MILLION];
	xtc_prob_column_t column = XTC_PROB_COLUMN_INIT;

	column.data = keys.spans;
	column.n = keys.n;
	require(keys.n <= sizeof(results) &&
	            xtc_bloom_test_and_add_column(filter, &column, results, NULL) == XTC_OK,
	        "xtc_bloom_test_and_add_column");
}

static void race_variant(const struct workload *text, const struct contender *plain,
                         const char *name, uint32_t flags, uint64_t seed)
{
	struct contender c = *plain;

	variant = (struct variant){.flags = flags, .seed = seed};
	if (plain == &ours_blocked_spans)
		variant.flags |= XTC_BLOOM_BLOCKED;
	c.name = name;
	c.create = plain->lookup ? ours_variant_filter : ours_variant_sketch;
	RACE(text, 1, &c, plain);
}

static void race_variants(const struct workload *text)
{
	const struct contender *const plain[] = {&ours_hll_spans, &ours_spans, &ours_blocked_spans};

	for (size_t i = 0; i < COUNT(plain); i++) {
		race_variant(text, plain[i], "with a seed", 0, SEED);
		race_variant(text, plain[i], "concurrent", XTC_PROB_CONCURRENT, 0);
		if (plain[i]->lookup) {
			struct contender c = *plain[i];

			c.name = "test-and-add";
			c.add = test_and_add;
			c.lookup = NULL;
			RACE(text, 1, &c, plain[i]);
		}
	}
}

void bench_text_variants(void)
{
	on_each_text("Text, in batches, against our plain ones", race_variants);
}
