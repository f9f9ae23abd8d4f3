package bloom

import "xtcprob/internal/format"

// Options are those that the filter was made with, and the defaults that it took.
func (f *Filter) Options() Options { return f.options() }

// StatedSize is how many bytes of a stream Restore will need, if the header at its start is true.
func StatedSize(start []byte) uint64 {
	var header format.Header
	format.Peek(start, format.Bloom, &header)
	if header.Envelope != format.Placed {
		return header.PayloadSize + format.Overhead
	}
	var s stored
	s.decodeHeader(&header)
	return format.HeaderSize + s.stages[0].bytes()
}
