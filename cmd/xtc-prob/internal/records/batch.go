package records

import (
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// padding bytes can be read from the start of any record, however short it is.
const padding = 64

// A Batch is the records that arrived together, which may be none. The zero value is ready for use.
// Its strings are views of its buffers, and last only until it is filled again.
type Batch struct {
	Keys    []string
	Records []string // for each key, the whole record without its ending
	Groups  []string // for each key, the fields of Options.By joined by NUL
	Keyless []Keyless
	Header  string // the header row, in the batch that has a file's first records or in one before it
	Bytes   int    // of text that was read for this batch

	text   []byte // ordinary, or else a mapping
	mapped bool
	joined []byte
	lines  []string
	keys   []string
}

// A Keyless record lacks a field, has an empty key, or does not fit its format.
type Keyless struct {
	At          int // how many of the batch's Records come before it
	Record      string
	IsDirective bool // it is no record, but names the fields of those after it
}

func (b *Batch) reset() {
	if b.mapped {
		_ = unix.Munmap(b.text) // fails only for a bad argument
		b.text = nil
	}
	*b = Batch{Groups: b.Groups[:0], Keyless: b.Keyless[:0], text: b.text, joined: b.joined[:0], lines: b.lines[:0], keys: b.keys[:0]}
}

// reserve makes the text that long at least, and keeps its bytes. A long line gets a mapping, which
// grows without a copy, and fails with an error where Go's heap would end the program.
func (b *Batch) reserve(size int) error {
	if b.text == nil {
		b.text = make([]byte, 2*readSize+padding)
	}
	if size <= len(b.text) {
		return nil
	}
	var larger []byte
	var err error
	if size += size / 8; b.mapped {
		larger, err = unix.Mremap(b.text, size, unix.MREMAP_MAYMOVE)
	} else {
		larger, err = unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
		copy(larger, b.text)
	}
	if err == nil {
		b.text, b.mapped = larger, true
	}
	return err
}

// join joins those fields by NUL, with times turned into their periods.
func (b *Batch) join(fields []string, columns []column) (_ string, err error) {
	joined, start := b.joined, len(b.joined)
	for _, c := range columns {
		field := fields[c.index]
		if c.calendar != nil {
			if field, err = c.calendar.Of(field); err != nil {
				return "", err
			}
		}
		joined = append(append(joined, field...), 0)
	}
	b.joined = joined
	return view(joined[start : len(joined)-1]), nil
}

// keep copies texts into the batch, as one.
func (b *Batch) keep(texts ...string) string {
	start := len(b.joined)
	for _, text := range texts {
		b.joined = append(slices.Grow(b.joined, len(text)+padding), text...)
	}
	return view(b.joined[start:])
}

func view(bytes []byte) string { return unsafe.String(unsafe.SliceData(bytes), len(bytes)) }
