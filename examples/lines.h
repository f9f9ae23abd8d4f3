/* The lines of standard input, for the examples. */
#ifndef LINES_H
#define LINES_H

#include <stdbool.h>
#include <stddef.h>

/* Start from {0}. */
struct line {
	const char *text; /* without its LF or CRLF, or a byte-order mark */
	size_t len;
	size_t number; /* from 1 */
	char *buffer;
	size_t capacity;
};

/* Returns false at the end of the input. Exits with a message if that is not readable text. */
bool next_line(struct line *line);

#endif
