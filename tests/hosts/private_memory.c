/* Prints the kilobytes of private memory that loading the library in its argument takes. */
#include <dlfcn.h>

#include "exercise.h"

static long private_kilobytes(void)
{
	FILE *file = fopen("/proc/self/smaps_rollup", "r");
	char line[256];
	long kilobytes = -1;

	REQUIRE(file);
	while (fgets(line, sizeof line, file))
		sscanf(line, "Anonymous: %ld", &kilobytes);
	fclose(file);
	return kilobytes;
}

int main(int argc, char **argv)
{
	REQUIRE(argc == 2);
	/* The first use of the loader and of stdio takes memory, whatever the library. */
	REQUIRE(dlopen("libm.so.6", RTLD_NOW) && private_kilobytes() > 0);
	const long before = private_kilobytes();

	REQUIRE(dlopen(argv[1], RTLD_NOW));
	printf("%ld\n", private_kilobytes() - before);
	return 0;
}
