#include "output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "input.h"
#include "lines.h"
#include "messages.h"

/* Holds a whole read and the line that it completes, so that a batch is usually one write. */
#define BUFFER_SIZE (2 * READ_SIZE)

static _Noreturn void fail_to_write(void)
{
	fail("standard output: %s", strerror(errno));
}

void flush_output(void)
{
	if (fflush(stdout) != 0 || ferror(stdout))
		fail_to_write();
}

void print_bytes(const void *bytes, size_t len)
{
	if (fwrite(bytes, 1, len, stdout) != len)
		fail_to_write();
}

void check_standard_output(struct files inputs)
{
	struct stat output;

	if (fstat(STDOUT_FILENO, &output) != 0)
		fail_to_write();
	refuse_as_input(&output, inputs);
}

void start_printing_lines(struct files inputs)
{
	check_standard_output(inputs);
	if (isatty(STDOUT_FILENO))
		hide_progress();
	setvbuf(stdout, NULL, _IONBF, 0);
}

/* Lists the rows with that answer. It has no branch on the answers, which follow no pattern. */
static size_t choose_rows(const uint8_t *answers, size_t n, bool wanted, uint32_t *rows)
{
	size_t chosen = 0;

	for (size_t i = 0; i < n; i++) {
		rows[chosen] = i;
		chosen += answers[i] == wanted;
	}
	return chosen;
}

size_t print_lines(const xtc_prob_key_t *keys, const uint8_t *answers, size_t n, bool wanted,
                   char ending)
{
	static uint32_t rows[READ_SIZE];
	static char buffer[BUFFER_SIZE + KEY_PADDING];
	size_t chosen = choose_rows(answers, n, wanted, rows), used = 0;

	for (size_t i = 0; i < chosen; i++) {
		xtc_prob_key_t key = keys[rows[i]];

		if (used + key.len >= BUFFER_SIZE) {
			print_bytes(buffer, used);
			print_bytes(key.data, key.len);
			used = key.len = 0;
		}
		/* A copy of constant size is inlined, and needs no branch on the length. */
		if (key.len <= KEY_PADDING)
			memcpy(buffer + used, key.data, KEY_PADDING);
		else
			memcpy(buffer + used, key.data, key.len);
		used += key.len;
		buffer[used++] = ending;
	}
	print_bytes(buffer, used);
	return chosen;
}
