// Package memtest gives Go tests a caller's allocator that is as awkward as the contract allows.
// It needs cgo.
package memtest

/*
#include <stdlib.h>
#include <string.h>

#include "../../../include/xtc_prob.h"

typedef struct {
	xtc_prob_allocator_t allocator;
	long requests, refuse_from, blocks, wrong_sizes;
	size_t bytes;
} arena;

// Each block follows its size, which leaves it aligned to 8 bytes only.
static void *allocate(void *context, size_t size)
{
	arena *a = context;
	size_t *start;
	if (a->requests++ >= a->refuse_from || !(start = malloc(sizeof *start + size)))
		return NULL;
	a->blocks++;
	a->bytes += *start = size;
	return memset(start + 1, 0xa5, size);
}

static void release(void *context, void *block, size_t size)
{
	arena *a = context;
	size_t *start = (size_t *)block - 1;
	a->blocks--;
	a->bytes -= *start;
	a->wrong_sizes += *start != size;
	free(start);
}

static arena *new_arena(void)
{
	arena *a = calloc(1, sizeof *a);
	a->allocator = (xtc_prob_allocator_t){allocate, release, a};
	return a;
}
*/
import "C"

import (
	"math"
	"testing"
	"unsafe"

	"xtcprob/internal/mem"
)

// An Arena hands out dirty blocks, counts them, and refuses on request. It serves one goroutine.
type Arena struct{ state *C.arena }

// New makes an arena. The test fails if it leaks a block, or releases one with the wrong size.
func New(t testing.TB) Arena {
	a := Arena{C.new_arena()}
	a.Allow()
	t.Cleanup(func() {
		if a.state.blocks != 0 || a.state.wrong_sizes != 0 {
			t.Errorf("%d blocks leaked, and %d were released with the wrong size", a.state.blocks, a.state.wrong_sizes)
		}
		C.free(unsafe.Pointer(a.state))
	})
	return a
}

// Allocator is the value to put in a handle's options.
func (a Arena) Allocator() mem.Allocator {
	return mem.CallersAllocator(unsafe.Pointer(&a.state.allocator))
}

// RefuseAfter grants the next n requests and no more.
func (a Arena) RefuseAfter(n int) { a.state.refuse_from = a.state.requests + C.long(n) }

// Allow grants every request from now on.
func (a Arena) Allow() { a.state.refuse_from = math.MaxInt32 }

// Requests counts the requests so far, refused ones too.
func (a Arena) Requests() int { return int(a.state.requests) }

// Bytes is the memory in use.
func (a Arena) Bytes() uint64 { return uint64(a.state.bytes) }
