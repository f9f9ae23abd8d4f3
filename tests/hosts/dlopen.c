/*
 * Loads a plugin that needs the library, uses it, closes it, and does so again. Each call uses a
 * thread-local slot that the loader must provide, even for a thread older than the library.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>

#include "exercise.h"

enum {
	ROUNDS = 3
};

static void (*loaded_exercise)(void);
static pthread_barrier_t turn;

static void *older_thread(void *unused)
{
	for (int round = 0; round < ROUNDS; round++) {
		pthread_barrier_wait(&turn);
		loaded_exercise();
		pthread_barrier_wait(&turn);
	}
	return unused;
}

static void *newer_thread(void *unused)
{
	loaded_exercise();
	return unused;
}

int main(void)
{
	pthread_t older, newer;
	REQUIRE(dlsym(RTLD_DEFAULT, "xtc_hll_add") == NULL);
	REQUIRE(pthread_barrier_init(&turn, NULL, 2) == 0);
	REQUIRE(pthread_create(&older, NULL, older_thread, NULL) == 0);
	for (int round = 0; round < ROUNDS; round++) {
		void *plugin = dlopen("./plugin.so", RTLD_NOW);
		if (!plugin)
			fprintf(stderr, "%s\n", dlerror());
		REQUIRE(plugin);
		loaded_exercise = (void (*)(void))dlsym(plugin, "exercise");
		REQUIRE(loaded_exercise);

		pthread_barrier_wait(&turn);
		pthread_barrier_wait(&turn);
		loaded_exercise();
		REQUIRE(pthread_create(&newer, NULL, newer_thread, NULL) == 0);
		REQUIRE(pthread_join(newer, NULL) == 0);
		REQUIRE(dlclose(plugin) == 0);
	}
	REQUIRE(pthread_join(older, NULL) == 0);
	return 0;
}
