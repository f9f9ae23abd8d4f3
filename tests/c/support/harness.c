/*
 * suite                    lists the tests
 * suite NAME [UNMET]...    runs one, from the root of the repository
 */
#include "harness.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum {
	EXIT_SKIPPED = 77,
	NOTE_SIZE = 128
};

static const struct {
	enum need need;
	const char *word, *reason;
} needs[] = {
    {DIRECT, "direct", "a promise of the direct build only"},
    {NATIVE, "native", "needs true limits and /proc"},
    {UNINSTRUMENTED, "uninstrumented", "cannot run under a sanitizer or valgrind"},
    {LONG, "long", "left to make check-full"},
    {HEAVY, "heavy", "too heavy for a quick run"},
};

static struct test *tests;
static char case_note[NOTE_SIZE], variant_note[NOTE_SIZE];

void enrol(struct test *test)
{
	test->next = tests;
	tests = test;
}

#define DEFINE_NOTE(function, text)                                                                \
	void function(const char *format, ...)                                                     \
	{                                                                                          \
		va_list arguments;                                                                 \
		va_start(arguments, format);                                                       \
		vsnprintf(text, NOTE_SIZE, format, arguments);                                     \
		va_end(arguments);                                                                 \
	}
DEFINE_NOTE(note, case_note)
DEFINE_NOTE(note_variant, variant_note)

void fail(const char *what)
{
	dprintf(STDERR_FILENO, "%s\n", what);
	if (*variant_note || *case_note)
		dprintf(STDERR_FILENO, "\tat: %s%s\n", variant_note, case_note);
	_exit(EXIT_FAILURE);
}

void check_equal(int64_t got, int64_t want, const char *what)
{
	if (got == want)
		return;
	dprintf(STDERR_FILENO, "got %" PRId64 ", want %" PRId64 ": ", got, want);
	fail(what);
}

void check_range(double got, double low, double high, const char *what)
{
	if (got >= low && got <= high)
		return;
	dprintf(STDERR_FILENO, "got %.10g, want %.10g to %.10g: ", got, low, high);
	fail(what);
}

void skip(const char *reason)
{
	dprintf(STDERR_FILENO, "skipped: %s\n", reason);
	_exit(EXIT_SKIPPED);
}

void *allocate(size_t size)
{
	void *block = calloc(1, size ? size : 1);

	CHECK(block != NULL);
	return block;
}

static void skip_if_needed(const struct test *test, const char *unmet)
{
	EACH (known, needs) {
		if (strcmp(known->word, unmet) != 0)
			continue;
		if (test->needs & known->need)
			skip(known->reason);
		return;
	}
	note("%s", unmet);
	fail("no such need");
}

int main(int argc, char **argv)
{
	for (const struct test *test = tests; test; test = test->next) {
		if (argc == 1) {
			puts(test->name);
		} else if (strcmp(test->name, argv[1]) == 0) {
			for (int i = 2; i < argc; i++)
				skip_if_needed(test, argv[i]);
			test->run();
			return EXIT_SUCCESS;
		}
	}
	if (argc > 1)
		fail("no such test");
	return EXIT_SUCCESS;
}
