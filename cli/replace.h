/* An atomic write, for the packed form, which the library only puts in memory. */
#ifndef REPLACE_H
#define REPLACE_H

#include <stdbool.h>
#include <stddef.h>

/* Leaves the old file or the new one, never a part. On failure, errno is set. */
bool replace_file(const char *path, const void *bytes, size_t len);

#endif
