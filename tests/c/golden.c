/* Every build on every CPU reads and writes the committed files, byte for byte. */
#include <glob.h>

#include "support/subject.h"

/* The options that the handle reports. */
static struct variant variant_of(struct subject s)
{
	if (s.kind == SKETCH) {
		xtc_hll_info_t info = sketch_info(s.sketch);
		return (struct variant){SKETCH, info.flags, info.hash, info.seed,
		                        .precision = info.precision};
	}
	xtc_bloom_info_t info = filter_info(s.filter);
	return (struct variant){FILTER,
	                        info.flags,
	                        info.hash,
	                        info.seed,
	                        .capacity = info.n_expected,
	                        .rate = info.fp_rate};
}

/* A file holds the decimal keys below the number that ends its name. */
TEST(golden_files_are_read_and_written_alike, ANYWHERE)
{
	glob_t files;

	CHECK_OK(glob("tests/golden/v*/*.xtc", 0, NULL, &files));
	for (size_t i = 0; i < files.gl_pathc; i++) {
		const char *path = files.gl_pathv[i];
		const uint64_t keys = strtoull(strrchr(path, '-') + 1, NULL, 10);
		struct subject s = unmade(strstr(path, "/bloom-") ? FILTER : SKETCH);
		struct bytes stored = read_file(path);

		note("%s", path);
		CHECK_OK(load(path, &s));
		CHECK(exports(s, stored));
		struct variant v = variant_of(s);
		CHECK(holds(s, v, 0, keys));
		if (s.kind == FILTER)
			CHECK_EQ(filter_hits(s.filter, 0, keys), keys);
		else
			check_count(s.sketch, v.precision, keys);
		free(stored.data);
		destroy(s);
	}
	globfree(&files);
}
