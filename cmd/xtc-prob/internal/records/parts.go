package records

import (
	"bytes"
	"io"
	"os"
)

// smallestPart takes about a millisecond to read, which pays for waking a thread.
const smallestPart = 2 << 20

// A part is a run of whole lines in a regular file.
type part struct {
	file          *os.File
	origin        int64 // where the input's first line starts
	start, at, to int64
}

// Split is Reader, but divides a large plain file among up to `most` readers.
func (p *Parser) Split(in *Input, most int) []*Reader {
	s := &in.source
	most = int(min(int64(most), (s.size-s.start)/smallestPart))
	if most < 2 || !p.canSplit(in) {
		return []*Reader{p.Reader(in)}
	}
	var readers []*Reader
	var before *tally
	for at := s.start; at < s.size; {
		to := nextLineStart(s.file, at+(s.size-at)/int64(most-len(readers)), s.size, p.ending())
		part := &part{s.file, s.start, at, at, to}
		r := p.newReader(in.Name, p.withoutHoles(part, false))
		r.part, r.picker.tally.isPart, r.picker.tally.before = part, true, before
		before = r.picker.tally
		readers, at = append(readers, r), to
	}
	// This is where plain reads would leave a shared standard input.
	_, _ = s.file.Seek(s.size, io.SeekStart)
	return readers
}

// canSplit reports whether every ending in the file's own bytes ends a record.
func (p *Parser) canSplit(in *Input) bool {
	if in.decompressor != nil || p.isTable() {
		return false
	}
	at := firstEnding(in.head)
	if p.options.Log && !startsWithLogEntry(in.head) { // A W3C log's lines depend on its directives.
		return false
	}
	return p.options.ZeroTerminated || !isUTF16(in.head) && at >= 0 && isLFEnding(in.head[at:])
}

// nextLineStart is the offset after the first ending from `at` on, or else size. An error is left
// for the part's reader to meet.
func nextLineStart(file *os.File, at, size int64, ending byte) int64 {
	for buffer := make([]byte, 16<<10); at < size; {
		n, err := file.ReadAt(buffer, at)
		if i := bytes.IndexByte(buffer[:n], ending); i >= 0 {
			return min(at+int64(i)+1, size)
		} else if err != nil {
			break
		}
		at += int64(n)
	}
	return size
}

func (p *part) Read(buffer []byte) (int, error) {
	if p.at == p.to {
		return 0, io.EOF
	}
	n, err := p.file.ReadAt(buffer[:min(int64(len(buffer)), p.to-p.at)], p.at)
	p.at += int64(n)
	if err == io.EOF {
		err = errShrank
	}
	return n, withoutPath(err)
}

// linesBefore reads the earlier parts again, which only a message needs.
func (p *part) linesBefore(ending byte) (lines int64) {
	before := io.NewSectionReader(p.file, p.origin, p.start-p.origin)
	for buffer := make([]byte, readSize); ; {
		n, err := before.Read(buffer)
		lines += int64(bytes.Count(buffer[:n], []byte{ending}))
		if err != nil {
			return lines
		}
	}
}
