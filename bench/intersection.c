/* The time of one intersection, beside the rougher answer that three counts give. */
#include <xtc_prob.h>

#include "bench.h"

static xtc_hll_t *holding(uint64_t first, uint64_t n, uint32_t flags)
{
	xtc_hll_t *h = ours_sketch_with(flags);

	for (uint64_t id = first; id < first + n; id++)
		xtc_hll_add_hash(h, id);
	return h;
}

static void by_joint_likelihood(xtc_hll_t *a, xtc_hll_t *b)
{
	xtc_prob_estimate_t common;

	require(xtc_hll_intersection(a, b, &common) == XTC_OK && common.value > 0, "intersection");
}

static void by_three_counts(xtc_hll_t *a, xtc_hll_t *b)
{
	const struct whole_calls ours = ours_whole_calls();
	xtc_hll_t *both;

	require(xtc_hll_copy(b, &both) == XTC_OK && xtc_hll_merge(both, a) == XTC_OK, "union");
	require(count_afresh(ours, a) + count_afresh(ours, b) > xtc_hll_count(both),
	        "three counts");
	xtc_hll_destroy(both);
}

/* The second set has n keys too, half of them shared. */
static void time_pair(const char *forms, uint64_t n, uint32_t flags_a, uint32_t flags_b)
{
	xtc_hll_t *a = holding(0, n, flags_a), *b = holding(n / 2, n, flags_b);
	struct times joint = {0}, counts = {0};

	EACH_ROUND {
		TIME(joint, 1e3, by_joint_likelihood(a, b));
		TIME(counts, 1e3, by_three_counts(a, b));
	}
	print_ratio(forms, "joint likelihood", median(&joint), "union and three counts",
	            median(&counts));
	xtc_hll_destroy(a);
	xtc_hll_destroy(b);
}

void bench_intersections(void)
{
	print_heading("Intersection of two sketches, which should take under 1,000 us", "us");
	time_pair("dense, 1e6 keys", MILLION, 0, 0);
	time_pair("dense, 4,000 keys", 4000, 0, 0);
	time_pair("concurrent, 1e6 keys", MILLION, XTC_PROB_CONCURRENT, XTC_PROB_CONCURRENT);
	time_pair("sparse and dense", 4000, XTC_HLL_SPARSE, 0);
	time_pair("both sparse", 4000, XTC_HLL_SPARSE, XTC_HLL_SPARSE);
}
