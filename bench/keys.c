/* The keys that contenders race on. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

enum {
	MOST_LOOKUPS = 2 * MILLION
};

struct keys make_keys(size_t width, size_t n, uint64_t seed)
{
	size_t stride = width > 64 ? 8 : width, words = (n * stride + width) / 8 + 1;
	uint64_t *data = malloc(8 * words), state = 0x9e3779b97f4a7c15 * (seed + 1);

	require(data != NULL, "memory for the keys");
	for (size_t i = 0; i < words; i++) {
		state ^= state << 13;
		state ^= state >> 7;
		data[i] = state ^= state << 17;
	}
	return (struct keys){(unsigned char *)data, width, stride, n, NULL};
}

struct keys take(struct keys *keys, size_t n)
{
	struct keys taken = *keys;

	taken.n = keys->n < n ? keys->n : n;
	keys->n -= taken.n;
	keys->data += taken.n * keys->stride;
	if (keys->spans)
		keys->spans += taken.n;
	return taken;
}

void free_keys(struct keys keys)
{
	free((void *)keys.data);
	free((void *)keys.spans);
}

struct workload random_workload(size_t width, size_t n)
{
	struct workload workload = {"", make_keys(width, n, 1),
	                            make_keys(width, n < MOST_LOOKUPS ? n : MOST_LOOKUPS, 2)};

	snprintf(workload.name, sizeof(workload.name), "%zu bytes", width);
	return workload;
}

struct keys read_lines(const char *path, unsigned char mark)
{
	FILE *file = fopen(path, "r");
	char *text = NULL;
	size_t capacity = 0, n = 0;

	require(file && getdelim(&text, &capacity, '\0', file) > 0, path);
	fclose(file);
	for (const char *end = text; (end = strchr(end, '\n')); end++)
		n++;
	xtc_prob_key_t *spans = malloc(n * sizeof(*spans));
	char *line = text;

	require(spans != NULL, "memory for the keys");
	for (size_t i = 0; i < n; i++) {
		char *end = strchr(line, '\n');

		end[-1] ^= mark;
		spans[i] = (xtc_prob_key_t){line, end - line};
		line = end + 1;
	}
	return (struct keys){(unsigned char *)text, 0, 0, n, spans};
}

struct workload text_workload(const char *name)
{
	char path[4096];

	snprintf(path, sizeof(path), "%s/%s.txt", KEYS_DIR, name);
	struct workload workload = {"", read_lines(path, 0), read_lines(path, 0x80)};

	snprintf(workload.name, sizeof(workload.name), "%s", name);
	return workload;
}

void free_workload(struct workload workload)
{
	free_keys(workload.present);
	free_keys(workload.absent);
}

static void list_spans(struct keys *keys)
{
	xtc_prob_key_t *spans = malloc(keys->n * sizeof(*spans));

	require(spans != NULL, "memory for the keys");
	for (size_t i = 0; i < keys->n; i++)
		spans[i] = (xtc_prob_key_t){keys->data + i * keys->stride, keys->width};
	keys->spans = spans;
}

static void race_and_free(void (*races)(const struct workload *), struct workload workload)
{
	races(&workload);
	free_workload(workload);
}

void on_each_text(const char *title, void (*races)(const struct workload *))
{
	static const char *const texts[] = {"words", "lines", "paths", "ids"};

	print_heading(title, "ns");
	for (size_t i = 0; i < COUNT(texts); i++)
		race_and_free(races, text_workload(texts[i]));
}

void on_each_kind(const char *title, void (*races)(const struct workload *))
{
	struct workload records = random_workload(40, TEXT_KEYS);

	list_spans(&records.present);
	list_spans(&records.absent);
	on_each_text(title, races);
	race_and_free(races, records);
	race_and_free(races, random_workload(8, TEXT_KEYS));
}
