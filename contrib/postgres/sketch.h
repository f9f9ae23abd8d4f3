/*
 * A library sketch that lives in a memory context, and reports failures as SQL errors. Resetting
 * the context frees all of it, so an error or a cancel needs no cleanup.
 */
#ifndef SKETCH_H
#define SKETCH_H

#include "postgres.h"

#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

#include "xtc_prob.h"

/* The server loads every module into one namespace. */
#pragma GCC visibility push(hidden)

enum {
	DEFAULT_PRECISION = 14
};

typedef struct Sketch {
	xtc_hll_t *handle;
	xtc_hll_opts_t options;
	xtc_prob_allocator_t allocator;
	MemoryContext context;
	bool out_of_memory; /* the context has refused a request */
} Sketch;

/* The options of a sketch that is built from SQL values. */
xtc_hll_opts_t sketch_options(int precision);
Sketch *sketch_create(MemoryContext context, const xtc_hll_opts_t *options);
void sketch_free(Sketch *sketch);
void sketch_add(Sketch *sketch, xtc_prob_key_t key);
void sketch_merge(Sketch *sketch, const Sketch *other);

/* These four take a sketch in any stored form. */
Sketch *sketch_read(MemoryContext context, const bytea *stored);
void sketch_merge_stored(Sketch *sketch, const bytea *stored);
Sketch *sketch_fold(const bytea *stored, int precision);
/* Returns NULL for bad bytes if error_context, that of an input function, takes the error. */
Sketch *sketch_read_input(const bytea *stored, struct Node *error_context);

/* The form of an xtc_hll value: small, and the same for the same keys. */
bytea *sketch_pack(const Sketch *sketch);
/* Packs the sketch, and frees it. */
bytea *sketch_finish(Sketch *sketch);
/* A form that is quicker to write and to read. */
bytea *sketch_export(const Sketch *sketch);

int64 sketch_count(const Sketch *sketch);
xtc_prob_estimate_t sketch_estimate(const Sketch *sketch);
xtc_prob_estimate_t sketch_overlap(const Sketch *a, const Sketch *b);

#pragma GCC visibility pop

#endif
