/* Every export does on a small fiber what it does on an ordinary stack, with no call before it. */
#include "support/fiber.h"
#include "support/process.h"
#include "support/scene.h"

static const uint64_t tokens_then_registers[] = {40, 1100};

static void call_on_fiber(unsigned thread)
{
	struct fiber *fiber = fiber_new(scene_call);

	(void)thread;
	fiber_resume(fiber);
	fiber_free(fiber);
}

static void call_on_main_thread(void)
{
	call_on_fiber(0);
}

static void call_on_fresh_thread(void)
{
	run_threads(1, call_on_fiber);
}

static void compare_stacks(void)
{
	uint64_t ordinary = scene_play(scene_call);

	CHECK_EQ(scene_play(call_on_fresh_thread), ordinary);
	CHECK_EQ(scene_play(call_on_main_thread), ordinary);
}

TEST(first_call_on_a_fiber_for_every_export, ANYWHERE)
{
	visit_exports(BOTH | ONE_HASH, tokens_then_registers, 2, compare_stacks);
}

TEST(first_call_on_a_fiber_for_every_export_and_hash, LONG)
{
	visit_exports(BOTH, tokens_then_registers, 2, compare_stacks);
}
