#include "messages.h"

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <xtc_prob.h>

#define SECONDS_BEFORE_PROGRESS 1.0
#define SECONDS_BETWEEN_UPDATES 0.25

/* The lock of stderr guards this. */
static struct {
	bool hidden, on_screen;
	double next_update, bytes, lines;
} progress;

static double seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

void hide_progress(void)
{
	progress.hidden = true;
}

void note_progress(size_t bytes, size_t lines)
{
	double now = seconds();

	flockfile(stderr);
	progress.bytes += bytes;
	progress.lines += lines;
	if (progress.next_update == 0) {
		progress.next_update = now + SECONDS_BEFORE_PROGRESS;
		progress.hidden |= !isatty(STDERR_FILENO);
	}
	if (!progress.hidden && now >= progress.next_update) {
		fprintf(stderr, "\rxtc-prob: read %.0f lines, %.0f MB\033[K", progress.lines,
		        progress.bytes / 1e6);
		progress.on_screen = true;
		progress.next_update = now + SECONDS_BETWEEN_UPDATES;
	}
	funlockfile(stderr);
}

void erase_progress(void)
{
	flockfile(stderr);
	if (progress.on_screen)
		fputs("\r\033[K", stderr);
	progress.on_screen = false;
	funlockfile(stderr);
}

static void print_message(const char *format, va_list arguments)
{
	erase_progress();
	fputs("xtc-prob: ", stderr);
	vfprintf(stderr, format, arguments);
	fputc('\n', stderr);
}

void complain(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	flockfile(stderr);
	print_message(format, arguments);
	funlockfile(stderr);
	va_end(arguments);
}

void fail(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	flockfile(stderr); /* never released, so that only one thread exits */
	print_message(format, arguments);
	va_end(arguments);
	exit(EXIT_TROUBLE);
}

const char *cause_of(int code)
{
	if (code == XTC_E_NOTFOUND)
		return strerror(ENOENT);
	return code == XTC_E_IO ? strerror(errno) : xtc_strerror(code);
}

void require_ok(int code, const char *subject)
{
	if (code != XTC_OK)
		fail("%s: %s", subject, cause_of(code));
}

void *reallocate(void *block, size_t size)
{
	block = realloc(block, size);
	if (!block)
		fail("out of memory");
	return block;
}
