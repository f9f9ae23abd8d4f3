/* Stands in for the rest of libxtc. */
#include "xtc.h"

const char *xtc_strerror(int code)
{
	return code == XTC_OK ? "libxtc says ok" : "libxtc refuses";
}

void xtc_loop_start(xtc_loop_t *loop)
{
	loop->running = 1;
}
