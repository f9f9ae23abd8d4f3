package bloom

import (
	"xtcprob/internal/errs"
	"xtcprob/internal/file"
	"xtcprob/internal/format"
	"xtcprob/internal/mem"
)

// FromMapping makes a filter that owns the mapping of a saved file, unless it fails. If the file
// is trusted, it reads none of the words.
func FromMapping(mapping file.Mapping, trusted bool) (*Filter, errs.Code) {
	var p plan
	words, fault := p.open(mapping, trusted)
	if fault != format.Sound {
		return nil, fault.Code()
	}
	if !mem.ReadableAsWords(words) {
		return nil, errs.Unsupported
	}
	f, code := build(&p, words)
	if code == errs.OK {
		f.mapping = mapping
	}
	return f, code
}
