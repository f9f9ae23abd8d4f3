/* Every variant of filter and sketch behind one interface, so that one test serves them all. */
#ifndef SUBJECT_H
#define SUBJECT_H

#include "bytes.h"
#include "keys.h"

enum kind {
	FILTER = 1,
	SKETCH = 2,
	BOTH = FILTER | SKETCH,
	/* With the others, in EACH_VARIANT: */
	ONE_HASH = 4,  /* only the flags vary */
	GROWING = 8,   /* filters that grow come too, also with fingerprints */
	ALLOCATED = 16 /* each has heap_allocator */
};

struct variant {
	enum kind kind;
	uint32_t flags, hash;
	uint64_t seed;
	size_t capacity;
	double rate;
	int precision;
	const xtc_prob_allocator_t *allocator;
	unsigned position; /* in EACH_VARIANT */
};

/* 2,000 keys at 1%, or precision 12. */
struct variant usual(enum kind kind, uint32_t flags);
/* Whether the hash has the 128 bits that fingerprints need. */
bool is_wide(uint32_t hash);
/* The options that are read back from a handle with that many keys. */
struct variant as_stored(struct variant v, uint64_t keys);
bool next_variant(struct variant *v, unsigned kinds);
#define EACH_VARIANT(v, kinds) for (struct variant v = {0}; next_variant(&v, kinds);)

/* Key counts on both sides of each point where a sketch of precision 12 changes its form. */
extern const uint64_t fills[9];

struct subject {
	enum kind kind;
	union {
		xtc_bloom_t *filter;
		xtc_hll_t *sketch;
		void *handle;
	};
};

xtc_bloom_opts_t filter_options(struct variant v);
xtc_hll_opts_t sketch_options(struct variant v);

/* Each is the library's function of that name, for the subject's kind. */
int create_ex(struct variant v, struct subject *out);
size_t footprint(struct variant v);
int create_in(struct variant v, void *memory, size_t len, struct subject *out);
int attach(void *memory, size_t len, struct subject *out);
int open_shared(const char *path, const struct variant *v, struct subject *out);
void destroy(struct subject s);
void clear(struct subject s);
int copy(struct subject s, struct subject *out);
void add(struct subject s, const void *key, size_t len);
void add_hash(struct subject s, uint64_t hash);
void add_many(struct subject s, const xtc_prob_key_t *keys, size_t n);
void add_fixed(struct subject s, const void *keys, size_t width, size_t n);
int merge(struct subject dst, struct subject src);
size_t export_size(struct subject s);
int export_to(struct subject s, void *buf, size_t cap, size_t *written);
int import(const void *buf, size_t len, struct subject *out);
int save(struct subject s, const char *path);
int load(const char *path, struct subject *out);

/* An output of that kind, whose handle is UNTOUCHED. */
struct subject unmade(enum kind kind);
struct subject empty(struct variant v);
/* These take the decimal keys from first up to, but not including, end. */
struct subject holding(struct variant v, uint64_t first, uint64_t end);
void add_range(struct subject s, uint64_t first, uint64_t end);
/* The same numbers as 8-byte keys, in batches, for tests that need very many. */
void add_integers(struct subject s, uint64_t first, uint64_t end);
uint64_t integer_hits(const xtc_bloom_t *b, uint64_t first, uint64_t end);

xtc_bloom_info_t filter_info(const xtc_bloom_t *b);
xtc_hll_info_t sketch_info(const xtc_hll_t *h);
struct bytes exported(struct subject s);
struct bytes packed(const xtc_hll_t *h);
/* An import of its export. */
struct subject reloaded(struct subject s);

/* Whether it exports these bytes. */
bool exports(struct subject s, struct bytes stored);
/* Whether the two export the same bytes. */
bool same(struct subject a, struct subject b);
/* Whether it exports what holding(v, first, end) does. */
bool holds(struct subject s, struct variant v, uint64_t first, uint64_t end);

#endif
