/* A host may trap overflow, invalid operations and division by zero, so no valid call raises them.
 */
#include <fenv.h>
#include <float.h>
#include <math.h>

#include "support/subject.h"

#define TRAPPED (FE_OVERFLOW | FE_INVALID | FE_DIVBYZERO)
#define QUIETLY(call) (feclearexcept(TRAPPED), (void)(call), CHECK_EQ(fetestexcept(TRAPPED), 0))

/* Some emulators keep no flags, and the tests would then prove nothing. */
static void require_flags(void)
{
	volatile double large = DBL_MAX;

	feclearexcept(TRAPPED);
	large *= 2;
	CHECK(isinf(large));
	if (!fetestexcept(FE_OVERFLOW))
		skip("floating-point exceptions are not recorded here");
}

static void read_sketch(const xtc_hll_t *h, const xtc_hll_t *other)
{
	xtc_prob_estimate_t estimate;

	QUIETLY(xtc_hll_count(h));
	QUIETLY(sketch_info(h));
	for (xtc_hll_method_t method = 0; method <= XTC_HLL_SUPERLOGLOG; method++)
		QUIETLY(CHECK_OK(xtc_hll_estimate(h, method, &estimate)));
	QUIETLY(CHECK_OK(xtc_hll_intersection(h, h, &estimate)));
	QUIETLY(CHECK_OK(xtc_hll_intersection(h, other, &estimate)));
}

TEST(float_exceptions_spare_a_host_that_traps_them, HEAVY)
{
	struct variant v = usual(SKETCH, 0);

	require_flags();
	v.precision = 14;
	struct subject s = empty(v), few = holding(v, 0, 50);
	add_integers(s, 1, 23340001);
	feclearexcept(TRAPPED);
#ifdef __GLIBC__
	feenableexcept(TRAPPED); /* musl and most arm64 CPUs cannot trap, and only set the flags. */
#endif
	read_sketch(s.sketch, few.sketch);
	destroy(s);
	destroy(few);
}

TEST(float_exceptions_are_not_raised_by_growing_sketches, ANYWHERE)
{
	require_flags();
	EACH_VARIANT (v, SKETCH | ONE_HASH) {
		for (v.precision = 4; v.precision <= 18; v.precision += 7) {
			struct subject s = empty(v), other = holding(v, 1, 300);
			for (uint64_t n = 0; n < 100000; n += 1 + n / 2) {
				note("precision %d, %u keys", v.precision, (unsigned)n);
				read_sketch(s.sketch, other.sketch);
				QUIETLY(add_integers(s, n, n + 1 + n / 2));
			}
			destroy(s);
			destroy(other);
		}
	}
}

static uint64_t random_below(uint64_t limit)
{
	static uint64_t seed;
	uint64_t number;

	fill_random(&number, sizeof(number), ++seed);
	return (number >> 11) % limit;
}

/* A register that keys can make: its highest rank, and which of the two below it has seen. */
static uint8_t register_of(int precision, int rank, unsigned spare)
{
	rank = rank < 65 - precision ? rank : 65 - precision;
	return rank < 1 ? 0 : (uint8_t)(4 * (rank + 2) + (spare & (rank > 2 ? 3 : 2 * rank - 2)));
}

/* What 2^log_load random keys per register would leave. */
static uint8_t random_register(int precision, double log_load)
{
	const double chance = (random_below(1000000) + 0.5) / 1e6;

	return register_of(precision, (int)ceil(log_load - log2(-log(chance))), random_below(4));
}

/* Stretches of registers, each empty, all alike, or of any load up to saturation. */
static void fill_registers(uint8_t *registers, int precision)
{
	for (size_t at = 0, m = (size_t)1 << precision; at < m;) {
		const size_t end =
		    random_below(2) ? m : at + 1 + (random_below(m - at) >> random_below(8));
		const double log_load = random_below(100 * (76 - (uint64_t)precision)) / 100.0 - 8;
		const uint64_t kind = random_below(4);
		const uint8_t alike = kind == 0 ? 0 : random_register(precision, log_load);
		for (; at < end; at++)
			registers[at] = kind < 2 ? alike : random_register(precision, log_load);
	}
}

enum {
	REGISTERS = 128 /* their offset in a placed sketch: see docs/format-placed.md */
};

/* Adds cannot reach the extremes in time, so this writes the registers of placed sketches. */
static void check_any_registers(int precision, int runs)
{
	xtc_hll_opts_t opts = XTC_HLL_OPTS_INIT;
	xtc_hll_t *sketches[2], *few = new_sketch(precision);
	uint8_t *memory[2];

	opts.precision = precision;
	const size_t size = xtc_hll_footprint(&opts);
	sketch_add_range(few, 0, 30);
	for (int i = 0; i < 2; i++) {
		memory[i] = aligned_alloc(64, (size + 63) / 64 * 64);
		CHECK_OK(xtc_hll_create_in(&opts, memory[i], size, &sketches[i]));
		sketch_add_range(sketches[i], 0, 200);
	}
	memset(memory[0] + REGISTERS, register_of(precision, 65, 3), (size_t)1 << precision);
	CHECK(xtc_hll_count(sketches[0]) == UINT64_MAX);
	for (int run = 0; run < runs; run++) {
		note("precision %d, run %d", precision, run);
		read_sketch(sketches[run % 2], sketches[1 - run % 2]);
		read_sketch(sketches[run % 2], few);
		fill_registers(memory[1 - run % 2] + REGISTERS, precision);
	}
	for (int i = 0; i < 2; i++) {
		xtc_hll_destroy(sketches[i]);
		free(memory[i]);
	}
	xtc_hll_destroy(few);
}

TEST(float_exceptions_are_not_raised_by_any_registers, LONG)
{
	require_flags();
	check_any_registers(4, 1500);
	check_any_registers(7, 1000);
	check_any_registers(12, 300);
	check_any_registers(18, 10);
}

/* The empty registers are left out, so the count is far beyond what the others can tell. */
TEST(float_exceptions_are_not_raised_by_a_few_saturated_registers, ANYWHERE)
{
	xtc_hll_opts_t opts = XTC_HLL_OPTS_INIT;
	const size_t size = xtc_hll_footprint(&opts);
	uint8_t *memory = aligned_alloc(64, size);
	xtc_hll_t *h;

	require_flags();
	CHECK_OK(xtc_hll_create_in(&opts, memory, size, &h));
	sketch_add_range(h, 0, 200);
	memset(memory + REGISTERS, 0, (size_t)1 << opts.precision);
	for (size_t n = 1; n <= 64; n++) {
		note("%zu registers", n);
		memset(memory + REGISTERS, register_of(opts.precision, 65, 3), n);
		read_sketch(h, h);
	}
	xtc_hll_destroy(h);
	free(memory);
}

static void fill_filter(const xtc_bloom_opts_t *opts)
{
	struct subject s = unmade(FILTER);
	int code;

	QUIETLY(code = xtc_bloom_create_ex(opts, &s.filter));
	if (code != XTC_OK)
		return; /* No blocked filter that fits in memory has the lowest rates. */
	for (uint64_t n = 0; n < 200; n += 1 + 4 * n) {
		QUIETLY(filter_info(s.filter));
		QUIETLY(add_integers(s, n, 5 * n + 1));
	}
	QUIETLY(destroy(reloaded(s)));
	destroy(s);
}

TEST(float_exceptions_are_not_raised_by_filters_of_any_size_and_rate, ANYWHERE)
{
	const uint32_t flags[] = {0, XTC_BLOOM_BLOCKED, XTC_BLOOM_GROW,
	                          XTC_BLOOM_GROW | XTC_BLOOM_BLOCKED};
	const size_t capacities[] = {1, 2, 1000, (size_t)1 << 52, (size_t)1 << 63, SIZE_MAX};
	const double rates[] = {0x1p-1074, DBL_MIN, 1e-100, 1e-6, 0.01, 0.5, 0.99, 1 - 0x1p-53};
	xtc_bloom_opts_t opts = XTC_BLOOM_OPTS_INIT;

	require_flags();
	EACH (flag, flags) {
		EACH (capacity, capacities) {
			EACH (rate, rates) {
				opts.flags = *flag;
				opts.n_expected = *capacity;
				opts.fp_rate = *rate;
				note("flags %u, %zu keys at %g", *flag, *capacity, *rate);
				QUIETLY(xtc_bloom_footprint(&opts));
				/* Huge filters are refused, but for a rate of nearly 1. */
				if (*capacity <= 1000 || *rate <= 0.5)
					fill_filter(&opts);
			}
		}
	}
}
