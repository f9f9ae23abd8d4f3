#include "textbook.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

struct textbook {
	int precision;
	uint8_t registers[];
};

struct textbook *textbook_create(int precision)
{
	struct textbook *sketch = calloc(1, sizeof(*sketch) + ((size_t)1 << precision));

	if (sketch)
		sketch->precision = precision;
	return sketch;
}

void textbook_add(struct textbook *sketch, const void *key, size_t length)
{
	int p = sketch->precision;
	uint64_t hash = XXH3_64bits(key, length);
	uint8_t rank = __builtin_clzll(hash << p | 1ULL << (p - 1)) + 1;
	uint8_t *slot = &sketch->registers[hash >> (64 - p)];

	if (rank > *slot)
		*slot = rank;
}

double textbook_count(const struct textbook *sketch)
{
	int m = 1 << sketch->precision, empty = 0;
	double sum = 0;

	for (int i = 0; i < m; i++) {
		sum += 1.0 / (double)(1LL << sketch->registers[i]);
		empty += sketch->registers[i] == 0;
	}
	double raw = 0.7213 / (1 + 1.079 / m) * m * m / sum;

	return raw <= 2.5 * m && empty > 0 ? m * log((double)m / empty) : raw;
}
