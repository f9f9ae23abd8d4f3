/* The C baseline: a textbook HyperLogLog with XXH3 inlined, in a shared object of its own. */
#ifndef TEXTBOOK_H
#define TEXTBOOK_H

#include <stddef.h>

struct textbook;

struct textbook *textbook_create(int precision);
void textbook_add(struct textbook *sketch, const void *key, size_t length);
double textbook_count(const struct textbook *sketch);

#endif
