//go:build !unix && !windows

package mem

import "runtime"

// heapCanGrow cannot ask WebAssembly's host, so it keeps to half of the 4 GiB that a module can address.
func heapCanGrow(size uintptr) bool {
	var now runtime.MemStats
	runtime.ReadMemStats(&now)
	return now.HeapInuse+uint64(size) <= 2<<30
}
