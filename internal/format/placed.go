package format

import (
	"encoding/binary"
	"sync/atomic"

	"github.com/zeebo/xxh3"
	"golang.org/x/sys/unix"

	"xtcprob/internal/errs"
	"xtcprob/internal/file"
	"xtcprob/internal/mem"
)

// Placed memory is a header that never changes, and then a state that holds no pointer and is empty
// when it is all zeros. docs/format-placed.md describes both.

const (
	placedMagic   = "\x89XTCMEM\n"
	placedVersion = 1

	placedParametersAt = 24
	placedChecksumAt   = HeaderSize - checksumSize
)

// CheckPlacement says whether Place could use memory for a state of the given size.
func CheckPlacement(memory []byte, stateSize uint64) errs.Code {
	switch {
	case !mem.LittleEndian():
		return errs.Unsupported
	case !mem.Aligned(memory, mem.CacheLine):
		return errs.Invalid
	case uint64(len(memory)) < HeaderSize+stateSize:
		return errs.Range
	}
	return errs.OK
}

// Place writes the header and an empty state of its PayloadSize into memory that passed
// CheckPlacement. The magic number comes last, so that nobody can attach to what is half built.
func Place(memory []byte, header *Header) {
	var words [HeaderSize / 8]uint64
	header.encodePlaced(mem.View[byte](words[:]))
	published := mem.View[uint64](memory[:HeaderSize])
	atomic.StoreUint64(&published[0], 0)
	clear(memory[HeaderSize:][:header.PayloadSize])
	for i := len(words) - 1; i >= 0; i-- {
		atomic.StoreUint64(&published[i], words[i])
	}
}

// FromPlaced reads memory that a handle will share, and so takes only what Place has finished.
func FromPlaced(memory []byte) Reader {
	r := FromBuffer(memory)
	if r.code = CheckPlacement(memory, 0); r.code == errs.Range || r.code == errs.OK && !published(memory) {
		r.code = errs.Invalid
	}
	return r
}

func published(memory []byte) bool {
	return atomic.LoadUint64(&mem.View[uint64](memory)[0]) == binary.LittleEndian.Uint64([]byte(placedMagic))
}

func (h *Header) encodePlaced(out []byte) {
	h.encodeFields(out, placedMagic, placedParametersAt)
	binary.LittleEndian.PutUint64(out[placedChecksumAt:], xxh3.Hash(out[:placedChecksumAt]))
}

func (h *Header) decodePlaced(in []byte, size uint64) Fault {
	if len(in) < HeaderSize {
		return CutShort
	}
	raw := RawHeader(in) // a copy, so that the checksum covers what is decoded
	h.decodeFields(&raw, placedParametersAt)
	h.Envelope, h.PayloadSize, h.storedSize = Placed, size-HeaderSize, size
	switch {
	case h.storedVersion > placedVersion:
		return Newer
	case !checksum(xxh3.Hash(raw[:placedChecksumAt])).matches(raw[placedChecksumAt:]) || h.Kind > HLL:
		return Damaged
	}
	return NoFault
}

// MapShared is Map for a file of placed memory, which writes will reach. If there is none and header
// is not nil, it makes one with an empty state. The file may always turn out to hold something else.
func MapShared(path file.Path, header *Header, allocator mem.Allocator) (file.Mapping, errs.Code, unix.Errno) {
	if !mem.LittleEndian() {
		return nil, errs.Unsupported, 0
	}
	mapping, errno := file.MapShared(path)
	if errno == unix.ENOENT && header != nil {
		if errno = createPlaced(path, header, allocator); errno == 0 {
			mapping, errno = file.MapShared(path)
		}
	}
	return mapped(mapping, errno)
}

func createPlaced(path file.Path, header *Header, allocator mem.Allocator) unix.Errno {
	draft, start, block := mem.New[file.Draft](allocator, HeaderSize)
	if draft == nil {
		return unix.ENOMEM
	}
	header.encodePlaced(start)
	errno := draft.CreateIfMissing(path, start, HeaderSize+header.PayloadSize)
	block.Free()
	return errno
}

// holdsPlaced reports whether path is a readable file of placed memory.
func holdsPlaced(path file.Path) bool {
	var start [len(placedMagic)]byte
	source, _, errno := file.Open(path)
	if errno == 0 {
		errno = source.Read(start[:])
		source.Close()
	}
	return errno == 0 && string(start[:]) == placedMagic
}
