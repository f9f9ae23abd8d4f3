//go:build !libc

// Package guard keeps two things from corrupting a Go program's memory or killing it: calls that race
// with a change to a handle's shape, and a mapped file that is closed or truncated.
package guard

import (
	"encoding/binary"
	"io/fs"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"unsafe"

	"xtcprob/internal/mem"
)

// A Guard stands before every call on one handle. It takes one word, since a program may hold
// millions of sketches.
type Guard struct {
	// file is nil, or the handle's mapped file, or else &reshaping. Its plain loads and stores leave
	// a race visible to the race detector.
	file *mappedFile
}

// reshaping marks a handle whose pointers and sizes may disagree at this moment.
var reshaping mappedFile

const raced = "prob: a filter or sketch was used during another goroutine's change to it"

// Idle reports whether a call that leaves the handle's shape alone may skip Run.
func (g *Guard) Idle() bool { return g.file == nil }

// Run makes the call, unless the handle has lost its file. If the call may move or resize the
// handle's memory, reshapes must be true. Run panics if it meets such a call, as a map does.
func (g *Guard) Run(reshapes bool, call func()) error {
	switch file := g.file; {
	case file == &reshaping:
		panic(raced)
	case file != nil:
		return file.run(func() { file.shape.Run(reshapes, call) })
	case reshapes:
		if !atomic.CompareAndSwapPointer((*unsafe.Pointer)(unsafe.Pointer(&g.file)), nil, unsafe.Pointer(&reshaping)) {
			panic(raced)
		}
		defer func() { g.file = nil }()
	}
	call()
	return nil
}

type mappedFile struct {
	mapping   mem.Mapping
	ending    uint64
	truncated error
	lost      atomic.Pointer[error]
	shape     Guard
}

// Own makes a new guard watch the mapping, and unmap it once the guard is unreachable. Run returns
// truncated after a fault in the mapping, or once its last word is not ending, unless that is 0.
func (g *Guard) Own(mapping mem.Mapping, ending uint64, truncated error) {
	g.file = &mappedFile{mapping: mapping, ending: ending, truncated: truncated}
	runtime.AddCleanup(g.file, mem.Mapping.Unmap, mapping)
}

func (f *mappedFile) run(call func()) error {
	if lost := f.lost.Load(); lost != nil {
		return *lost
	}
	whole := false
	Survive(f.mapping, func() {
		if f.isWhole() {
			call()
			whole = f.isWhole()
		}
	})
	if !whole {
		f.lost.CompareAndSwap(nil, &f.truncated)
		return *f.lost.Load()
	}
	runtime.KeepAlive(f)
	return nil
}

// isWhole faults if the last page is gone. A call cannot tell by itself, since the rest of the page in
// which a file ends reads as zeros.
func (f *mappedFile) isWhole() bool {
	last := binary.LittleEndian.Uint64(f.mapping[len(f.mapping)-8:])
	runtime.KeepAlive(byte(last))
	return f.ending == 0 || last == f.ending
}

// Survive makes the call, and reports false if that ended at a fault in the mapping.
func Survive(mapping mem.Mapping, call func()) (survived bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if survived {
			return
		}
		cause := recover()
		fault, ok := cause.(interface{ Addr() uintptr })
		if cause != nil && (!ok || uint64(fault.Addr())-mem.Address(mapping) >= uint64(len(mapping))) {
			panic(cause)
		}
	}()
	call()
	return true
}

// Err says why the handle has lost its file, if it has, even if no call has yet found that out.
func (g *Guard) Err() error {
	file := g.file
	if file == nil || file == &reshaping {
		return nil
	}
	return file.run(func() {})
}

// Close lets go of the file, if there is one, and returns what Err would have. The addresses stay
// reserved, so that a call that is under way faults, and cannot reach memory that has a new owner.
func (g *Guard) Close() error {
	err := g.Err()
	if file := g.file; file != nil && file != &reshaping {
		file.lost.Store(&fs.ErrClosed)
		file.mapping.Revoke()
		runtime.KeepAlive(file)
	}
	return err
}
