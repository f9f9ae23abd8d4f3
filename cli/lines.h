/* Reads text, and hands it on as batches of keys. This is the one place that defines a line. */
#ifndef LINES_H
#define LINES_H

#include <stdbool.h>
#include <sys/types.h>

#include <xtc_prob.h>

#include "options.h"

/* The most bytes of one read, and so the most keys of one batch. */
#define READ_SIZE (128 * 1024)
/* At least this many bytes can be read from the start of any key, however short it is. */
#define KEY_PADDING 64
#define TO_THE_END ((off_t)-1)

/* Takes the lines that one read has completed. The keys last until it returns. */
typedef void batch_handler(void *context, const xtc_prob_key_t *keys, size_t n);

/* An open file, or a run of whole lines in one. */
struct text {
	const char *name;
	int fd;
	char ending;
	off_t start, length;  /* a length of TO_THE_END reads on from the descriptor's position */
	bool is_continuation; /* another run holds the file's first line */
};

/* These three exit with a message if the input cannot be read, or is not text. */
struct text open_text(const char *path, char ending);
void read_text(const struct text *text, batch_handler *handle, void *context);
void read_files(struct files files, char ending, batch_handler *handle, void *context);

/* The keys, as the library's column calls take them. */
xtc_prob_column_t column_of(const xtc_prob_key_t *keys, size_t n);

#endif
