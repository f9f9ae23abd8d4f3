#include "keys.h"

#include <math.h>

xtc_prob_key_t decimal(uint64_t number)
{
	static __thread char digits[20];
	char *const end = digits + sizeof(digits);
	char *start = end;

	do {
		*--start = (char)('0' + number % 10);
		number /= 10;
	} while (number > 0);
	return (xtc_prob_key_t){start, (size_t)(end - start)};
}

void fill_random(void *bytes, size_t len, uint64_t seed)
{
	uint8_t *out = bytes;

	for (size_t i = 0; i < len; i++) {
		seed = seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
		out[i] = (uint8_t)(seed >> 56);
	}
}

xtc_bloom_t *new_filter(size_t capacity, double rate)
{
	xtc_bloom_t *b;

	CHECK_OK(xtc_bloom_create(capacity, rate, &b));
	return b;
}

xtc_hll_t *new_sketch(int precision)
{
	xtc_hll_t *h;

	CHECK_OK(xtc_hll_create(precision, &h));
	return h;
}

void filter_add_range(xtc_bloom_t *b, uint64_t first, uint64_t end)
{
	for (uint64_t i = first; i < end; i++) {
		xtc_prob_key_t key = decimal(i);
		xtc_bloom_add(b, key.data, key.len);
	}
}

uint64_t filter_hits(const xtc_bloom_t *b, uint64_t first, uint64_t end)
{
	uint64_t hits = 0;

	for (uint64_t i = first; i < end; i++) {
		xtc_prob_key_t key = decimal(i);
		int answer = xtc_bloom_maybe_contains(b, key.data, key.len);
		CHECK(answer == 0 || answer == 1);
		hits += (uint64_t)answer;
	}
	return hits;
}

void sketch_add_range(xtc_hll_t *h, uint64_t first, uint64_t end)
{
	for (uint64_t i = first; i < end; i++) {
		xtc_prob_key_t key = decimal(i);
		xtc_hll_add(h, key.data, key.len);
	}
}

double standard_error(int precision)
{
	return 0.80 / sqrt(1 << precision);
}

void check_count(const xtc_hll_t *h, int precision, uint64_t keys)
{
	double margin = keys <= 100 ? 0 : 4 * standard_error(precision) * keys;

	CHECK_RANGE(xtc_hll_count(h), keys - margin, keys + margin);
}

void use_the_library(void)
{
	xtc_bloom_t *b = new_filter(300, 0.01);
	xtc_hll_t *h = new_sketch(10);

	filter_add_range(b, 0, 300);
	sketch_add_range(h, 0, 300);
	CHECK_EQ(filter_hits(b, 0, 300), 300);
	check_count(h, 10, 300);
	xtc_bloom_destroy(b);
	xtc_hll_destroy(h);
}
