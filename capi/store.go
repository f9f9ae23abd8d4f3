package main

// #include "capi.h"
import "C"

import (
	"golang.org/x/sys/unix"

	"xtcprob/internal/bloom"
	"xtcprob/internal/errs"
	"xtcprob/internal/format"
	"xtcprob/internal/hll"
	"xtcprob/internal/libc"
)

// withErrno comes last in a call, because releasing memory may change errno.
func withErrno(code errs.Code, errno unix.Errno) errs.Code {
	if errno != 0 {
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

func restoreFilter(r format.Reader, out **C.xtc_bloom_t) C.int {
	f, code := bloom.Restore(&r)
	r.Close()
	return deliverFilter(out, f, withErrno(code, r.Errno))
}

func restoreSketch(r format.Reader, out **C.xtc_hll_t) C.int {
	s, code := hll.Restore(&r)
	r.Close()
	return deliverSketch(out, s, withErrno(code, r.Errno))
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
	return restoreFilter(format.FromBuffer(data), out)
}

//export xtc_hll_import
func xtc_hll_import(buf *C.const_void, length C.size_t, out **C.xtc_hll_t) C.int {
	data, ok := asBytes(buf, length)
	if !ok || out == nil {
		return C.XTC_E_INVAL
	}
	return restoreSketch(format.FromBuffer(data), out)
}

//export xtc_bloom_save
func xtc_bloom_save(b *C.const_bloom, path *C.const_char) C.int {
	if b == nil || path == nil {
		return C.XTC_E_INVAL
	}
	w := format.ToFile(asPath(path), asFilter(b).Allocator())
	code := asFilter(b).Store(&w)
	return C.int(withErrno(code, w.Errno))
}

//export xtc_hll_save
func xtc_hll_save(h *C.const_hll, path *C.const_char) C.int {
	if h == nil || path == nil {
		return C.XTC_E_INVAL
	}
	w := format.ToFile(asPath(path), asSketch(h).Allocator())
	code := asSketch(h).Store(&w)
	return C.int(withErrno(code, w.Errno))
}

//export xtc_bloom_load
func xtc_bloom_load(path *C.const_char, out **C.xtc_bloom_t) C.int {
	if path == nil || out == nil {
		return C.XTC_E_INVAL
	}
	return restoreFilter(format.FromFile(asPath(path)), out)
}

//export xtc_hll_load
func xtc_hll_load(path *C.const_char, out **C.xtc_hll_t) C.int {
	if path == nil || out == nil {
		return C.XTC_E_INVAL
	}
	return restoreSketch(format.FromFile(asPath(path)), out)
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
