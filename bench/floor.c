/* docs/format.md defines what these compute. singles.c checks that they set the same bytes as we
 * do. */
#include "floor.h"

#ifdef __AVX2__
#include <immintrin.h>
#define XXH_VECTOR XXH_AVX2 /* AVX-512 for a rare long key would lower the clock for all */
#endif

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Left to itself, the compiler would call one shared copy of the hash. */
#define WHOLE __attribute__((flatten))

typedef uint64_t half_block __attribute__((vector_size(32)));

static uint64_t scale(uint64_t hash, uint64_t size)
{
	return (unsigned __int128)hash * size >> 64;
}

static uint64_t remix(uint64_t hash)
{
	return hash * 0xd1342543de82ef95 + 0x9e3779b97f4a7c15;
}

WHOLE void floor_sketch_add(struct floor *sketch, const void *key, size_t length)
{
	static const uint8_t carried[512] = {
	    [248] = 1, 1, 1, 1, 2, 2, 3, 3, [260] = 2, 2, 2, 2, 1, 1, 1, 1};
	unsigned __int128 product = (unsigned __int128)XXH3_64bits(key, length) * sketch->size;
	uint8_t *slot = (uint8_t *)sketch->state + (uint64_t)(product >> 64);
	size_t old = *slot, lone = 4 * __builtin_clzll((uint64_t)product | sketch->size / 2) + 12;

	*slot = (old > lone ? old : lone) | carried[256 + old - lone];
}

/* Reports whether all were set already. */
static int set_probes(struct floor *filter, uint64_t hash)
{
	uint64_t *words = filter->state, size = filter->size, all = 1;

	for (unsigned left = filter->probes; left > 0; left--, hash = remix(hash)) {
		uint64_t bit = scale(hash, size);

		all &= words[bit / 64] >> bit % 64;
		words[bit / 64] |= 1ULL << bit % 64;
	}
	return (int)all;
}

WHOLE int floor_classic_test_and_add(struct floor *filter, const void *key, size_t length)
{
	return set_probes(filter, XXH3_64bits(key, length));
}

WHOLE void floor_classic_add(struct floor *filter, const void *key, size_t length)
{
	set_probes(filter, XXH3_64bits(key, length));
}

static uint64_t probe(const struct floor *filter, uint64_t *hash)
{
	uint64_t bit = scale(*hash, filter->size);

	*hash = remix(*hash);
	return ((const uint64_t *)filter->state)[bit / 64] >> bit % 64;
}

WHOLE int floor_classic_has(const struct floor *filter, const void *key, size_t length)
{
	uint64_t hash = XXH3_64bits(key, length), all = 1;
	unsigned left = filter->probes;

	for (; left >= 4; left -= 4) {
		for (int i = 0; i < 4; i++)
			all &= probe(filter, &hash);
		if (!all)
			return 0;
	}
	for (; left > 0; left--)
		all &= probe(filter, &hash);
	return (int)all;
}

/* Returns the key's block, and puts its eight bits in `bits`. */
static half_block *locate(const struct floor *filter, uint64_t hash, half_block bits[2])
{
	bits[0] = 1 << (remix(hash) >> (half_block){58, 52, 46, 40} & 63);
	bits[1] = 1 << (remix(hash) >> (half_block){34, 28, 22, 16} & 63);
	return (half_block *)filter->state + 2 * scale(hash, filter->size);
}

WHOLE void floor_blocked_add(struct floor *filter, const void *key, size_t length)
{
	half_block bits[2], *block = locate(filter, XXH3_64bits(key, length), bits);

	block[0] |= bits[0];
	block[1] |= bits[1];
}

static int holds(const half_block block[2], const half_block bits[2])
{
	half_block missing = (bits[0] & ~block[0]) | (bits[1] & ~block[1]);

#ifdef __AVX2__
	return _mm256_testz_si256((__m256i)missing, (__m256i)missing);
#else
	return !(missing[0] | missing[1] | missing[2] | missing[3]);
#endif
}

WHOLE int floor_blocked_has(const struct floor *filter, const void *key, size_t length)
{
	half_block bits[2];

	return holds(locate(filter, XXH3_64bits(key, length), bits), bits);
}

WHOLE int floor_blocked_test_and_add(struct floor *filter, const void *key, size_t length)
{
	half_block bits[2], *block = locate(filter, XXH3_64bits(key, length), bits);
	const int present = holds(block, bits);

	block[0] |= bits[0];
	block[1] |= bits[1];
	return present;
}
