/*
 * dedup [DISTINCT_LINES] <text
 *
 * Prints each line the first time it appears, and counts the distinct lines, in fixed memory.
 * While the filter holds at most DISTINCT_LINES, it takes under 0.1% of new lines for repeats.
 * The command `xtc-prob uniq` does this job several times as fast, by the batch calls.
 */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <xtc_prob.h>

#include "lines.h"

static double seconds(void)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

int main(int argc, char **argv)
{
	char *rest = "";
	long long capacity = argc > 1 ? strtoll(argv[1], &rest, 10) : 2000000;
	if (argc > 2 || capacity < 1 || *rest)
		errx(2, "usage: dedup [DISTINCT_LINES] <text");

	xtc_bloom_t *seen;
	int rc = xtc_bloom_init(&seen, capacity, 0.001);
	if (rc != XTC_OK)
		errx(1, "a filter for %lld lines: %s", capacity, xtc_strerror(rc));
	xtc_hll_t *distinct;
	rc = xtc_hll_init(&distinct, 14);
	if (rc != XTC_OK)
		errx(1, "a sketch: %s", xtc_strerror(rc));

	struct line line = {0};
	long long kept = 0;
	double start = seconds();
	while (next_line(&line)) {
		xtc_hll_add(distinct, line.text, line.len);
		if (xtc_bloom_maybe_contains(seen, line.text, line.len))
			continue;
		xtc_bloom_add(seen, line.text, line.len);
		fwrite(line.text, 1, line.len, stdout);
		putchar('\n');
		kept++;
	}
	if (fflush(stdout) != 0 || ferror(stdout))
		err(1, "cannot write the output");
	double rate = line.number / (seconds() - start);

	/* The two info calls are extensions. All the others are in xtc's own module. */
	xtc_bloom_info_t filter = XTC_BLOOM_INFO_INIT;
	xtc_hll_info_t sketch = XTC_HLL_INFO_INIT;
	xtc_bloom_info(seen, &filter);
	xtc_hll_info(distinct, &sketch);
	fprintf(stderr, "read   %10zu lines, %.1f million a second with input and output\n",
	        line.number, rate / 1e6);
	fprintf(stderr, "filter %10lld lines kept     in %10" PRIu64 " bytes\n", kept,
	        filter.bytes);
	fprintf(stderr, "sketch %10" PRIu64 " distinct lines in %10" PRIu64 " bytes\n",
	        xtc_hll_count(distinct), sketch.bytes);

	/*
	 * The rate climbed to its present value about as a power of the lines kept. Lost lines
	 * count toward the capacity too. To leave room for chance, only half of the estimate
	 * counts, and none of a small one.
	 */
	long long lost = kept * filter.fp_rate_now / (filter.probes + 1);
	bool overfull = kept + (lost > 20 ? lost / 2 : 0) > capacity;
	if (lost > 0)
		warnx("probably %lld or more new lines were taken for repeats", lost);
	if (overfull)
		warnx("the filter was sized for %lld lines, so it dropped new ones: ask for more",
		      capacity);

	xtc_bloom_fini(seen);
	xtc_hll_fini(distinct);
	free(line.buffer);
	return overfull;
}
