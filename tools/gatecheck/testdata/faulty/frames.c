#include <stddef.h>

void *small_frame(void *ptr, size_t a, size_t b)
{
	return (char *)ptr + a + b;
}

void *large_frame(void *ptr, size_t a, size_t b)
{
	void *volatile frame[500] = {0};

	frame[a] = ptr;
	return frame[b];
}
