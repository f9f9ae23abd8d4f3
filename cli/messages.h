/* All that goes to standard error: errors, warnings and progress. Any thread may call these. */
#ifndef MESSAGES_H
#define MESSAGES_H

#include <stddef.h>

#define EXIT_TROUBLE 2

void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Complains, and exits with EXIT_TROUBLE. */
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Describes a code from the library. For XTC_E_IO it reads errno. */
const char *cause_of(int code);
/* Fails with the subject and the cause, unless the code is XTC_OK. */
void require_ok(int code, const char *subject);
/* As realloc, but fails if memory is short. */
void *reallocate(void *block, size_t size);

/* Counts input. In a long run, it shows the totals if standard error is a terminal. */
void note_progress(size_t bytes, size_t lines);
void erase_progress(void);
void hide_progress(void);

#endif
