/* A library that calls ours before main starts and after it ends. */
#include "exercise.h"

__attribute__((constructor)) static void before_main(void)
{
	exercise();
	puts("constructor");
}

__attribute__((destructor)) static void after_main(void)
{
	exercise();
	puts("destructor");
}
