/* Divides a large regular file, so that several threads can read it. */
#ifndef PARTS_H
#define PARTS_H

#include "lines.h"

#define MOST_PARTS 64

/*
 * Cuts the text between lines, into at most one part per CPU, and returns the number of parts. Any
 * input that is small, or is not a regular file, is a single part.
 */
int divide_text(const struct text *whole, struct text parts[MOST_PARTS]);

#endif
