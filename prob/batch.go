package prob

import (
	"unsafe"

	"xtcprob/internal/bloom"
	"xtcprob/internal/errs"
	"xtcprob/internal/hll"
	"xtcprob/internal/keys"
	"xtcprob/internal/mem"
)

// A Batch passes many keys to one call, which gives the results of single calls in less time. It
// refers to the caller's slice, and no filter or sketch keeps it.
type Batch struct {
	strings []string
	bytes   [][]byte
	ids     []uint64
}

// Strings returns the batch of those keys.
func Strings(keys []string) Batch { return Batch{strings: keys} }

// Bytes returns the batch of those keys.
func Bytes(keys [][]byte) Batch { return Batch{bytes: keys} }

// Uint64s returns the batch of those integers.
func Uint64s(ids []uint64) Batch { return Batch{ids: ids} }

func (b *Batch) size() int { return len(b.strings) + len(b.bytes) + len(b.ids) }

// answersIn returns the part of found that the batch will fill.
func (b *Batch) answersIn(found []bool) []byte {
	if found == nil {
		return nil
	}
	if len(found) < b.size() {
		panic("prob: the slice for the answers is shorter than the batch")
	}
	return mem.View[byte](found[:b.size()])
}

// asString must not outlive the call that was given the key.
func asString(key []byte) string { return *(*string)(unsafe.Pointer(&key)) }

// column describes the batch to the cores, for as long as scratch lasts.
func (b *Batch) column(scratch *keys.Scratch) keys.Column {
	switch {
	case b.bytes != nil:
		return keys.Column{Shape: keys.Slices, N: len(b.bytes), Data: hide(unsafe.SliceData(b.bytes)), Offsets: hide(scratch)}
	case b.ids != nil:
		return keys.Column{Shape: keys.IDs, N: len(b.ids), Data: hide(unsafe.SliceData(b.ids))}
	}
	return keys.Column{Shape: keys.Spans, N: len(b.strings), Data: hide(unsafe.SliceData(b.strings))}
}

// hide keeps a pointer from escape analysis, which cannot see that only a cursor on the stack holds it.
// A check of the conversion would be a call, in which the stack could move away from the address.
//
//go:nocheckptr
func hide[T any](pointer *T) unsafe.Pointer {
	address := uintptr(unsafe.Pointer(pointer))
	return *(*unsafe.Pointer)(unsafe.Pointer(&address))
}

func (b *Batch) runOn(core *bloom.Filter, action bloom.Action, answers []byte) (hits int, code errs.Code) {
	var scratch keys.Scratch
	column := b.column(&scratch)
	return core.Batch(action, &column, answers)
}

func (b *Batch) addTo(core *hll.Sketch) errs.Code {
	var scratch keys.Scratch
	column := b.column(&scratch)
	return core.AddBatch(&column)
}
