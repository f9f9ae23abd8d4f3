/* Valid arguments for every export, so that a test can make any call by its name. */
#ifndef SCENE_H
#define SCENE_H

#include "subject.h"

/*
 * Calls visit for each name in capi/exports.map, on each variant that it takes, with each of the
 * numbers of keys. Enters the scratch folder.
 */
void visit_exports(unsigned kinds, const uint64_t *keys, size_t n, void (*visit)(void));

/* The rest is for visit. */
bool export_is(const char *part_of_name);
struct variant scene_variant(void);

/* If the heap is watched, the handles that the call takes as const become read-only. */
void scene_open(void);
/* Makes the call, and no other to the library. Fails on an export that it does not know. */
void scene_call(void);
/* What the call returned, or 0. */
int64_t scene_result(void);
/* Covers every handle, output and file that the call could change. */
uint64_t scene_digest(void);
void scene_close(void);

/* Opens, has call make the call, and closes. Returns a digest of all that came of it. */
uint64_t scene_play(void (*call)(void));

#endif
