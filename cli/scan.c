#include "scan.h"

#include <string.h>

static size_t find_from(const char *text, size_t from, size_t len, char byte, uint32_t *offsets)
{
	size_t n = 0;

	for (const char *at = text + from; (at = memchr(at, byte, text + len - at)); at++)
		offsets[n++] = at - text;
	return n;
}

#ifdef __x86_64__
#include <immintrin.h>

#define BLOCK 64

/*
 * A loop over a block's matches would end at a point that the CPU cannot predict. So this stores
 * SCAN_SLACK offsets whether or not they exist, and then keeps the real ones.
 */
__attribute__((target("avx2,bmi,popcnt"))) static size_t find_all_avx2(const char *text, size_t len,
                                                                       char byte, uint32_t *offsets)
{
	const __m256i wanted = _mm256_set1_epi8(byte);
	size_t n = 0, at = 0;

	for (; at + BLOCK <= len; at += BLOCK) {
		const __m256i *block = (const __m256i *)(text + at);
		__m256i low = _mm256_cmpeq_epi8(_mm256_loadu_si256(block), wanted);
		__m256i high = _mm256_cmpeq_epi8(_mm256_loadu_si256(block + 1), wanted);
		uint64_t matches = (uint32_t)_mm256_movemask_epi8(low) |
		                   (uint64_t)_mm256_movemask_epi8(high) << 32;
		uint32_t *next = offsets + n;

		n += _mm_popcnt_u64(matches);
		do {
#pragma GCC unroll 4
			for (int i = 0; i < SCAN_SLACK; i++) {
				*next++ = at + _tzcnt_u64(matches);
				matches = _blsr_u64(matches);
			}
		} while (matches);
	}
	return n + find_from(text, at, len, byte, offsets + n);
}
#endif

size_t find_all(const char *text, size_t len, char byte, uint32_t *offsets)
{
#ifdef __x86_64__
	if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi"))
		return find_all_avx2(text, len, byte, offsets);
#endif
	return find_from(text, 0, len, byte, offsets);
}
