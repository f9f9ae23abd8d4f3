package records

import (
	"bytes"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/cpu"
)

const (
	scanSize  = 16 << 10 // the most text for findAll, so that it stays in the first-level cache
	scanSlack = 4        // the kernel may store this many offsets too many
	blockSize = 64
)

// hasKernels is false on any CPU but amd64. Tests clear it to run the portable code.
var hasKernels = runtime.GOARCH == "amd64" && cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasPOPCNT

// findAll stores the offset of each occurrence of a byte, and returns their number.
func findAll(text []byte, wanted byte, offsets *[scanSize + scanSlack]uint32) int {
	n, done := 0, 0
	if blocks := len(text) / blockSize; hasKernels && blocks > 0 {
		n, done = findInBlocks(&text[0], blocks, wanted, &offsets[0]), blocks*blockSize
	}
	for {
		at := bytes.IndexByte(text[done:], wanted)
		if at < 0 {
			return n
		}
		offsets[n] = uint32(done + at)
		n, done = n+1, done+at+1
	}
}

// appendOffsets is findAll for a record, which has padding bytes after it.
func appendOffsets(offsets []uint32, record string, wanted byte) []uint32 {
	if hasKernels && record != "" && len(record) <= scanSize {
		had := len(offsets)
		offsets = slices.Grow(offsets, len(record)+blockSize+scanSlack)[:had+1]
		offsets = offsets[:had+findInBlocks(unsafe.StringData(record), (len(record)+blockSize-1)/blockSize, wanted, &offsets[had])]
		for len(offsets) > had && int(offsets[len(offsets)-1]) >= len(record) {
			offsets = offsets[:len(offsets)-1]
		}
		return offsets
	}
	for at := 0; ; at++ {
		next := strings.IndexByte(record[at:], wanted)
		if next < 0 {
			return offsets
		}
		at += next
		offsets = append(offsets, uint32(at))
	}
}

// blanksOf has a bit for each of 64 bytes that is a space, tab or LF, or is past the end of the
// text. The text must be the rest of a record, which has padding bytes after it.
func blanksOf(text string) uint64 {
	blanks := ^uint64(0) << len(text)
	if hasKernels {
		return blanks | blanksInBlock(unsafe.StringData(text))
	}
	for i := range min(len(text), blockSize) {
		if b := text[i]; b == ' ' || b == '\t' || b == '\n' {
			blanks |= 1 << i
		}
	}
	return blanks
}
