/* The file that -o names, where - is standard output. Each function exits if it fails. */
#ifndef DESTINATION_H
#define DESTINATION_H

#include <stddef.h>

#include "options.h"

/* The name of an output in messages. */
const char *output_name(const char *path);
/* Comes before the work, so that a long run does not end in an error that was plain at first. */
void check_destination(const char *path, struct files inputs);
/* Writes a file as the library's save does, for the packed form, which that cannot write. */
void replace_file(const char *path, const void *bytes, size_t len);

#endif
