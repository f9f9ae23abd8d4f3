/* Random choices, by SplitMix64. */
#include "model.h"

static uint64_t state;

void seed_dice(uint64_t seed)
{
	state = seed;
}

size_t below(size_t limit)
{
	uint64_t x = state += UINT64_C(0x9e3779b97f4a7c15);

	x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
	x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
	return (size_t)((x ^ x >> 31) % limit);
}

bool one_in(size_t times)
{
	return below(times) == 0;
}
