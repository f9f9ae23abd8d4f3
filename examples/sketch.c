/* sketch OUTPUT <text: saves a sketch of the lines. */
#include <err.h>

#include <xtc_prob.h>

#include "lines.h"

int main(int argc, char **argv)
{
	if (argc != 2)
		errx(2, "usage: sketch OUTPUT <text");

	xtc_hll_t *sketch;
	int rc = xtc_hll_create(14, &sketch);
	if (rc != XTC_OK)
		errx(1, "%s", xtc_strerror(rc));

	struct line line = {0};
	while (next_line(&line))
		xtc_hll_add(sketch, line.text, line.len);

	rc = xtc_hll_save(sketch, argv[1]);
	if (rc != XTC_OK)
		errx(1, "%s: %s", argv[1], xtc_strerror(rc));
	xtc_hll_destroy(sketch);
	return 0;
}
