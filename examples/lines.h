/* The lines of standard input, for the examples. They make the same keys as xtc-prob does. */
#ifndef LINES_H
#define LINES_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Start from {0}, and free the buffer at the end. */
struct line {
	const char *text; /* without its LF or CRLF, or a byte-order mark */
	size_t len;
	size_t number;     /* of lines read */
	off_t next_offset; /* where the next line starts */
	char *buffer;
	size_t capacity;
};

/* Returns false at the end of the input. Exits with a message if that is not readable text. */
bool next_line(struct line *line);
/* Moves to the first line that starts at or after this offset, which must be above 0. */
void seek_line(struct line *line, off_t offset);

#endif
