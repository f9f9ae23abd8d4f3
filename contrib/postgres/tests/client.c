/*
 * client KIND FIRST LAST [OPTION...]
 * Sketches the numbers from FIRST to LAST in C, and prints the stored bytes as bytea text.
 * KIND is how a number becomes a key: integer, text or uuid. The options are precision=N, seed=N,
 * hash=N, dense, and export, placed or count, which are printed in place of the packed bytes.
 */
#include <endian.h>
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "xtc_prob.h"

static void require(int code)
{
	if (code != XTC_OK)
		errx(2, "%s", xtc_prob_strerror(code));
}

static void add(xtc_hll_t *sketch, const char *kind, int64_t number)
{
	if (strcmp(kind, "integer") == 0) {
		uint64_t key = htole64(number);
		xtc_hll_add(sketch, &key, sizeof key);
	} else if (strcmp(kind, "uuid") == 0) {
		uint64_t key[2] = {0, htobe64(number)};
		xtc_hll_add(sketch, key, sizeof key);
	} else {
		char key[24];
		xtc_hll_add(sketch, key, sprintf(key, "%" PRId64, number));
	}
}

/* Copies a sketch that has the default options into placed memory, and returns its size. */
static size_t place(const xtc_hll_t *sketch, void *memory, size_t capacity)
{
	xtc_hll_opts_t options = XTC_HLL_OPTS_INIT;
	xtc_hll_t *placed;
	require(xtc_hll_create_in(&options, memory, capacity, &placed));
	require(xtc_hll_merge(placed, sketch));
	xtc_hll_destroy(placed);
	return xtc_hll_footprint(&options);
}

static void print_stored(const xtc_hll_t *sketch, const char *form)
{
	static _Alignas(64) unsigned char bytes[1 << 20];
	size_t len;
	if (strcmp(form, "pack") == 0)
		require(xtc_hll_pack(sketch, bytes, sizeof bytes, &len));
	else if (strcmp(form, "export") == 0)
		require(xtc_hll_export(sketch, bytes, sizeof bytes, &len));
	else if (strcmp(form, "placed") == 0)
		len = place(sketch, bytes, sizeof bytes);
	else
		errx(2, "unknown option %s", form);
	printf("\\x");
	for (size_t i = 0; i < len; i++)
		printf("%02x", bytes[i]);
}

int main(int argc, char **argv)
{
	if (argc < 4)
		errx(2, "usage: client KIND FIRST LAST [OPTION...]");
	xtc_hll_opts_t options = XTC_HLL_OPTS_INIT;
	options.flags = XTC_HLL_SPARSE;
	const char *output = "pack";
	for (char **option = argv + 4; *option; option++) {
		if (strcmp(*option, "dense") == 0)
			options.flags = 0;
		else if (!sscanf(*option, "precision=%d", &options.precision) &&
		         !sscanf(*option, "seed=%" SCNu64, &options.seed) &&
		         !sscanf(*option, "hash=%" SCNu32, &options.hash))
			output = *option;
	}

	xtc_hll_t *sketch;
	require(xtc_hll_create_ex(&options, &sketch));
	for (int64_t number = atoll(argv[2]), last = atoll(argv[3]); number <= last; number++)
		add(sketch, argv[1], number);
	if (strcmp(output, "count") == 0)
		printf("%" PRIu64, xtc_hll_count(sketch));
	else
		print_stored(sketch, output);
	xtc_hll_destroy(sketch);
	return 0;
}
