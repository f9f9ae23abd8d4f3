package main

// Go puts /dev/null in place of a closed standard stream. A closed input would then pass for an empty
// one, and uniq --state would record lines that went nowhere.

/*
#include <fcntl.h>

// This runs before Go does. It opens /dev/null for the wrong direction, so that each use fails with
// EBADF. The order matters, since open takes the lowest free descriptor.
__attribute__((constructor)) static void keep_closed_streams_unusable(void)
{
	if (fcntl(0, F_GETFD) < 0)
		open("/dev/null", O_WRONLY);
	if (fcntl(1, F_GETFD) < 0)
		open("/dev/null", O_RDONLY);
}
*/
import "C"
