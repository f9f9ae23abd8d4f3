/* Byte strings and the files that hold them. */
#ifndef BYTES_H
#define BYTES_H

#include "harness.h"

/* The owner frees data. */
struct bytes {
	uint8_t *data;
	size_t len;
};

bool same_bytes(struct bytes a, struct bytes b);
/* Folds the bytes into a running digest. */
void digest(uint64_t *state, const void *data, size_t len);

struct bytes read_file(const char *path);
void write_file(const char *path, const void *data, size_t len);
/* Makes the test's scratch folder the working directory. */
void enter_scratch(void);
/* These two show what a call has left behind. */
int files_here(void);
int open_descriptors(void);

#endif
