/* Declares tests and checks. A process runs one test, and the first failed check ends it. */
#ifndef HARNESS_H
#define HARNESS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

#include <xtc_prob.h>

/* What a test needs. A run that names one as unmet, in lower case, skips the test. */
enum need {
	ANYWHERE = 0,
	HEAVY = 1,          /* a second or so of a real CPU */
	DIRECT = 2,         /* the build without the Go runtime */
	NATIVE = 4,         /* true limits and /proc: no emulator, sanitizer or valgrind */
	UNINSTRUMENTED = 8, /* libc's own heap and unreported faults: no sanitizer or valgrind */
	LONG = 16           /* many seconds, or gigabytes: left to make check-full */
};

struct test {
	const char *name;
	void (*run)(void);
	unsigned needs;
	struct test *next;
};

void enrol(struct test *test);

#define TEST(name, needs)                                                                          \
	static void name(void);                                                                    \
	__attribute__((constructor)) static void enrol_##name(void)                                \
	{                                                                                          \
		static struct test test = {#name, name, needs, NULL};                              \
		enrol(&test);                                                                      \
	}                                                                                          \
	static void name(void)

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define EACH(item, array)                                                                          \
	for (__typeof__(&(array)[0]) item = (array); item < (array) + LENGTH(array); item++)

#define STRING(x) #x
#define LINE_STRING(line) STRING(line)
#define HERE(text) __FILE__ ":" LINE_STRING(__LINE__) ": " text

#define CHECK(condition) ((condition) ? (void)0 : fail(HERE(#condition)))
#define CHECK_EQ(got, want) check_equal(got, want, HERE(#got))
#define CHECK_OK(call) check_equal(call, XTC_OK, HERE(#call))
#define CHECK_RANGE(got, low, high) check_range(got, low, high, HERE(#got))

__attribute__((noreturn)) void fail(const char *what);
void check_equal(int64_t got, int64_t want, const char *what);
void check_range(double got, double low, double high, const char *what);
__attribute__((noreturn)) void skip(const char *reason);

/* These say where a loop has got to, for the report of a failure. */
__attribute__((format(printf, 1, 2))) void note(const char *format, ...);
__attribute__((format(printf, 1, 2))) void note_variant(const char *format, ...);

/* An output's value before a call that must leave it alone. */
#define UNTOUCHED ((void *)0x5a5a5a50)

/* Zeroed memory for the test itself, to be freed. */
void *allocate(size_t size);

#endif
