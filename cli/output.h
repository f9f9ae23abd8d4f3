/* Standard output. A failed write ends the program with a message. */
#ifndef OUTPUT_H
#define OUTPUT_H

#include <stdbool.h>

#include <xtc_prob.h>

#include "options.h"

/* Fails if standard output is closed, or is one of these files. */
void check_standard_output(struct files inputs);
/* Comes before print_lines, with the files that the lines will come from. */
void start_printing_lines(struct files inputs);
/* Prints each key of a batch whose answer is `wanted`, at once, and returns how many. */
size_t print_lines(const xtc_prob_key_t *keys, const uint8_t *answers, size_t n, bool wanted,
                   char ending);
void print_bytes(const void *bytes, size_t len);
void flush_output(void);

#endif
