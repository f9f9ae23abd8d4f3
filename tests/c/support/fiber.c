#include "fiber.h"

#include <ucontext.h>

#include "guard.h"

/* musl declares these but does not define them. A static glibc ignores a weak reference. */
#ifndef __GLIBC__
#pragma weak getcontext
#pragma weak makecontext
#pragma weak swapcontext
#endif

enum {
	STACK_SIZE = 16 << 10
};

struct fiber {
	ucontext_t context;
	struct guarded stack;
};

static __thread ucontext_t scheduler;

static void prepare(struct fiber *fiber, void (*body)(void))
{
	CHECK_OK(getcontext(&fiber->context));
	fiber->context.uc_stack = (stack_t){.ss_sp = fiber->stack.start, .ss_size = STACK_SIZE};
	fiber->context.uc_link = &scheduler;
	makecontext(&fiber->context, body, 0);
}

struct fiber *fiber_new(void (*body)(void))
{
#ifndef __GLIBC__
	if (!makecontext)
		skip("this libc has no makecontext");
#endif
	struct fiber *fiber = allocate(sizeof(*fiber));
	fiber->stack = guarded_map(STACK_SIZE);
	prepare(fiber, body);
	return fiber;
}

void fiber_resume(struct fiber *fiber)
{
	CHECK_OK(swapcontext(&scheduler, &fiber->context));
}

void fiber_switch(struct fiber *from, const struct fiber *to)
{
	CHECK_OK(swapcontext(&from->context, &to->context));
}

bool fiber_stack_holds(const struct fiber *fiber, const void *address)
{
	return (uintptr_t)address - (uintptr_t)fiber->stack.start < STACK_SIZE;
}

void fiber_free(struct fiber *fiber)
{
	guarded_unmap(fiber->stack);
	free(fiber);
}
