//go:build !cgo || race

package mem

import (
	"sync"
	"unsafe"
)

// In Go tests only, Go's heap stands in for the system's. The race detector watches no other memory.

// heapLimit stands for exhaustion, from which the Go heap cannot recover.
const heapLimit = 1 << 30

// live keeps blocks from the collector, which does not see the pointers stored inside them.
var live sync.Map

func obtain(size uintptr) unsafe.Pointer {
	if size > heapLimit {
		return nil
	}
	start := unsafe.Pointer(&make([]uint64, size/8+1)[0])
	live.Store(start, nil)
	return start
}

func release(start unsafe.Pointer, _ uintptr) { live.Delete(start) }
