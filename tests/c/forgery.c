/* Input whose checksum is right but whose contents break a rule of docs/format.md. */
#include "support/subject.h"

enum offset {
	VERSION = 8,
	KIND = 10,
	HASH = 11,
	FLAGS = 12,
	PAYLOAD_SIZE = 24,
	BITS = 32,
	PROBES = 40,
	CAPACITY = 48,
	RATE = 56,
	PRECISION = 32,
	ENCODING = 40,
	SPARE = 56,
	PAYLOAD = 64,
	CHECKSUM = 128 /* Every payload here has 64 bytes. */
};

static uint64_t get(const uint8_t *bytes)
{
	uint64_t value = 0;

	for (int i = 0; i < 8; i++)
		value |= (uint64_t)bytes[i] << 8 * i;
	return value;
}

static void put(uint8_t *bytes, int width, uint64_t value)
{
	for (int i = 0; i < width; i++)
		bytes[i] = (uint8_t)(value >> 8 * i);
}

/* The two halves of the 128-bit product, XORed. */
static uint64_t fold(uint64_t a, uint64_t b)
{
	const uint64_t a0 = (uint32_t)a, a1 = a >> 32, b0 = (uint32_t)b, b1 = b >> 32;
	const uint64_t middle = a1 * b0 + (a0 * b0 >> 32);

	return a * b ^ (a1 * b1 + (middle >> 32) + ((a0 * b1 + (uint32_t)middle) >> 32));
}

static uint64_t xxh3_of_64_bytes(const uint8_t *bytes, uint64_t seed)
{
	const uint64_t secret[][2] = {{0xbe4ba423396cfeb8, 0x1cad21f72c81017c},
	                              {0xdb979083e96dd4de, 0x1f67b3b7a4a44072},
	                              {0x78e5c0cc4ee679cb, 0x2172ffcc7dd05a82},
	                              {0x8e2443f7744608b8, 0x4c263a81e69035e0}};
	const int order[] = {0, 48, 16, 32};
	uint64_t sum = 64 * UINT64_C(0x9e3779b185ebca87);

	for (int i = 0; i < 4; i++)
		sum += fold(get(bytes + order[i]) ^ (secret[i][0] + seed),
		            get(bytes + order[i] + 8) ^ (secret[i][1] - seed));
	sum = (sum ^ sum >> 37) * 0x165667919e3779f9;
	return sum ^ sum >> 32;
}

static void seal(uint8_t *stored)
{
	put(stored + CHECKSUM, 8, xxh3_of_64_bytes(stored + PAYLOAD, xxh3_of_64_bytes(stored, 0)));
}

struct forgery {
	int offset, width;
	uint64_t value;
	int code;
};

static void check_forgery(struct subject s, struct forgery forgery)
{
	struct bytes stored = exported(s);

	CHECK_EQ(stored.len, CHECKSUM + 8);
	note("%#llx at byte %d", (unsigned long long)forgery.value, forgery.offset);
	put(stored.data + forgery.offset, forgery.width, forgery.value);
	seal(stored.data);
	write_file("forged", stored.data, stored.len);
	for (int from_file = 0; from_file < 2; from_file++) {
		struct subject out = unmade(s.kind);
		CHECK_EQ(from_file ? load("forged", &out) : import(stored.data, stored.len, &out),
		         forgery.code);
		if (forgery.code != XTC_OK) {
			CHECK(out.handle == UNTOUCHED);
			continue;
		}
		CHECK(exports(out, stored));
		destroy(out);
	}
	free(stored.data);
}

static void check_forgeries(struct variant v, uint64_t keys, const struct forgery *own, size_t n)
{
	/* The first is harmless, and shows that the seal is right. */
	const struct forgery envelope[] = {
	    {HASH, 1, XTC_PROB_HASH_FNV1A, XTC_OK},
	    {0, 1, 0, XTC_E_INVAL},
	    {VERSION, 2, 0, XTC_E_INVAL},
	    {VERSION, 2, 2, XTC_E_VERSION},
	    {VERSION, 2, 257, XTC_E_VERSION},
	    {KIND, 1, 0, XTC_E_INVAL},
	    {KIND, 1, 3 /* a growing filter needs version 2 */, XTC_E_INVAL},
	    {KIND, 1, 5, XTC_E_VERSION},
	    {HASH, 1, XTC_PROB_HASH_DEFAULT, XTC_E_INVAL},
	    {HASH, 1, XTC_PROB_HASH_FNV1A + 1, XTC_E_INVAL},
	    {FLAGS, 4, 8, XTC_E_INVAL},
	    {FLAGS, 4, XTC_HLL_SPARSE | XTC_PROB_CONCURRENT, XTC_E_INVAL},
	    {FLAGS, 4, XTC_HLL_SPARSE | XTC_BLOOM_BLOCKED, XTC_E_INVAL},
	    {PAYLOAD_SIZE, 8, 56, XTC_E_INVAL},
	    {PAYLOAD_SIZE, 8, UINT64_MAX - 7, XTC_E_INVAL},
	};
	struct subject s = holding(v, 0, keys);

	EACH (forgery, envelope)
		check_forgery(s, *forgery);
	for (size_t i = 0; i < n; i++)
		check_forgery(s, own[i]);
	destroy(s);
}

TEST(forged_filter, ANYWHERE)
{
	const struct forgery classic[] = {
	    {BITS, 8, 0, XTC_E_INVAL},
	    {BITS, 8, 511, XTC_E_INVAL},
	    {BITS, 8, 513, XTC_E_INVAL},
	    {BITS, 8, UINT64_C(1) << 62, XTC_E_INVAL},
	    {BITS, 8, UINT64_MAX, XTC_E_INVAL},
	    {PROBES, 8, 0, XTC_E_INVAL},
	    {PROBES, 8, 1075, XTC_OK},
	    {PROBES, 8, 1076, XTC_E_INVAL},
	    {PROBES, 8, (UINT64_C(1) << 32) + 7, XTC_E_INVAL},
	    {CAPACITY, 8, 0, XTC_E_INVAL},
	    {RATE, 8, 0, XTC_E_INVAL},
	    {RATE, 8, 0x3ff0000000000000 /* 1 */, XTC_E_INVAL},
	    {RATE, 8, 0x7ff8000000000000 /* NaN */, XTC_E_INVAL},
	    {FLAGS, 4, XTC_BLOOM_BLOCKED /* with 7 probes */, XTC_E_INVAL},
	};
	struct variant v = usual(FILTER, 0);

	enter_scratch();
	v.capacity = 10;
	check_forgeries(v, 10, classic, LENGTH(classic));
}

TEST(forged_sketch, ANYWHERE)
{
	/* At precision 6 the ranks run from 1 to 59, and a register is 4 * (rank + 2) + seen. */
	const struct forgery registers[] = {
	    {PRECISION, 8, 5, XTC_E_INVAL},
	    {PRECISION, 8, 7, XTC_E_INVAL},
	    {PRECISION, 8, 256 + 6, XTC_E_INVAL},
	    {ENCODING, 8, 0, XTC_E_INVAL},
	    {ENCODING, 8, 4, XTC_E_VERSION},
	    {SPARE, 8, 1, XTC_E_INVAL},
	    {PAYLOAD + 9, 1, 11 /* rank 0 */, XTC_E_INVAL},
	    {PAYLOAD + 9, 1, 12, XTC_OK},
	    {PAYLOAD + 9, 1, 13 /* has seen rank -1 */, XTC_E_INVAL},
	    {PAYLOAD + 9, 1, 14 /* has seen rank 0 */, XTC_E_INVAL},
	    {PAYLOAD + 9, 1, 17 /* has seen rank 0 */, XTC_E_INVAL},
	    {PAYLOAD + 9, 1, 18, XTC_OK},
	    {PAYLOAD + 63, 1, 247, XTC_OK},
	    {PAYLOAD + 63, 1, 248 /* rank 60 */, XTC_E_INVAL},
	};
	const struct forgery tokens[] = {
	    {PRECISION, 8, 18, XTC_OK},
	    {PRECISION, 8, 3, XTC_E_INVAL},
	    {PRECISION, 8, 19, XTC_E_INVAL},
	    {PAYLOAD, 4, 39, XTC_OK},
	    {PAYLOAD, 4, 0 /* rank 0 */, XTC_E_INVAL},
	    {PAYLOAD, 4, 40 /* rank 40 */, XTC_E_INVAL},
	    {PAYLOAD, 8, 0x0000000100000001 /* a repeat */, XTC_E_INVAL},
	    {PAYLOAD, 8, 0x0000000100000041 /* descending */, XTC_E_INVAL},
	};

	enter_scratch();
	EACH_VARIANT (v, SKETCH | ONE_HASH) {
		v.precision = 6;
		check_forgeries(v, 1000, registers, LENGTH(registers));
		check_forgeries(v, 16, tokens, LENGTH(tokens));
	}
}

TEST(forged_sketch_with_every_register_at_its_maximum_saturates, ANYWHERE)
{
	struct variant v = usual(SKETCH, 0);

	v.precision = 6;
	struct subject s = holding(v, 0, 1000), full = unmade(SKETCH);
	struct bytes stored = exported(s);
	memset(stored.data + PAYLOAD, 247, CHECKSUM - PAYLOAD);
	seal(stored.data);
	CHECK_OK(import(stored.data, stored.len, &full));
	CHECK(xtc_hll_count(full.sketch) == UINT64_MAX);
	free(stored.data);
	destroy(full);
	destroy(s);
}
