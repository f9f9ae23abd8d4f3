/* Fibers with the smallest stack that xtc gives one, 16 KiB, above a guard page. */
#ifndef FIBER_H
#define FIBER_H

#include "harness.h"

struct fiber;

/* Skips the test where libc has no makecontext. */
struct fiber *fiber_new(void (*body)(void));
/* Returns when this fiber's body does, or that of one it has switched to. */
void fiber_resume(struct fiber *fiber);
void fiber_switch(struct fiber *from, const struct fiber *to);
bool fiber_stack_holds(const struct fiber *fiber, const void *address);
void fiber_free(struct fiber *fiber);

#endif
