/* caller FUNCTION NUMBER...: prints what the sample library's function makes of each number. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
	long (*function)(long) = (long (*)(long))dlsym(RTLD_DEFAULT, argv[1]);

	for (int i = 2; i < argc; i++)
		printf("%ld%c", function(atol(argv[i])), i + 1 < argc ? ' ' : '\n');
	return 0;
}
