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
	void *other = dlopen("libm.so.6", RTLD_NOW);
	REQUIRE(other && private_kilobytes() > 0);
	const long before = private_kilobytes();

	void *library = dlopen(argv[1], RTLD_NOW);
	REQUIRE(library);
	printf("%ld\n", private_kilobytes() - before);
	dlclose(library);
	dlclose(other);
	return 0;
}
