//go:build libc

package main

// #include "capi.h"
import "C"

import (
	"golang.org/x/sys/unix"

	"xtcprob/internal/bloom"
	"xtcprob/internal/errs"
	"xtcprob/internal/file"
	"xtcprob/internal/format"
	"xtcprob/internal/hll"
	"xtcprob/internal/libc"
	"xtcprob/internal/mem"
)

// withErrno comes last in a call, because releasing memory may change errno.
func withErrno(code errs.Code, errno unix.Errno) errs.Code {
	if code == errs.IO || code == errs.NotFound {
		libc.SetErrno(uintptr(errno))
	}
	return code
}

func exported(w *format.Writer, code errs.Code, written *C.size_t) C.int {
	if code == errs.OK {
		*written = C.size_t(w.Size)
	}
	return C.int(code)
}

// closeFile ends the reading of a file, and returns the code that the reading gave.
func closeFile(r *format.Reader, code errs.Code) errs.Code {
	r.Close()
	file.Close(r.Source)
	return withErrno(code, r.Source.Errno)
}

// save stores the filter or, if that is nil, the sketch.
func save(f *bloom.Filter, s *hll.Sketch, path file.Path, allocator mem.Allocator) errs.Code {
	draft, _, block := mem.New[file.Draft](allocator, 0)
	if draft == nil {
		return errs.NoMemory
	}
	errno := draft.Create(path)
	code := file.Code(errno)
	if errno == 0 {
		w := format.ToStream(draft.Stream(), allocator)
		if f != nil {
			code = f.Store(&w)
		} else {
			code = s.Store(&w)
		}
		if code == errs.OK {
			errno = draft.Commit()
			code = file.Code(errno)
		} else {
			errno = w.Sink.Errno
			draft.Abandon()
		}
	}
	block.Free()
	return withErrno(code, errno)
}

//export xtc_bloom_export_size
func xtc_bloom_export_size(b *C.const_bloom) C.size_t {
	if b == nil {
		return 0
	}
	return C.size_t(asFilter(b).StoredSize())
}

//export xtc_hll_export_size
func xtc_hll_export_size(h *C.const_hll) C.size_t {
	if h == nil {
		return 0
	}
	return C.size_t(asSketch(h).StoredSize())
}

//export xtc_bloom_export
func xtc_bloom_export(b *C.const_bloom, buf *C.void, capacity C.size_t, written *C.size_t) C.int {
	space, ok := asSpace(buf, capacity)
	if b == nil || !ok || written == nil {
		return C.XTC_E_INVAL
	}
	w := format.ToBuffer(space)
	return exported(&w, asFilter(b).Store(&w), written)
}

//export xtc_hll_export
func xtc_hll_export(h *C.const_hll, buf *C.void, capacity C.size_t, written *C.size_t) C.int {
	space, ok := asSpace(buf, capacity)
	if h == nil || !ok || written == nil {
		return C.XTC_E_INVAL
	}
	w := format.ToBuffer(space)
	return exported(&w, asSketch(h).Store(&w), written)
}

//export xtc_hll_pack_size
func xtc_hll_pack_size(h *C.const_hll) C.size_t {
	if h == nil {
		return 0
	}
	return C.size_t(asSketch(h).PackSize())
}

//export xtc_hll_pack
func xtc_hll_pack(h *C.const_hll, buf *C.void, capacity C.size_t, written *C.size_t) C.int {
	space, ok := asSpace(buf, capacity)
	if h == nil || !ok || written == nil {
		return C.XTC_E_INVAL
	}
	size, code := asSketch(h).Pack(space)
	if code == errs.OK {
		*written = C.size_t(size)
	}
	return C.int(code)
}

//export xtc_hll_merge_bytes
func xtc_hll_merge_bytes(dst *C.xtc_hll_t, buf *C.const_void, length C.size_t) C.int {
	data, ok := asBytes(buf, length)
	if dst == nil || !ok {
		return C.XTC_E_INVAL
	}
	return C.int(asSketch(dst).MergeBytes(data))
}

//export xtc_bloom_import
func xtc_bloom_import(buf *C.const_void, length C.size_t, out **C.xtc_bloom_t) C.int {
	data, ok := asBytes(buf, length)
	if !ok || out == nil {
		return C.XTC_E_INVAL
	}
	r := format.FromBuffer(data)
	f, code := bloom.Restore(&r)
	return deliverFilter(out, f, code)
}

//export xtc_hll_import
func xtc_hll_import(buf *C.const_void, length C.size_t, out **C.xtc_hll_t) C.int {
	data, ok := asBytes(buf, length)
	if !ok || out == nil {
		return C.XTC_E_INVAL
	}
	r := format.FromBuffer(data)
	s, code := hll.Restore(&r)
	return deliverSketch(out, s, code)
}

//export xtc_bloom_save
func xtc_bloom_save(b *C.const_bloom, path *C.const_char) C.int {
	if b == nil || path == nil {
		return C.XTC_E_INVAL
	}
	return C.int(save(asFilter(b), nil, asPath(path), asFilter(b).Allocator()))
}

//export xtc_hll_save
func xtc_hll_save(h *C.const_hll, path *C.const_char) C.int {
	if h == nil || path == nil {
		return C.XTC_E_INVAL
	}
	return C.int(save(nil, asSketch(h), asPath(path), asSketch(h).Allocator()))
}

//export xtc_bloom_load
func xtc_bloom_load(path *C.const_char, out **C.xtc_bloom_t) C.int {
	if path == nil || out == nil {
		return C.XTC_E_INVAL
	}
	source, size, errno := file.Open(asPath(path))
	if errno != 0 {
		return C.int(withErrno(file.Code(errno), errno))
	}
	r := format.FromStream(source, size)
	f, code := bloom.Restore(&r)
	return deliverFilter(out, f, closeFile(&r, code))
}

//export xtc_hll_load
func xtc_hll_load(path *C.const_char, out **C.xtc_hll_t) C.int {
	if path == nil || out == nil {
		return C.XTC_E_INVAL
	}
	source, size, errno := file.Open(asPath(path))
	if errno != 0 {
		return C.int(withErrno(file.Code(errno), errno))
	}
	r := format.FromStream(source, size)
	s, code := hll.Restore(&r)
	return deliverSketch(out, s, closeFile(&r, code))
}

//export xtc_bloom_peek
func xtc_bloom_peek(buf *C.const_void, length C.size_t, opts *C.xtc_bloom_opts_t) C.int {
	data, ok := asBytes(buf, length)
	if _, usable := knownSize(opts, firstBloomOptsSize); !ok || !usable {
		return C.XTC_E_INVAL
	}
	o, code := bloom.Peek(data)
	if code == errs.OK {
		opts.n_expected, opts.fp_rate = C.size_t(o.Capacity), C.double(o.Rate)
		opts.seed, opts.hash, opts.flags = C.uint64_t(o.Seed), C.uint32_t(o.Hash), C.uint32_t(o.Flags)
	}
	return C.int(code)
}

//export xtc_hll_peek
func xtc_hll_peek(buf *C.const_void, length C.size_t, opts *C.xtc_hll_opts_t) C.int {
	data, ok := asBytes(buf, length)
	if _, usable := knownSize(opts, firstHLLOptsSize); !ok || !usable {
		return C.XTC_E_INVAL
	}
	o, code := hll.Peek(data)
	if code == errs.OK {
		opts.precision, opts.reserved = C.int(o.Precision), 0
		opts.seed, opts.hash, opts.flags = C.uint64_t(o.Seed), C.uint32_t(o.Hash), C.uint32_t(o.Flags)
	}
	return C.int(code)
}

// xtc_prob_diagnose is the part of xtc_prob_explain that returns no pointer. exports.map hides it.
//
//export xtc_prob_diagnose
func xtc_prob_diagnose(buf *C.const_void, length C.size_t) C.int {
	data, ok := asBytes(buf, length)
	if !ok {
		return C.XTC_FAULT_FOREIGN
	}
	fault := bloom.Check(data)
	if fault == format.OtherKind {
		fault = hll.Check(data)
	}
	return C.int(fault)
}
