/* Prints each line the first time it appears, with only the functions of xtc's own module. Up to
 * DISTINCT_LINES, under 0.1% of new lines are taken for repeats. `xtc-prob uniq` loses none. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include <xtc_prob.h>

int main(int argc, char **argv)
{
	double capacity = argc > 1 ? atof(argv[1]) : 2e6;
	xtc_bloom_t *seen;
	xtc_hll_t *distinct;
	if (!(capacity >= 1 && capacity < 1e15))
		errx(2, "usage: dedup [DISTINCT_LINES] <text");
	if (xtc_bloom_create(capacity, 0.001, &seen) || xtc_hll_create(14, &distinct))
		errx(1, "out of memory");

	char *line = NULL;
	size_t room = 0;
	for (ssize_t len; (len = getline(&line, &room, stdin)) > 0;) {
		size_t key = len - (line[len - 1] == '\n');
		xtc_hll_add(distinct, line, key);
		if (!xtc_bloom_maybe_contains(seen, line, key)) {
			xtc_bloom_add(seen, line, key);
			fwrite(line, 1, len, stdout);
		}
	}
	if (!feof(stdin) || fflush(stdout) != 0 || ferror(stdout))
		err(1, "cannot copy the lines");
	fprintf(stderr, "about %.0f distinct lines\n", (double)xtc_hll_count(distinct));
	if (xtc_hll_count(distinct) > 1.03 * capacity) /* beyond the error of the count */
		errx(1, "the filter was sized for %.0f lines, so it dropped new ones", capacity);

	free(line);
	xtc_bloom_destroy(seen);
	xtc_hll_destroy(distinct);
}
