package hashing

import (
	"encoding/binary"
	"unsafe"
)

// These read little-endian words with no bounds check: every caller has tested the length.

func load32(key string, at int) uint64 {
	return uint64(binary.LittleEndian.Uint32((*[4]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(key)), at))[:]))
}

func load64(key string, at int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(key)), at))[:])
}
