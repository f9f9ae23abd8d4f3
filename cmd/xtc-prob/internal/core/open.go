package core

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"golang.org/x/sys/unix"

	"xtcprob/internal/bloom"
	"xtcprob/internal/errs"
	"xtcprob/internal/file"
	"xtcprob/internal/format"
	"xtcprob/internal/hll"
	"xtcprob/internal/mem"
)

// peek finds the envelope. It gives no fault for a sketch.
func peek(head []byte) (format.Envelope, format.Fault) {
	var header format.Header
	fault := format.Peek(head, format.Bloom, &header)
	if fault == format.OtherKind {
		fault = format.NoFault
	}
	return header.Envelope, fault
}

// IsStored reports whether a file that starts with these bytes is a filter or sketch, and not text.
// Text can start as a packed sketch does, so a control byte or the checksum must confirm one. For
// that, give it all the bytes at hand.
func IsStored(start []byte) bool {
	_, fault := peek(start)
	return format.HasLongMagic(start) ||
		fault == format.NoFault && (slices.ContainsFunc(start, isControl) || hll.Check(start) == format.NoFault)
}

func isControl(b byte) bool { return b < ' ' && b != '\t' && b != '\n' && b != '\r' }

// A Header is what the first bytes of a filter or sketch say.
type Header struct {
	IsFilter, Live, Packed bool
	Precision              int // of a sketch
}

// Inspect fails unless the bytes start a filter or sketch that this release reads.
func Inspect(start []byte) (Header, error) {
	var header format.Header
	fault := format.Peek(start, format.Bloom, &header)
	found := Header{IsFilter: fault == format.NoFault, Live: header.Envelope == format.Placed, Packed: header.Envelope == format.Packed}
	options, code := hll.Peek(start)
	if !IsStored(start) || !found.IsFilter && code != errs.OK {
		return Header{}, faults[format.Foreign]
	}
	if !found.IsFilter {
		found.Precision = options.Precision
	}
	return found, nil
}

// Stored is a filter or a sketch. The other is nil.
type Stored struct {
	Filter *Filter
	Sketch *Sketch
}

// Free releases the filter or the sketch.
func (s Stored) Free() {
	if s.Filter != nil {
		s.Filter.Free()
	} else if s.Sketch != nil {
		s.Sketch.Free()
	}
}

func restore[T any](r format.Reader, decode func(*format.Reader) (*T, errs.Code)) (*T, error) {
	defer r.Close()
	core, code := decode(&r)
	if code != errs.OK && r.Fault != format.NoFault {
		return nil, faults[r.Fault]
	}
	return core, errorOf(code)
}

func storedFilter(core *bloom.Filter) (Stored, error) {
	filter, err := filterOf(core, errs.OK)
	return Stored{Filter: filter}, err
}

func restoreEither(open func() format.Reader) (Stored, error) {
	filter, err := restore(open(), bloom.Restore)
	if err == nil {
		return storedFilter(filter)
	} else if err != errOtherKind {
		return Stored{}, err
	}
	sketch, err := restore(open(), hll.Restore)
	if err != nil {
		return Stored{}, err
	}
	return Stored{Sketch: &Sketch{sketch}}, nil
}

// Import copies the filter or sketch that data holds.
func Import(data []byte) (Stored, error) {
	return restoreEither(func() format.Reader { return format.FromBuffer(data) })
}

// Load copies the filter or sketch that a regular file holds.
func Load(path string) (Stored, error) {
	source, size, errno := file.Open(pathOf(path))
	if errno != 0 {
		return Stored{}, errno
	}
	defer file.Close(source)
	stored, err := restoreEither(func() format.Reader {
		unix.Seek(int(source.FD), 0, io.SeekStart)
		return format.FromStream(&source, size)
	})
	return stored, cmp.Or(errorOrNil(source.Errno), err)
}

// Map is Load, but it maps a filter. If that is trusted, it skips the checksum.
func Map(path string, trusted bool) (Stored, error) {
	if mapping, errno := file.Map(pathOf(path)); errno == 0 {
		if filter, code := bloom.FromMapping(mapping, trusted); code == errs.OK {
			return storedFilter(filter)
		}
		mapping.Unmap()
	}
	return Load(path) // which also finds the reason for a failure
}

// Share opens a live file so that adds reach it, and every program that has it open.
func Share(path string) (Stored, error) {
	filter, asFilter, errno := file.OpenFilter(pathOf(path), nil)
	if asFilter == errs.OK {
		return storedFilter(filter)
	} else if errno != 0 {
		return Stored{}, errno
	}
	sketch, asSketch, errno := file.OpenSketch(pathOf(path), nil)
	if asSketch == errs.OK {
		return Stored{Sketch: &Sketch{sketch}}, nil
	} else if errno != 0 {
		return Stored{}, errno
	}
	private, err := Load(path) // which finds the reason, if the file is at fault
	if private.Free(); err == nil && asFilter != errs.NoMemory && asSketch != errs.NoMemory {
		err = errors.New("its program made it without XTC_PROB_CONCURRENT, so no other may add to it")
	}
	return Stored{}, cmp.Or(err, ErrNoMemory)
}

// Read is Import for a stream. It looks at the first bytes before it goes on, so that text is never
// read whole.
func Read(r io.Reader) (Stored, error) {
	var block mem.Block // outside the Go heap, since the runtime cannot survive a failure to allocate
	defer func() { block.Free() }()
	for size := 0; ; {
		larger, ok := mem.Allocator{}.Alloc(max(2*block.Size(), format.HeaderSize))
		if !ok || leavingHeadroom(errs.OK) != errs.OK {
			larger.Free()
			return Stored{}, ErrNoMemory
		}
		copy(larger.Bytes(), block.Bytes())
		block.Free()
		block = larger
		n, err := fill(r, block.Bytes()[size:])
		size += n
		data := block.Bytes()[:size]
		if err == io.EOF && size == 0 {
			return Stored{}, errors.New("it is empty, so it holds no filter or sketch")
		} else if err == io.EOF {
			return Import(data)
		} else if err != nil {
			return Stored{}, err
		} else if _, fault := peek(data); fault == format.Foreign {
			return Stored{}, faults[fault]
		}
	}
}

// fill differs from io.ReadFull in that it tells the end from a reader's own io.ErrUnexpectedEOF.
func fill(r io.Reader, space []byte) (size int, err error) {
	for n := 0; size < len(space) && err == nil; size += n {
		n, err = r.Read(space[size:])
	}
	return size, err
}
