/* A filter takes little memory: a small one of the heap, and a large one of the machine. */
#include <malloc.h>

#include "support/heap.h"
#include "support/process.h"
#include "support/subject.h"

#ifdef __GLIBC__
TEST(filter_for_up_to_50_keys_takes_176_bytes_of_the_heap, UNINSTRUMENTED)
{
	const size_t chunk_header = sizeof(size_t);
	size_t least = SIZE_MAX;
	xtc_bloom_t *filters[100];

	/* Now and then, glibc hands out a free chunk that is too small to split. */
	EACH (b, filters) {
		*b = new_filter(50, 0.01);
		if (malloc_usable_size(*b) < least)
			least = malloc_usable_size(*b);
	}
	CHECK_RANGE(least + chunk_header, 64, 176);
	heap_watch();
	for (size_t keys = 1; keys <= 50; keys++) {
		xtc_bloom_t *b = new_filter(keys, 0.01);

		CHECK(heap.blocks == 1 && heap.bytes <= least);
		xtc_bloom_destroy(b);
	}
	EACH (b, filters)
		xtc_bloom_destroy(*b);
}
#endif
