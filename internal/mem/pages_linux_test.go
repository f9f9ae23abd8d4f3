//go:build !libc

package mem

import (
	"bytes"
	"runtime"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

func requireZeros(t *testing.T, block Block) {
	t.Helper()
	if zeros := bytes.Count(block.Bytes(), []byte{0}); zeros != int(block.Size()) || zeros == 0 {
		t.Fatalf("%d of %d bytes are zero", zeros, block.Size())
	}
}

func TestALargeBlockIsZeroWithoutBeingTouched(t *testing.T) {
	const size = 4*hugeFrom + 8
	runtime.KeepAlive(bytes.Repeat([]byte{0xa5}, 2*size))
	runtime.GC() // The heap now has free memory that is not zero.
	block, _ := Allocator{}.Alloc(size)
	pages := make([]byte, size/unix.Getpagesize())
	if _, _, errno := unix.Syscall(unix.SYS_MINCORE, uintptr(block.start), size-8, uintptr(unsafe.Pointer(&pages[0]))); errno != 0 {
		t.Skip(errno)
	}
	if resident := bytes.Count(pages, []byte{1}); resident > len(pages)/4 {
		t.Errorf("%d of %d pages are resident", resident, len(pages))
	}
	requireZeros(t, block)
}

func TestLockedPagesAreZeroedToo(t *testing.T) {
	block, _ := Allocator{}.Alloc(hugeFrom)
	copy(block.Bytes(), bytes.Repeat([]byte{0xa5}, hugeFrom))
	locked := block.Bytes()[hugeFrom/2:][:1]
	if err := unix.Mlock(locked); err != nil {
		t.Skip(err)
	}
	defer unix.Munlock(locked)
	zeroPages(block.Bytes())
	requireZeros(t, block)
}
