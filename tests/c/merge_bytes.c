/* Merging a sketch from its stored bytes. explain.c has the bytes that are damaged. */
#include "support/guard.h"
#include "support/heap.h"
#include "support/subject.h"

static const uint32_t every_flag[] = {0, XTC_PROB_CONCURRENT, XTC_HLL_SPARSE};
static const bool both_forms[] = {false, true};

static struct bytes stored_as(struct subject s, bool pack)
{
	return pack ? packed(s.sketch) : exported(s);
}

/* The bytes end at a guard page, so most are misaligned too. */
static int merge_stored(struct subject dst, struct subject src, bool pack)
{
	struct bytes stored = stored_as(src, pack);
	struct guarded pages = guarded_map(stored.len);
	const int code = xtc_hll_merge_bytes(
	    dst.sketch, guarded_place(pages, stored.data, stored.len), stored.len);

	guarded_unmap(pages);
	free(stored.data);
	return code;
}

static void check_same_contents(struct subject a, struct subject b)
{
	struct bytes x = packed(a.sketch), y = packed(b.sketch);

	CHECK(same_bytes(x, y));
	free(x.data);
	free(y.data);
}

/* Merges src into a sketch that holds some keys, and compares with a fold and a merge. */
static void check_as_merge(struct variant v, uint64_t held, struct subject src, bool pack)
{
	struct subject got = holding(v, 50, 50 + held), want = holding(v, 50, 50 + held),
	               folded = src;

	CHECK_OK(xtc_hll_fold(src.sketch, v.precision, &folded.sketch));
	CHECK_OK(merge(want, folded));
	CHECK_OK(merge_stored(got, src, pack));
	check_same_contents(got, want);
	CHECK_EQ(sketch_info(got.sketch).additions,
	         pack ? held : sketch_info(want.sketch).additions);
	destroy(got);
	destroy(want);
	destroy(folded);
}

static void check_every_pair(int dst_precision, int src_precision)
{
	const uint64_t held[] = {0, 60, 700, 3000};

	EACH_VARIANT (v, SKETCH | ONE_HASH)
		EACH (n, fills) {
			struct variant into = v;

			v.precision = src_precision;
			into.precision = dst_precision;
			struct subject src = holding(v, 0, *n);
			EACH (flags, every_flag)
				EACH (k, held)
					EACH (pack, both_forms) {
						note("%d keys into %d with flags %u, packed %d",
						     (int)*n, (int)*k, *flags, *pack);
						into.flags = *flags;
						check_as_merge(into, *k, src, *pack);
					}
			destroy(src);
		}
}

TEST(merge_bytes_equals_merge, HEAVY)
{
	check_every_pair(12, 12);
}

TEST(merge_bytes_folds_a_finer_sketch, HEAVY)
{
	check_every_pair(12, 13);
	check_every_pair(4, 12);
}

TEST(merge_bytes_into_placed_memory, ANYWHERE)
{
	struct guarded pages = guarded_map(footprint(usual(SKETCH, XTC_PROB_CONCURRENT)));

	for (uint32_t flags = 0; flags <= XTC_PROB_CONCURRENT; flags++)
		EACH (n, fills)
			EACH (pack, both_forms) {
				const struct variant v = usual(SKETCH, flags);
				struct subject src = holding(v, 0, *n), dst = unmade(SKETCH);

				CHECK_OK(create_in(v, pages.start, footprint(v), &dst));
				CHECK_OK(merge_stored(dst, src, *pack));
				check_same_contents(dst, src);
				destroy(src);
				destroy(dst);
			}
	guarded_unmap(pages);
}

TEST(merge_bytes_takes_a_coarser_sketch_only_with_its_tokens, ANYWHERE)
{
	EACH_VARIANT (v, SKETCH | ONE_HASH)
		EACH (pack, both_forms) {
			const uint64_t most = v.flags == XTC_HLL_SPARSE ? 512 : 100;
			struct variant coarse = v;

			coarse.precision = 11;
			struct subject src = holding(coarse, 0, most), dst = empty(v),
			               want = holding(v, 0, most);
			CHECK_OK(merge_stored(dst, src, *pack));
			check_same_contents(dst, want);
			add_range(src, most, most + 1);
			CHECK_EQ(merge_stored(dst, src, *pack), XTC_E_INVAL);
			check_same_contents(dst, want);
			destroy(src);
			destroy(dst);
			destroy(want);
		}
}

TEST(merge_bytes_refuses_other_hashes_kinds_and_null, ANYWHERE)
{
	const struct variant v = usual(SKETCH, 0);
	struct variant others[] = {v, v, usual(FILTER, 0)};
	struct subject dst = holding(v, 0, 10);

	others[0].seed++;
	others[1].hash = XTC_PROB_HASH_FNV1A;
	EACH (other, others) {
		struct subject src = holding(*other, 0, 20);

		CHECK_EQ(merge_stored(dst, src, false), XTC_E_INVAL);
		CHECK_EQ(merge_stored(dst, src, other->kind == SKETCH), XTC_E_INVAL);
		destroy(src);
	}
	CHECK_EQ(merge_stored((struct subject){SKETCH, {NULL}}, dst, true), XTC_E_INVAL);
	CHECK_EQ(xtc_hll_merge_bytes(dst.sketch, NULL, 0), XTC_E_INVAL);
	CHECK_EQ(xtc_hll_merge_bytes(dst.sketch, NULL, 100), XTC_E_INVAL);
	CHECK(holds(dst, v, 0, 10));
	destroy(dst);
}

/* Refuses each request in turn, and returns the number that the merge makes. */
static size_t merge_short_of_memory(struct variant v, struct bytes stored)
{
	for (size_t nth = 1;; nth++) {
		struct subject dst = holding(v, ABSENT - 30, ABSENT);
		const size_t requests = heap.requests, libc_requests = heap.libc_requests;

		heap_refuse(nth);
		const int code = xtc_hll_merge_bytes(dst.sketch, stored.data, stored.len);
		const size_t made = heap.requests - requests;
		heap.refusal = 0;
		CHECK_EQ(heap.libc_requests, libc_requests);
		CHECK_EQ(code, made < nth ? XTC_OK : XTC_E_NOMEM);
		CHECK(code == XTC_OK || holds(dst, v, ABSENT - 30, ABSENT));
		destroy(dst);
		if (code == XTC_OK)
			return made;
	}
}

TEST(merge_bytes_allocates_only_for_a_sparse_sketch_and_may_fail, UNINSTRUMENTED)
{
	heap_watch();
	EACH_VARIANT (v, SKETCH | ONE_HASH | ALLOCATED)
		EACH (flags, every_flag)
			EACH (n, fills)
				EACH (pack, both_forms) {
					struct subject src = holding(usual(SKETCH, *flags), 0, *n);
					struct bytes stored = stored_as(src, *pack);
					const size_t requests = merge_short_of_memory(v, stored);

					CHECK(v.flags == XTC_HLL_SPARSE ? requests > 0 || *n < 100
					                                : requests == 0);
					free(stored.data);
					destroy(src);
				}
	CHECK_EQ(heap.blocks, 0);
}
