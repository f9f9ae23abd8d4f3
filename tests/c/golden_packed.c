/* Every build on every CPU reads and writes the committed packed files, byte for byte. */
#include <glob.h>

#include "support/subject.h"

/* A file holds the decimal keys below the number that ends its name. */
TEST(golden_packed_files_are_read_and_written_alike, ANYWHERE)
{
	glob_t files;

	CHECK_OK(glob("tests/golden/v*/*.packed", 0, NULL, &files));
	for (size_t i = 0; i < files.gl_pathc; i++) {
		const char *path = files.gl_pathv[i];
		struct bytes stored = read_file(path);
		xtc_hll_opts_t opts = XTC_HLL_OPTS_INIT;
		xtc_hll_t *sketches[2];

		note("%s", path);
		CHECK_OK(xtc_hll_peek(stored.data, stored.len, &opts));
		CHECK_OK(xtc_hll_create_ex(&opts, &sketches[0]));
		sketch_add_range(sketches[0], 0, strtoull(strrchr(path, '-') + 1, NULL, 10));
		CHECK_OK(xtc_hll_load(path, &sketches[1]));
		EACH (h, sketches) {
			struct bytes again = packed(*h);

			CHECK(same_bytes(again, stored));
			free(again.data);
			xtc_hll_destroy(*h);
		}
		free(stored.data);
	}
	globfree(&files);
}
