package prob

import (
	"cmp"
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

// A job takes a batch to a sketch or, if that is nil, to a filter. It is no closure, through which the
// keys would escape to the heap.
type job struct {
	sketch *hll.Sketch
	filter *bloom.Filter
	action bloom.Action

	hits int
	code errs.Code
}

func (j *job) run(b *Batch, answers []byte) {
	switch {
	case b.bytes != nil:
		j.runBytes(b.bytes, answers)
	case b.ids != nil:
		j.take(columnOf(keys.IDs, b.ids), answers)
	default:
		j.take(columnOf(keys.Spans, b.strings), answers)
	}
}

// runBytes drops the slices' capacities, since the cores read keys that are laid out as strings.
//
//go:noinline // so that other batches need not clear the buffer
func (j *job) runBytes(all [][]byte, answers []byte) {
	var buffer [512]string
	for len(all) > 0 {
		n := min(len(all), len(buffer))
		for i, key := range all[:n] {
			buffer[i] = asString(key)
		}
		answered := min(n, len(answers))
		j.take(columnOf(keys.Spans, buffer[:n]), answers[:answered])
		all, answers = all[n:], answers[answered:]
	}
}

func (j *job) take(column keys.Column, answers []byte) {
	if j.sketch != nil {
		j.code = cmp.Or(j.code, j.sketch.AddBatch(&column))
		return
	}
	hits, code := j.filter.Batch(j.action, &column, answers)
	j.hits, j.code = j.hits+hits, cmp.Or(j.code, code)
}

// columnOf hides the rows from escape analysis, which cannot see that only a cursor on the stack ever
// holds them.
func columnOf[Row string | uint64](shape keys.Shape, rows []Row) keys.Column {
	address := uintptr(unsafe.Pointer(unsafe.SliceData(rows)))
	return keys.Column{Shape: shape, N: len(rows), Data: *(*unsafe.Pointer)(unsafe.Pointer(&address))}
}
