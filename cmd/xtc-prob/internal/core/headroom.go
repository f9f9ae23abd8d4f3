package core

// The Go runtime dies with a trace if it cannot get memory, so filters must leave it some.

/*
#define _GNU_SOURCE
#include <pthread.h>

// Go runs little on a thread's own stack, of which all 8 MiB would count against ulimit -d.
__attribute__((constructor)) static void use_small_stacks(void)
{
	pthread_attr_t attributes;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, 256 << 10);
	pthread_setattr_default_np(&attributes);
	pthread_attr_destroy(&attributes);
}
*/
import "C"

import (
	"golang.org/x/sys/unix"

	"xtcprob/internal/errs"
)

// headroom lets the Go heap grow by a few of its steps of 4 MiB.
const headroom = 16 << 20

var memoryIsLimited = isLimited(unix.RLIMIT_DATA) || isLimited(unix.RLIMIT_AS)

func isLimited(resource int) bool {
	var limit unix.Rlimit
	return unix.Getrlimit(resource, &limit) == nil && limit.Cur != unix.RLIM_INFINITY
}

// leavingHeadroom turns the success of a call that may have allocated into a failure, if too little
// memory is left.
func leavingHeadroom(code errs.Code) errs.Code {
	if code != errs.OK || !memoryIsLimited {
		return code
	}
	probe, err := unix.Mmap(-1, 0, headroom, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err != nil {
		return errs.NoMemory
	}
	unix.Munmap(probe)
	return errs.OK
}
