package records

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The readers here turn text as people have it into UTF-8 with LF endings. Ordinary text passes
// through them without a copy.

const (
	// shortestHole is the shortest run of NULs that is skipped. UTF-32 has shorter ones.
	shortestHole = 8
	// mostCRs may stand before the LF of a first line. Each careless conversion of a file adds one.
	mostCRs = 8
)

var errNUL = errors.New("a NUL byte, so this may be UTF-16 without a byte-order mark, UTF-32, " +
	"or an archive such as zip: convert it, or use -z for records that end in NUL, or -a for NUL as data")

var errUTF16 = errors.New("the UTF-16 text is cut short or damaged")

func isUTF16(head []byte) bool {
	return bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff"))
}

// fromUTF16 leaves the byte-order mark in the text, for the lineReader to drop.
func fromUTF16(r io.Reader, head []byte) io.Reader {
	order := unicode.BigEndian
	if head[0] == 0xff {
		order = unicode.LittleEndian
	}
	utf16 := unicode.UTF16(order, unicode.IgnoreBOM)
	return transform.NewReader(r, strictDecoder{utf16.NewDecoder(), utf16.NewEncoder()})
}

// A strictDecoder fails at a character that does not encode back to its input. The library writes U+FFFD
// for whatever is not valid, which would give different lines the same key.
type strictDecoder struct {
	transform.Transformer
	encoder *encoding.Encoder
}

func (d strictDecoder) Transform(out, in []byte, atEOF bool) (written, read int, err error) {
	written, read, err = d.Transformer.Transform(out, in, atEOF)
	if !bytes.Contains(out[:written], []byte("\ufffd")) {
		return written, read, err
	}
	valid := 0
	for _, character := range bytes.Split(out[:written], nil) {
		encoded, _ := d.encoder.Bytes(character)
		if !bytes.HasPrefix(in, encoded) {
			return valid, read, errUTF16
		}
		valid, in = valid+len(character), in[len(encoded):]
	}
	return written, read, err
}

// A holeSkipper drops the runs of NULs that copytruncate or a crash leaves in a log, and ends the line
// that one has cut. It fails at any other NUL, after it has given the bytes before it.
type holeSkipper struct {
	io.Reader
	mayBeEndless bool // as /dev/zero is. A hole in a file is as large as the old log, so it has no limit
	run          int  // the NULs at the end of what was read
	inLine       bool // the last byte given was no line ending
}

func (h *holeSkipper) Read(p []byte) (int, error) {
	room := min(h.run, 1) // for the ending of a line that the run has cut
	n, err := h.Reader.Read(p[room:])
	kept := 0
	for rest := p[room:][:n]; len(rest) > 0; {
		text := trimNULs(rest)
		h.run += len(rest) - len(text)
		if len(text) == 0 {
			break
		}
		cutsLine := h.run > 0 && h.inLine && !isEnding(text[0])
		if !h.endRun() {
			return kept, errNUL
		} else if cutsLine {
			p[kept] = '\n'
			kept++
		}
		lines, _, _ := bytes.Cut(text, []byte{0})
		kept += copy(p[kept:], lines) // costs nothing if they are in place
		rest, h.inLine = text[len(lines):], !isEnding(p[kept-1])
	}
	if h.mayBeEndless && h.run > longestLine {
		return kept, fmt.Errorf("a run of NUL bytes is longer than the limit of %s", sizeName(longestLine))
	}
	if err == io.EOF && !h.endRun() {
		return kept, errNUL
	}
	return kept, err
}

func isEnding(b byte) bool { return b == '\n' || b == '\r' }

// endRun reports whether the run, if there was one, was a hole.
func (h *holeSkipper) endRun() bool {
	run := h.run
	h.run = 0
	return run == 0 || run >= shortestHole
}

func trimNULs(text []byte) []byte {
	var block [256]byte
	for bytes.HasPrefix(text, block[:]) {
		text = text[len(block):]
	}
	return bytes.TrimLeft(text, "\x00")
}

// A crTranslator turns CR and CRLF into LF, but only if the first line ends in CR alone.
type crTranslator struct {
	io.Reader
	decided, translates bool
	afterCR             bool
}

// Read needs room for more than mostCRs+1 bytes.
func (t *crTranslator) Read(p []byte) (n int, err error) {
	if t.decided {
		n, err = t.Reader.Read(p)
	} else {
		n, err = t.readFirstLine(p)
	}
	if !t.translates {
		return n, err
	}
	kept := 0
	for _, b := range p[:n] {
		endsCRLF := b == '\n' && t.afterCR
		if t.afterCR = b == '\r'; t.afterCR {
			b = '\n'
		}
		if !endsCRLF {
			p[kept] = b
			kept++
		}
	}
	return kept, err
}

// readFirstLine decides if it comes to the line's ending, and then reads on to the end of that.
func (t *crTranslator) readFirstLine(p []byte) (int, error) {
	n, err := t.Reader.Read(p[:len(p)-mostCRs-1])
	at := firstEnding(p[:n])
	if at < 0 {
		return n, err
	}
	for err == nil && n-at <= mostCRs && len(bytes.TrimLeft(p[at:n], "\r")) == 0 {
		var more int
		more, err = t.Reader.Read(p[n:])
		n += more
	}
	t.decided, t.translates = true, !isLFEnding(p[at:n])
	return n, err
}

// firstEnding is the index of the first CR or LF, or -1.
func firstEnding(text []byte) int {
	line, _, hasLF := bytes.Cut(text, []byte{'\n'})
	if cr := bytes.IndexByte(line, '\r'); cr >= 0 || !hasLF {
		return cr
	}
	return len(line)
}

func isLFEnding(ending []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(ending[:min(len(ending), mostCRs+1)], "\r"), []byte{'\n'})
}
