/* Merging, intersecting and folding give the state that direct adds would have. */
#include "support/subject.h"

/* The same geometry under each flag that may differ in a merge. */
static bool next_partner(struct variant *partner, struct variant v, unsigned i)
{
	const uint32_t flags[] = {0, XTC_PROB_CONCURRENT, XTC_HLL_SPARSE};

	if (i >= (v.kind == FILTER ? 2 : 3))
		return false;
	*partner = v;
	partner->flags = (v.flags & XTC_BLOOM_BLOCKED) | flags[i];
	return true;
}

TEST(merge_of_overlapping_parts_equals_the_whole, ANYWHERE)
{
	EACH_VARIANT (v, BOTH) {
		EACH (n, fills) {
			struct subject low = holding(v, 0, *n * 2 / 3),
			               high = holding(v, *n / 3, *n);
			struct subject up = empty(v), down = empty(v), direct = empty(v);
			note("%u keys", (unsigned)*n);
			for (int repeat = 0; repeat < 2; repeat++) {
				CHECK(merge(up, low) == XTC_OK && merge(up, high) == XTC_OK);
				CHECK(merge(down, high) == XTC_OK && merge(down, low) == XTC_OK);
				add_range(direct, 0, *n);
				add_range(direct, *n / 3, *n * 2 / 3);
				CHECK(same(up, direct) && same(down, direct));
			}
			CHECK(holds(low, v, 0, *n * 2 / 3) && holds(high, v, *n / 3, *n));
			const struct subject all[] = {low, high, up, down, direct};
			EACH (s, all)
				destroy(*s);
		}
	}
}

static void check_mixed_merge(struct variant to, uint64_t held, struct variant from, uint64_t given)
{
	struct subject dst = holding(to, 0, held), src = holding(from, held, held + given);

	note("%u keys, and %u from flags %u", (unsigned)held, (unsigned)given, from.flags);
	CHECK_OK(merge(dst, src));
	add_range(dst, held + given, held + given + 3);
	/* Registers from the source end a sparse sketch's tokens early, so compare it as plain. */
	if (to.flags & XTC_HLL_SPARSE && !(from.flags & XTC_HLL_SPARSE) && given > 100) {
		to.flags = 0;
		struct subject plain = empty(to);
		CHECK_OK(merge(plain, dst));
		destroy(dst);
		dst = plain;
	}
	CHECK(holds(dst, to, 0, held + given + 3));
	destroy(dst);
	destroy(src);
}

TEST(merge_crosses_concurrent_and_sparse, ANYWHERE)
{
	struct variant from;

	EACH_VARIANT (to, BOTH | ONE_HASH)
		for (unsigned i = 0; next_partner(&from, to, i); i++)
			EACH (held, fills)
				EACH (given, fills)
					check_mixed_merge(to, *held, from, *given);
}

TEST(merge_at_every_precision, ANYWHERE)
{
	EACH_VARIANT (v, SKETCH | ONE_HASH)
		for (v.precision = 4; v.precision <= 18; v.precision++)
			check_mixed_merge(v, 60, v, 1 << v.precision / 2 << 6);
}

TEST(merge_with_itself_changes_nothing, ANYWHERE)
{
	EACH_VARIANT (v, BOTH) {
		EACH (n, fills) {
			struct subject s = holding(v, 0, *n);
			CHECK_OK(merge(s, s));
			if (v.kind == FILTER)
				CHECK_OK(xtc_bloom_intersect(s.filter, s.filter));
			else
				CHECK_OK(xtc_hll_merge_many(s.sketch,
				                            &(const xtc_hll_t *){s.sketch}, 1, 1));
			CHECK(holds(s, v, 0, *n));
			destroy(s);
		}
	}
}

static void check_incompatible(struct variant v, struct variant other)
{
	struct subject a = holding(v, 0, 300), b = holding(other, 200, 500);
	xtc_prob_estimate_t estimate = {-1, -1, -1};

	CHECK_EQ(merge(a, b), XTC_E_INVAL);
	CHECK_EQ(merge(b, a), XTC_E_INVAL);
	if (v.kind == FILTER)
		CHECK_EQ(xtc_bloom_intersect(a.filter, b.filter), XTC_E_INVAL);
	else
		CHECK_EQ(xtc_hll_intersection(a.sketch, b.sketch, &estimate), XTC_E_INVAL);
	CHECK(estimate.value == -1 && holds(a, v, 0, 300) && holds(b, other, 200, 500));
	destroy(a);
	destroy(b);
}

TEST(merge_needs_one_geometry_layout_hash_and_seed, ANYWHERE)
{
	EACH_VARIANT (v, BOTH) {
		struct variant others[] = {v, v, v};
		others[0].hash = v.hash % XTC_PROB_HASH_FNV1A + 1;
		others[1].seed ^= UINT64_C(1) << 63;
		others[2].capacity += 100;
		others[2].precision++;
		EACH (other, others)
			check_incompatible(v, *other);
	}

	/* All three have the least size, 512 bits. The first and last have 8 probes. */
	struct variant classic = usual(FILTER, 0);
	classic.capacity = 10;
	classic.rate = 1.0 / 256;
	struct variant fewer_probes = classic, blocked = classic;
	fewer_probes.rate = 0.1;
	blocked.flags = XTC_BLOOM_BLOCKED;
	check_incompatible(classic, fewer_probes);
	check_incompatible(classic, blocked);
}

TEST(intersect_keeps_what_both_filters_find, ANYWHERE)
{
	struct variant other;

	EACH_VARIANT (v, FILTER) {
		for (unsigned i = 0; next_partner(&other, v, i); i++) {
			struct subject a = holding(v, 0, 2000), b = holding(other, 1500, 3500);
			struct subject both = holding(v, 0, 2000);
			CHECK_OK(xtc_bloom_intersect(both.filter, b.filter));
			for (uint64_t key = 0; key < 4000; key++)
				CHECK_EQ(filter_hits(both.filter, key, key + 1),
				         filter_hits(a.filter, key, key + 1) &
				             filter_hits(b.filter, key, key + 1));
			CHECK(holds(b, other, 1500, 3500));
			destroy(a);
			destroy(b);
			destroy(both);
		}
	}
}

static void check_folds(struct variant v, uint64_t keys)
{
	struct subject s = holding(v, 0, keys), folded = unmade(SKETCH);
	const int refused[] = {-1, 3, v.precision + 1, 256 + 4};

	EACH (precision, refused)
		CHECK_EQ(xtc_hll_fold(s.sketch, *precision, &folded.sketch), XTC_E_INVAL);
	CHECK(folded.handle == UNTOUCHED);
	for (struct variant lower = v; lower.precision >= 4; lower.precision--) {
		note("%u keys, from %d to %d", (unsigned)keys, v.precision, lower.precision);
		CHECK_OK(xtc_hll_fold(s.sketch, lower.precision, &folded.sketch));
		CHECK(holds(folded, lower, 0, keys));
		add_range(folded, keys, keys + 60);
		CHECK(holds(folded, lower, 0, keys + 60));
		destroy(folded);
	}
	destroy(s);
}

TEST(fold_equals_adding_at_the_lower_precision, ANYWHERE)
{
	EACH_VARIANT (v, SKETCH)
		EACH (n, fills)
			check_folds(v, *n);
}

TEST(fold_from_the_highest_precision, HEAVY)
{
	EACH_VARIANT (v, SKETCH | ONE_HASH) {
		v.precision = 18;
		check_folds(v, 150);
		check_folds(v, 70000);
	}
}
