package bloom

import (
	"xtcprob/internal/errs"
	"xtcprob/internal/file"
	"xtcprob/internal/format"
	"xtcprob/internal/mem"
)

// These handles probe an export where it lies. If it is trusted, they read none of its words first.

func openExport(data []byte, trusted bool, header *format.Header) ([]byte, format.Fault) {
	if trusted {
		return format.OpenTrusted(data, format.Bloom, header)
	}
	payload, fault := format.Open(data, format.Bloom, header)
	if fault == format.Sound {
		fault = Check(header, payload)
	}
	return payload, fault
}

// A ViewStorage is xtc_bloom_view_t.
type ViewStorage [32]uint64

// View makes a read-only filter in storage, which needs no Free. It leaves storage alone if it fails.
func View(data []byte, trusted bool, storage *ViewStorage) (*Filter, errs.Code) {
	var header format.Header
	payload, fault := openExport(data, trusted, &header)
	if fault != format.Sound {
		return nil, fault.Code()
	}
	var o Options
	g, ok := o.decodeFixed(header.Hasher, header.Flags, &header.Parameters)
	if !ok || header.Kind != format.Bloom || g.bytes() != header.PayloadSize {
		return nil, errs.Invalid
	}
	if !mem.ReadableAsWords(payload) {
		return nil, errs.Unsupported
	}
	o.Flags &^= Concurrent // Atomic loads would need alignment.
	f := mem.Place[Filter](storage[:])
	f.start(&o, g, payload)
	return f, errs.OK
}

// FromMapping makes a filter that owns the mapping of a saved file, unless it fails.
func FromMapping(mapping file.Mapping, trusted bool) (*Filter, errs.Code) {
	var header format.Header
	payload, fault := openExport(mapping, trusted, &header)
	if fault != format.Sound {
		return nil, fault.Code()
	}
	var p plan
	if !p.decodeHeader(&header) || !p.decodeDirectory(payload, header.PayloadSize) {
		return nil, errs.Invalid
	}
	if !mem.ReadableAsWords(payload) {
		return nil, errs.Unsupported
	}
	f, code := build(&p, payload[p.directorySize():])
	if code == errs.OK {
		f.mapping = mapping
	}
	return f, code
}
