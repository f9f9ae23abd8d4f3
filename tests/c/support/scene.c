#include "scene.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "column.h"
#include "heap.h"

enum {
	BATCH = 70,
	WIDTH = 8,
	LONG_KEY = 1100, /* past every change of path in the hashes */
	SOURCES = 64     /* too little work for a thread: merge_many.c tests those */
};

static const char path[] = "scene", shared_path[] = "shared";

static const char *name;
static struct variant variant;
static uint64_t fill;

static struct subject target, source, other_source;
static struct bytes stored;
static uint8_t text[LONG_KEY];
static xtc_prob_key_t spans[BATCH];
static const xtc_hll_t *sources[SOURCES];
static xtc_prob_column_t column;
static const xtc_bloom_t *view;
static xtc_bloom_view_t view_storage;
/* For create_in, and for attach, which finds the target's state there. */
static _Alignas(64) uint8_t memory[1 << 14];

static int64_t result;
static struct subject made;
static struct {
	xtc_bloom_info_t filter_info;
	xtc_hll_info_t sketch_info;
	xtc_prob_estimate_t estimate;
	xtc_bloom_opts_t filter_options;
	xtc_hll_opts_t sketch_options;
	size_t written, hits;
	uint8_t answers[BATCH], buffer[1 << 14];
} out;

bool export_is(const char *part_of_name)
{
	return strstr(name, part_of_name) != NULL;
}

static bool suits_export(struct variant v)
{
	const bool is_placed =
	    export_is("_create_in") || export_is("_attach") || export_is("_open");

	if (export_is(v.kind == FILTER ? "_hll_" : "_bloom_"))
		return false;
	if (v.flags & XTC_BLOOM_FINGERPRINTS && (export_is("_merge") || export_is("_intersect")))
		return true;
	if (v.flags & XTC_BLOOM_GROW)
		return !is_placed && !export_is("_merge") && !export_is("_intersect") &&
		       !export_is("_view");
	return !(is_placed && v.flags & XTC_HLL_SPARSE);
}

/* tests/hosts/abi.sh shows that an alias is the very function that it stands for. */
static bool is_alias(const char *symbol)
{
	return strstr(symbol, "xtc_prob_bloom_") || strstr(symbol, "xtc_prob_hll_");
}

void visit_exports(unsigned kinds, const uint64_t *keys, size_t n, void (*visit)(void))
{
	FILE *map = fopen("capi/exports.map", "r");
	char line[256], symbol[64], after;
	unsigned symbols = 0;

	CHECK(map != NULL);
	enter_scratch();
	while (fgets(line, sizeof(line), map)) {
		if (sscanf(line, " %63[a-z0-9_*?]%c", symbol, &after) != 2 || after != ';' ||
		    strcmp(symbol, "*") == 0 || is_alias(symbol))
			continue;
		name = symbol;
		symbols++;
		EACH_VARIANT (v, kinds | GROWING) {
			variant = v;
			for (size_t i = 0; suits_export(v) && i < n; i++) {
				fill = keys[i];
				note("%s on %u keys", name, (unsigned)fill);
				visit();
			}
		}
	}
	fclose(map);
	name = NULL;
	CHECK(symbols > 13);
}

struct variant scene_variant(void)
{
	return variant;
}

/* Differs between the visits to one export, so that they cover its kinds of input. */
static size_t turn(void)
{
	return variant.position + variant.flags + fill / 100;
}

static bool uses_file(void)
{
	return export_is("_save") || export_is("_load") || export_is("_map");
}

static void place_state(void)
{
	struct subject placed = unmade(variant.kind);

	CHECK_OK(create_in(variant, memory, sizeof(memory), &placed));
	CHECK_OK(merge(placed, target));
	destroy(placed);
}

/* Open finds the target's state in its file, or else finds no file. */
static void prepare_shared_file(void)
{
	struct subject shared = unmade(variant.kind);

	unlink(shared_path);
	if (turn() % 2)
		return;
	CHECK_OK(open_shared(shared_path, &variant, &shared));
	CHECK_OK(merge(shared, target));
	destroy(shared);
}

static xtc_prob_column_t make_column(void)
{
	const xtc_prob_shape_t shape = shapes[turn() % LENGTH(shapes)];
	struct row rows[BATCH];

	for (size_t i = 0; i < BATCH; i++) {
		const bool is_fixed = shape == XTC_PROB_FIXED || shape == XTC_PROB_IDS;
		rows[i] = (struct row){{text + i, is_fixed ? WIDTH : 4 * i}, i % 9 == 4};
	}
	return column_of(shape, rows, BATCH, 3);
}

void scene_open(void)
{
	source = holding(variant, fill / 2, fill / 2 + fill);
	other_source = holding(variant, fill, 2 * fill);
	if (!export_is("_hll_count")) /* which keeps its result in the handle */
		heap_protect(PROT_READ);
	target = holding(variant, 0, fill);
	stored = variant.kind == SKETCH && turn() % 2 ? packed(source.sketch) : exported(source);
	if (uses_file())
		write_file(path, stored.data, stored.len);
	memset(memory, 0x5a, sizeof(memory));
	if (export_is("_attach"))
		place_state();
	if (export_is("_open"))
		prepare_shared_file();

	fill_random(text, sizeof(text), 1);
	for (size_t i = 0; i < BATCH; i++)
		spans[i] = (xtc_prob_key_t){text + i, 5 * i};
	for (size_t i = 0; i < SOURCES; i++)
		sources[i] = i % 2 ? source.sketch : other_source.sketch;
	if (export_is("_column"))
		column = make_column();

	result = 0;
	view = NULL;
	made = unmade(variant.kind);
	memset(&out, 0x5a, sizeof(out));
	out.filter_info.size = sizeof(out.filter_info);
	out.sketch_info.size = sizeof(out.sketch_info);
	out.filter_options.size = sizeof(out.filter_options);
	out.sketch_options.size = sizeof(out.sketch_options);
}

#define CALL_AS(function, statement)                                                               \
	if (strcmp(name, #function) == 0) {                                                        \
		statement;                                                                         \
		return;                                                                            \
	}
#define CALL_VOID(function, ...) CALL_AS(function, function(__VA_ARGS__))
#define CALL_VALUE(function, ...) CALL_AS(function, result = (int64_t)function(__VA_ARGS__))
#define CALL_FREE(function) CALL_AS(function, (function(target.handle), target.handle = NULL))

static void call_filter(xtc_bloom_t *b, const xtc_bloom_t *src)
{
	const struct variant v = variant;
	const xtc_bloom_opts_t opts = filter_options(v);

	CALL_VALUE(xtc_bloom_init, &made.filter, v.capacity, v.rate)
	CALL_VALUE(xtc_bloom_create, v.capacity, v.rate, &made.filter)
	CALL_VALUE(xtc_bloom_create_ex, &opts, &made.filter)
	CALL_VALUE(xtc_bloom_copy, src, &made.filter)
	CALL_FREE(xtc_bloom_fini)
	CALL_FREE(xtc_bloom_destroy)
	CALL_VOID(xtc_bloom_clear, b)
	CALL_VOID(xtc_bloom_add, b, text, LONG_KEY)
	CALL_VOID(xtc_bloom_add_hash, b, 7)
	CALL_VOID(xtc_bloom_add_many, b, spans, BATCH)
	CALL_VOID(xtc_bloom_add_fixed, b, text, WIDTH, BATCH)
	CALL_VALUE(xtc_bloom_test_and_add, b, text, LONG_KEY)
	CALL_VALUE(xtc_bloom_maybe_contains, src, "39", 2)
	CALL_VALUE(xtc_bloom_maybe_contains_hash, src, 7)
	CALL_VALUE(xtc_bloom_maybe_contains_many, src, spans, BATCH, out.answers)
	CALL_VALUE(xtc_bloom_maybe_contains_fixed, src, text, WIDTH, BATCH, out.answers)
	CALL_VALUE(xtc_bloom_merge, b, src)
	CALL_VALUE(xtc_bloom_intersect, b, src)
	CALL_VALUE(xtc_bloom_info, src, &out.filter_info)
	CALL_VALUE(xtc_bloom_export_size, src)
	CALL_VALUE(xtc_bloom_export, src, out.buffer, sizeof(out.buffer), &out.written)
	CALL_VALUE(xtc_bloom_import, stored.data, stored.len, &made.filter)
	CALL_VALUE(xtc_bloom_save, src, path)
	CALL_VALUE(xtc_bloom_load, path, &made.filter)
	CALL_VALUE(xtc_bloom_add_column, b, &column)
	CALL_VALUE(xtc_bloom_maybe_contains_column, src, &column, out.answers, &out.hits)
	CALL_VALUE(xtc_bloom_test_and_add_column, b, &column, out.answers, &out.hits)
	CALL_VALUE(xtc_bloom_view, stored.data, stored.len, 0, &view_storage, &view)
	CALL_VALUE(xtc_bloom_map, path, 0, &made.filter)
	CALL_VALUE(xtc_bloom_footprint, &opts)
	CALL_VALUE(xtc_bloom_create_in, &opts, memory, sizeof(memory), &made.filter)
	CALL_VALUE(xtc_bloom_attach, memory, sizeof(memory), &made.filter)
	CALL_VALUE(xtc_bloom_open, shared_path, &opts, &made.filter)
	CALL_VALUE(xtc_bloom_peek, stored.data, stored.len, &out.filter_options)
	fail(HERE("this export is missing from the list"));
}

static void call_sketch(xtc_hll_t *h, const xtc_hll_t *src)
{
	const struct variant v = variant;
	const xtc_hll_opts_t opts = sketch_options(v);
	const xtc_hll_method_t method = v.hash % 4; /* so that the variants cover them all */

	CALL_VALUE(xtc_hll_init, &made.sketch, v.precision)
	CALL_VALUE(xtc_hll_create, v.precision, &made.sketch)
	CALL_VALUE(xtc_hll_create_ex, &opts, &made.sketch)
	CALL_VALUE(xtc_hll_copy, src, &made.sketch)
	CALL_VALUE(xtc_hll_fold, src, v.precision - 2, &made.sketch)
	CALL_FREE(xtc_hll_fini)
	CALL_FREE(xtc_hll_destroy)
	CALL_VOID(xtc_hll_clear, h)
	CALL_VOID(xtc_hll_add, h, text, LONG_KEY)
	CALL_VOID(xtc_hll_add_hash, h, 7)
	CALL_VOID(xtc_hll_add_many, h, spans, BATCH)
	CALL_VOID(xtc_hll_add_fixed, h, text, WIDTH, BATCH)
	CALL_VALUE(xtc_hll_count, src)
	CALL_VALUE(xtc_hll_estimate, src, method, &out.estimate)
	CALL_VALUE(xtc_hll_intersection, src, other_source.sketch, &out.estimate)
	CALL_VALUE(xtc_hll_merge, h, src)
	CALL_VALUE(xtc_hll_merge_many, h, sources, SOURCES, 2)
	CALL_VALUE(xtc_hll_info, src, &out.sketch_info)
	CALL_VALUE(xtc_hll_export_size, src)
	CALL_VALUE(xtc_hll_export, src, out.buffer, sizeof(out.buffer), &out.written)
	CALL_VALUE(xtc_hll_import, stored.data, stored.len, &made.sketch)
	CALL_VALUE(xtc_hll_save, src, path)
	CALL_VALUE(xtc_hll_load, path, &made.sketch)
	CALL_VALUE(xtc_hll_add_column, h, &column)
	CALL_VALUE(xtc_hll_footprint, &opts)
	CALL_VALUE(xtc_hll_create_in, &opts, memory, sizeof(memory), &made.sketch)
	CALL_VALUE(xtc_hll_attach, memory, sizeof(memory), &made.sketch)
	CALL_VALUE(xtc_hll_open, shared_path, &opts, &made.sketch)
	CALL_VALUE(xtc_hll_pack_size, src)
	CALL_VALUE(xtc_hll_pack, src, out.buffer, sizeof(out.buffer), &out.written)
	CALL_VALUE(xtc_hll_merge_bytes, h, stored.data, stored.len)
	CALL_VALUE(xtc_hll_peek, stored.data, stored.len, &out.sketch_options)
	fail(HERE("this export is missing from the list"));
}

void scene_call(void)
{
	CALL_AS(xtc_prob_version, result = -!!strcmp(xtc_prob_version(), XTC_PROB_VERSION))
	CALL_AS(xtc_prob_strerror, result = (int64_t)strlen(xtc_prob_strerror(XTC_E_IO)))
	CALL_AS(xtc_prob_explain, result = xtc_prob_explain(stored.data, stored.len) ? -1 : 0)
	if (variant.kind == FILTER)
		call_filter(target.filter, source.filter);
	else
		call_sketch(target.sketch, source.sketch);
}

int64_t scene_result(void)
{
	return result;
}

static void digest_and_free(uint64_t *state, struct bytes bytes)
{
	digest(state, bytes.data, bytes.len);
	free(bytes.data);
}

uint64_t scene_digest(void)
{
	const struct subject handles[] = {target, made, {FILTER, .filter = (xtc_bloom_t *)view}};
	uint64_t state = 0;

	EACH (s, handles) {
		if (s->handle == NULL || s->handle == UNTOUCHED)
			digest(&state, &s->handle, sizeof(s->handle));
		else
			digest_and_free(&state, exported(*s));
	}
	if (uses_file())
		digest_and_free(&state, read_file(path));
	if (export_is("_create_in") || export_is("_attach"))
		digest(&state, memory, sizeof(memory));
	if (export_is("_open"))
		digest(&state, &(int){files_here()}, sizeof(int));
	digest(&state, &out, sizeof(out));
	return state;
}

void scene_close(void)
{
	heap_protect(PROT_READ | PROT_WRITE);
	destroy(target);
	destroy(source);
	destroy(other_source);
	if (made.handle != UNTOUCHED)
		destroy(made);
	free(stored.data);
}

uint64_t scene_play(void (*call)(void))
{
	scene_open();
	call();
	CHECK(result >= 0);
	uint64_t state = scene_digest() + (uint64_t)result;
	scene_close();
	return state;
}
