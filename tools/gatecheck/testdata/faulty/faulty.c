#include "faulty.h"

int set_by_c;

void set_in_c(void)
{
	set_by_c = 1;
}

void *small_frame(void *ptr, size_t a, size_t b)
{
	return (char *)ptr + a + b;
}

void *large_frame(void *ptr, size_t a, size_t b)
{
	void *volatile frame[510] = {0};

	frame[a] = ptr;
	return frame[b];
}

/* The link of RUNTIME=go needs the function that capi/runtime.c defines. Nothing runs this one. */
void __wrap_x_cgo_getstackbound(void)
{
}
