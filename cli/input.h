/* The files that are named on the command line, where - is standard input. */
#ifndef INPUT_H
#define INPUT_H

#include <stdbool.h>
#include <sys/stat.h>

#include "options.h"

bool is_dash(const char *path);
/* The name of an input in messages. */
const char *input_name(const char *path);
/* No files stand for standard input. */
struct files or_standard_input(struct files files);
/* Returns a descriptor for the caller to close, or -1 with errno set. */
int open_input(const char *path);
bool is_same_file(const struct stat *a, const struct stat *b);
/* Fails if one of the inputs is this regular file, which the command is about to write. */
void refuse_as_input(const struct stat *output, struct files inputs);

#endif
