//go:build !(linux || darwin || freebsd || windows)

package mem

import "runtime"

// heapCanGrow cannot ask the system. In WebAssembly it keeps to half of the 4 GiB that a module can
// address.
func heapCanGrow(size uintptr) bool {
	if runtime.GOARCH != "wasm" {
		return true
	}
	var now runtime.MemStats
	runtime.ReadMemStats(&now)
	return now.HeapInuse+uint64(size) <= 2<<30
}
