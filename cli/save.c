#include "save.h"

#include <stdlib.h>

#include "destination.h"
#include "input.h"
#include "messages.h"
#include "output.h"

void save_filter(const xtc_bloom_t *filter, const char *path)
{
	if (!is_dash(path)) {
		require_ok(xtc_bloom_save(filter, path), path);
		return;
	}
	size_t len = xtc_bloom_export_size(filter);
	void *bytes = reallocate(NULL, len);

	require_ok(xtc_bloom_export(filter, bytes, len, &len), "the filter");
	print_bytes(bytes, len);
	free(bytes);
}

void save_sketch(const xtc_hll_t *sketch, const char *path, bool packed)
{
	if (!is_dash(path) && !packed) {
		require_ok(xtc_hll_save(sketch, path), path);
		return;
	}
	size_t len = (packed ? xtc_hll_pack_size : xtc_hll_export_size)(sketch);
	void *bytes = reallocate(NULL, len);

	require_ok((packed ? xtc_hll_pack : xtc_hll_export)(sketch, bytes, len, &len),
	           "the sketch");
	if (is_dash(path))
		print_bytes(bytes, len);
	else
		replace_file(path, bytes, len);
	free(bytes);
}
