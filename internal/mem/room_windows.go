package mem

import "golang.org/x/sys/windows"

// heapCanGrow asks the system first, because the runtime dies if it is refused.
func heapCanGrow(size uintptr) bool {
	start, err := windows.VirtualAlloc(0, size+size/256+16<<20, windows.MEM_RESERVE|windows.MEM_COMMIT, windows.PAGE_READWRITE)
	return err == nil && windows.VirtualFree(start, 0, windows.MEM_RELEASE) == nil
}
