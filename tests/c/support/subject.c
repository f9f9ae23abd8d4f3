#include "subject.h"

#include "heap.h"

const uint64_t fills[] = {0, 1, 50, 100, 101, 600, 1024, 1025, 5000};

struct variant usual(enum kind kind, uint32_t flags)
{
	return (struct variant){kind, flags, .capacity = 2000, .rate = 0.01, .precision = 12};
}

bool is_wide(uint32_t hash)
{
	return hash == XTC_PROB_HASH_XXH128 || hash == XTC_PROB_HASH_MURMUR3;
}

struct variant as_stored(struct variant v, uint64_t keys)
{
	if (v.flags & XTC_BLOOM_FINGERPRINTS)
		v.capacity = keys > 0 ? keys : 1;
	return v;
}

bool next_variant(struct variant *v, unsigned kinds)
{
	const struct variant layouts[] = {
	    usual(FILTER, 0),
	    usual(FILTER, XTC_PROB_CONCURRENT),
	    usual(FILTER, XTC_BLOOM_BLOCKED),
	    usual(FILTER, XTC_BLOOM_BLOCKED | XTC_PROB_CONCURRENT),
	    usual(FILTER, XTC_BLOOM_GROW),
	    usual(FILTER, XTC_BLOOM_GROW | XTC_BLOOM_BLOCKED),
	    usual(FILTER, XTC_BLOOM_GROW | XTC_BLOOM_FINGERPRINTS),
	    usual(SKETCH, 0),
	    usual(SKETCH, XTC_PROB_CONCURRENT),
	    usual(SKETCH, XTC_HLL_SPARSE),
	};
	const unsigned hashings = kinds & ONE_HASH ? 1 : 8;

	for (unsigned i = v->position; i < LENGTH(layouts) * hashings; i++) {
		*v = layouts[i / hashings];
		const bool grows = v->flags & XTC_BLOOM_GROW;
		if (!(v->kind & kinds) || (grows && !(kinds & GROWING)))
			continue;
		if (grows)
			v->capacity = 30; /* so that tests take it through several stages */
		v->allocator = kinds & ALLOCATED ? &heap_allocator : NULL;
		v->hash = XTC_PROB_HASH_XXH3 + i % hashings / 2;
		if (v->flags & XTC_BLOOM_FINGERPRINTS && kinds & ONE_HASH)
			v->hash = XTC_PROB_HASH_XXH128;
		if (v->flags & XTC_BLOOM_FINGERPRINTS && !is_wide(v->hash))
			continue;
		v->seed = i % hashings % 2 * UINT64_C(0xfedcba9876543210);
		v->position = i + 1;
		note_variant("%s with flags %u, hash %u, %s; ",
		             v->kind == FILTER ? "filter" : "sketch", v->flags, v->hash,
		             v->seed ? "a seed" : "no seed");
		return true;
	}
	note_variant("%s", "");
	return false;
}

xtc_bloom_opts_t filter_options(struct variant v)
{
	return (xtc_bloom_opts_t){
	    sizeof(xtc_bloom_opts_t), v.capacity, v.rate, v.seed, v.hash, v.flags, v.allocator};
}

xtc_hll_opts_t sketch_options(struct variant v)
{
	return (xtc_hll_opts_t){
	    sizeof(xtc_hll_opts_t), v.seed, v.precision, v.hash, v.flags, 0, v.allocator};
}

int create_ex(struct variant v, struct subject *out)
{
	const xtc_bloom_opts_t filter = filter_options(v);
	const xtc_hll_opts_t sketch = sketch_options(v);

	return v.kind == FILTER ? xtc_bloom_create_ex(&filter, &out->filter)
	                        : xtc_hll_create_ex(&sketch, &out->sketch);
}

size_t footprint(struct variant v)
{
	const xtc_bloom_opts_t filter = filter_options(v);
	const xtc_hll_opts_t sketch = sketch_options(v);

	return v.kind == FILTER ? xtc_bloom_footprint(&filter) : xtc_hll_footprint(&sketch);
}

int create_in(struct variant v, void *memory, size_t len, struct subject *out)
{
	const xtc_bloom_opts_t filter = filter_options(v);
	const xtc_hll_opts_t sketch = sketch_options(v);

	return v.kind == FILTER ? xtc_bloom_create_in(&filter, memory, len, &out->filter)
	                        : xtc_hll_create_in(&sketch, memory, len, &out->sketch);
}

int open_shared(const char *path, const struct variant *v, struct subject *out)
{
	const xtc_bloom_opts_t filter = filter_options(v ? *v : usual(FILTER, 0));
	const xtc_hll_opts_t sketch = sketch_options(v ? *v : usual(SKETCH, 0));

	return out->kind == FILTER ? xtc_bloom_open(path, v ? &filter : NULL, &out->filter)
	                           : xtc_hll_open(path, v ? &sketch : NULL, &out->sketch);
}

int attach(void *memory, size_t len, struct subject *out)
{
	return out->kind == FILTER ? xtc_bloom_attach(memory, len, &out->filter)
	                           : xtc_hll_attach(memory, len, &out->sketch);
}

/* For the functions whose first argument is the handle. */
#define DISPATCH(s, name, ...)                                                                     \
	((s).kind == FILTER ? xtc_bloom_##name((s).filter, ##__VA_ARGS__)                          \
	                    : xtc_hll_##name((s).sketch, ##__VA_ARGS__))

void destroy(struct subject s)
{
	DISPATCH(s, destroy);
}

void clear(struct subject s)
{
	DISPATCH(s, clear);
}

int copy(struct subject s, struct subject *out)
{
	return DISPATCH(s, copy, (void *)&out->handle);
}

void add(struct subject s, const void *key, size_t len)
{
	DISPATCH(s, add, key, len);
}

void add_hash(struct subject s, uint64_t hash)
{
	DISPATCH(s, add_hash, hash);
}

void add_many(struct subject s, const xtc_prob_key_t *keys, size_t n)
{
	DISPATCH(s, add_many, keys, n);
}

void add_fixed(struct subject s, const void *keys, size_t width, size_t n)
{
	DISPATCH(s, add_fixed, keys, width, n);
}

int merge(struct subject dst, struct subject src)
{
	return DISPATCH(dst, merge, src.handle);
}

size_t export_size(struct subject s)
{
	return DISPATCH(s, export_size);
}

int export_to(struct subject s, void *buf, size_t cap, size_t *written)
{
	return DISPATCH(s, export, buf, cap, written);
}

int import(const void *buf, size_t len, struct subject *out)
{
	return out->kind == FILTER ? xtc_bloom_import(buf, len, &out->filter)
	                           : xtc_hll_import(buf, len, &out->sketch);
}

int save(struct subject s, const char *path)
{
	return DISPATCH(s, save, path);
}

int load(const char *path, struct subject *out)
{
	return out->kind == FILTER ? xtc_bloom_load(path, &out->filter)
	                           : xtc_hll_load(path, &out->sketch);
}

struct subject unmade(enum kind kind)
{
	return (struct subject){kind, .handle = UNTOUCHED};
}

struct subject empty(struct variant v)
{
	struct subject s = unmade(v.kind);

	CHECK_OK(create_ex(v, &s));
	return s;
}

struct subject holding(struct variant v, uint64_t first, uint64_t end)
{
	struct subject s = empty(v);

	add_range(s, first, end);
	return s;
}

void add_range(struct subject s, uint64_t first, uint64_t end)
{
	if (s.kind == FILTER)
		filter_add_range(s.filter, first, end);
	else
		sketch_add_range(s.sketch, first, end);
}

enum {
	BATCH = 1024
};

/* Takes the next batch of numbers off the front of a range. */
static size_t take_batch(uint64_t batch[BATCH], uint64_t *first, uint64_t end)
{
	size_t n = end - *first < BATCH ? (size_t)(end - *first) : BATCH;
	const uint64_t start = *first;

	for (size_t i = 0; i < n; i++)
		batch[i] = start + i;
	*first += n;
	return n;
}

void add_integers(struct subject s, uint64_t first, uint64_t end)
{
	uint64_t batch[BATCH];

	while (first < end)
		add_fixed(s, batch, sizeof(*batch), take_batch(batch, &first, end));
}

uint64_t integer_hits(const xtc_bloom_t *b, uint64_t first, uint64_t end)
{
	uint64_t batch[BATCH], hits = 0;

	while (first < end) {
		size_t n = take_batch(batch, &first, end);
		hits += xtc_bloom_maybe_contains_fixed(b, batch, sizeof(*batch), n, NULL);
	}
	return hits;
}

xtc_bloom_info_t filter_info(const xtc_bloom_t *b)
{
	xtc_bloom_info_t info = XTC_BLOOM_INFO_INIT;

	CHECK_OK(xtc_bloom_info(b, &info));
	return info;
}

xtc_hll_info_t sketch_info(const xtc_hll_t *h)
{
	xtc_hll_info_t info = XTC_HLL_INFO_INIT;

	CHECK_OK(xtc_hll_info(h, &info));
	return info;
}

struct bytes exported(struct subject s)
{
	size_t size = export_size(s);
	struct bytes stored = {allocate(size), 0};

	CHECK_OK(export_to(s, stored.data, size, &stored.len));
	CHECK_EQ(stored.len, size);
	return stored;
}

struct bytes packed(const xtc_hll_t *h)
{
	size_t room = xtc_hll_pack_size(h);
	struct bytes stored = {allocate(room), 0};

	CHECK_OK(xtc_hll_pack(h, stored.data, room, &stored.len));
	CHECK(stored.len <= room);
	return stored;
}

struct subject reloaded(struct subject s)
{
	struct bytes stored = exported(s);
	struct subject again = unmade(s.kind);

	CHECK_OK(import(stored.data, stored.len, &again));
	free(stored.data);
	return again;
}

bool exports(struct subject s, struct bytes stored)
{
	struct bytes own = exported(s);
	bool equal = same_bytes(own, stored);

	free(own.data);
	return equal;
}

bool same(struct subject a, struct subject b)
{
	struct bytes stored = exported(b);
	bool equal = exports(a, stored);

	free(stored.data);
	return equal;
}

bool holds(struct subject s, struct variant v, uint64_t first, uint64_t end)
{
	struct subject direct = holding(v, first, end);
	bool equal = same(s, direct);

	destroy(direct);
	return equal;
}
