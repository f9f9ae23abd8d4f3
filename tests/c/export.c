/* The stored form in memory: its size, and the way back. */
#include "support/guard.h"
#include "support/subject.h"

TEST(export_and_import_keep_everything, ANYWHERE)
{
	EACH_VARIANT (v, BOTH | GROWING) {
		EACH (n, fills) {
			struct subject s = holding(v, 0, *n), again = reloaded(s);
			note("%u keys", (unsigned)*n);
			CHECK(same(again, s));
			if (v.kind == FILTER) {
				xtc_bloom_info_t before = filter_info(s.filter),
				                 after = filter_info(again.filter);
				before.n_expected = as_stored(v, *n).capacity;
				CHECK(memcmp(&before, &after, sizeof(before)) == 0);
			} else {
				CHECK_EQ(xtc_hll_count(again.sketch), xtc_hll_count(s.sketch));
				CHECK_EQ(sketch_info(again.sketch).additions, *n);
				CHECK_EQ(sketch_info(again.sketch).flags, v.flags);
			}
			add_range(again, *n, *n + 70);
			CHECK(holds(again, v, 0, *n + 70));
			destroy(s);
			destroy(again);
		}
	}
}

TEST(export_stays_within_an_unaligned_buffer, ANYWHERE)
{
	struct guarded pages = guarded_map(1 << 16);

	EACH_VARIANT (v, BOTH | GROWING | ONE_HASH) {
		EACH (n, fills) {
			struct subject s = holding(v, 0, *n), again = unmade(v.kind);
			struct bytes stored = exported(s);
			for (size_t spare = 0; spare < 9; spare++) {
				struct bytes placed = {pages.end - stored.len - spare, 0};
				note("%u keys, %zu bytes to spare", (unsigned)*n, spare);
				memset(placed.data, 0x5a, stored.len + spare);
				CHECK_OK(
				    export_to(s, placed.data, stored.len + spare, &placed.len));
				CHECK(same_bytes(placed, stored));
				CHECK(spare == 0 || placed.data[placed.len] == 0x5a);
				CHECK_OK(import(placed.data, placed.len, &again));
				memset(placed.data, 0, placed.len);
				CHECK(exports(again, stored));
				destroy(again);
			}
			free(stored.data);
			destroy(s);
		}
	}
	guarded_unmap(pages);
}

TEST(export_takes_the_largest_capacity, ANYWHERE)
{
	EACH_VARIANT (v, BOTH | GROWING | ONE_HASH) {
		struct subject s = holding(v, 0, 10);
		struct bytes stored = {allocate(export_size(s)), 0};
		CHECK_OK(export_to(s, stored.data, SIZE_MAX, &stored.len));
		CHECK(exports(s, stored));
		free(stored.data);
		destroy(s);
	}
}

TEST(export_that_is_refused_writes_nothing, ANYWHERE)
{
	EACH_VARIANT (v, BOTH | GROWING | ONE_HASH) {
		EACH (n, fills) {
			struct subject s = holding(v, 0, *n), out = unmade(v.kind);
			const size_t size = export_size(s),
			             too_small[] = {0, 1, 64, size - 8, size - 1};
			uint8_t *buffer = memset(allocate(size), 0x5a, size);
			size_t written = 7;

			note("%u keys", (unsigned)*n);
			EACH (cap, too_small)
				CHECK_EQ(export_to(s, buffer, *cap, &written), XTC_E_RANGE);
			CHECK_EQ(export_to(s, NULL, size, &written), XTC_E_INVAL);
			CHECK_EQ(export_to(s, buffer, size, NULL), XTC_E_INVAL);
			CHECK_EQ(import(NULL, size, &out), XTC_E_INVAL);
			CHECK(written == 7 && out.handle == UNTOUCHED);
			for (size_t i = 0; i < size; i++)
				CHECK_EQ(buffer[i], 0x5a);
			free(buffer);
			destroy(s);
		}
	}
}

TEST(export_of_a_sketch_is_small_at_every_size, ANYWHERE)
{
	EACH_VARIANT (v, SKETCH | ONE_HASH) {
		for (v.precision = 4; v.precision <= 18; v.precision += v.precision < 10 ? 1 : 4) {
			const uint64_t m = 1 << v.precision;
			struct subject s = empty(v);
			for (uint64_t n = 0, added = 0; n < m + 200; n += n < 110 ? 1 : n / 4) {
				note("precision %d, %u keys", v.precision, (unsigned)n);
				add_range(s, added, n);
				added = n;
				CHECK_RANGE(export_size(s), 1, 4 * n + 96);
				if (n > 100)
					CHECK_RANGE(export_size(s), 1, m + 96);
				struct subject again = reloaded(s);
				CHECK(same(again, s));
				destroy(again);
			}
			destroy(s);
		}
	}
}
