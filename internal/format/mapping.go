package format

import (
	"golang.org/x/sys/unix"

	"xtcprob/internal/errs"
	"xtcprob/internal/file"
	"xtcprob/internal/mem"
)

// Map maps the file at path privately. The errno is that of an errs.IO or errs.NotFound.
func Map(path file.Path) (file.Mapping, errs.Code, unix.Errno) { return mapped(file.Map(path)) }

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

func mapped(mapping file.Mapping, errno unix.Errno) (file.Mapping, errs.Code, unix.Errno) {
	if errno == unix.ENOMEM {
		return nil, errs.NoMemory, 0
	}
	var result outcome
	result.record(errno)
	return mapping, result.code, result.Errno
}
