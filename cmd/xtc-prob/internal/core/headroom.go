package core

// The Go runtime dies with a trace if it cannot get memory, so filters must leave it some.

/*
#define _GNU_SOURCE
#include <malloc.h>
#include <pthread.h>

// Go starts threads at any time. By default each takes a stack of 8 MiB, which Go hardly uses, and
// glibc reserves 64 MiB more for its heap.
__attribute__((constructor)) static void make_threads_cheap(void)
{
	pthread_attr_t attributes;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, 256 << 10);
	pthread_setattr_default_np(&attributes);
	pthread_attr_destroy(&attributes);
#ifdef M_ARENA_MAX
	mallopt(M_ARENA_MAX, 1);
#endif
}
*/
import "C"

import (
	"golang.org/x/sys/unix"

	"xtcprob/internal/errs"
)

// The Go heap grows in steps of 4 MiB, within addresses that it reserves in steps of 64 MiB.
const spareMemory, spareAddresses = 16 << 20, 128 << 20

var memoryIsLimited = isLimited(unix.RLIMIT_DATA) || isLimited(unix.RLIMIT_AS)

func isLimited(resource int) bool {
	var limit unix.Rlimit
	return unix.Getrlimit(resource, &limit) == nil && limit.Cur != unix.RLIM_INFINITY
}

// leavingHeadroom turns the success of a call that may have allocated into a failure, if too little
// memory is left.
func leavingHeadroom(code errs.Code) errs.Code {
	if code == errs.OK && CheckRoom(0) != nil {
		return errs.NoMemory
	}
	return code
}

// CheckRoom fails unless the Go heap can grow by so many bytes, and still leave some.
func CheckRoom(bytes int) error {
	if memoryIsLimited &&
		!(canMap(bytes+spareMemory, unix.PROT_READ|unix.PROT_WRITE) && canMap(bytes+spareAddresses, unix.PROT_NONE)) {
		return ErrNoMemory
	}
	return nil
}

func canMap(size, protection int) bool {
	probe, err := unix.Mmap(-1, 0, size, protection, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	return err == nil && unix.Munmap(probe) == nil
}
