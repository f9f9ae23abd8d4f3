/* The search for line endings. */
#ifndef SCAN_H
#define SCAN_H

#include <stddef.h>
#include <stdint.h>

/* The entries beyond its result that find_all may overwrite. */
#define SCAN_SLACK 4

/* Stores the offset of each `byte` in the text, in order, and returns their number. */
size_t find_all(const char *text, size_t len, char byte, uint32_t *offsets);

#endif
