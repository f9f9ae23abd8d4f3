package table

import (
	"bytes"
	"errors"
	"io"

	"xtcprob/prob"
)

// A table is known by a field that holds a sketch. That is wider than what Read accepts, so that a
// table in another shape is refused, and not counted as text.

const (
	// The first sketch is looked for in startSize bytes, or in longStartSize if no row that ends
	// within those could hold one.
	startSize, longStartSize = 64 << 10, 4 << 20

	// sketchColumn is the name that WriteTo gives the last column.
	sketchColumn  = "xtc_hll"
	byteOrderMark = "\ufeff"
	separators    = "\t,;|"
)

// Is reports whether an input is a table. Peek must give its first bytes, as many as it has up to size.
func Is(peek func(size int) []byte) bool {
	start := startOf(peek)
	return HasOwnHeader(start) || Shows(start)
}

// Shows is Is for a stream that cannot wait, of which only these bytes have come.
func Shows(head []byte) bool {
	if isUTF16(head) {
		head = bytes.ReplaceAll(head[2:], []byte{0}, nil)
	}
	_, found := firstSketch(head)
	return found
}

// ErrNotText is for a table where only text will do.
var ErrNotText = errors.New("this is a table of sketches, not text: use xtc-prob count or merge")

// Watch passes on a stream that showed no table at first, but fails before a row that does.
func Watch(stream io.Reader) io.Reader { return &watcher{Reader: stream} }

type watcher struct {
	io.Reader
	start []byte
}

func (w *watcher) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	if len(w.start) == startSize {
		return n, err
	}
	w.start = append(w.start, p[:min(n, startSize-len(w.start))]...)
	rows := w.start
	if err == nil && len(rows) < startSize { // Where a write happened to end must not matter.
		rows = rows[:bytes.LastIndexByte(rows, '\n')+1]
	}
	if bytes.IndexByte(rows, '\\') >= 0 && Shows(rows) {
		return 0, ErrNotText
	}
	return n, err
}

func isUTF16(start []byte) bool {
	return bytes.HasPrefix(start, []byte("\xff\xfe")) || bytes.HasPrefix(start, []byte("\xfe\xff"))
}

func startOf(peek func(size int) []byte) []byte {
	start := peek(startSize)
	if len(start) < startSize {
		return start
	}
	_, rows, _ := bytes.Cut(start[:bytes.LastIndexByte(start, '\n')+1], []byte{'\n'})
	for row := range bytes.Lines(rows) {
		if row = withoutEnding(row); len(row) > 0 && !bytes.HasSuffix(row, []byte(null)) && row[len(row)-1] != ',' {
			return start
		}
	}
	return peek(longStartSize)
}

func withoutEnding(line []byte) []byte { return bytes.TrimRight(line, "\r\n") }

// HasOwnHeader knows a table that WriteTo made even if it shows no sketch: it may have no rows, or be
// damaged, or start with a very long group. One word alone is text, though.
func HasOwnHeader(start []byte) bool {
	header, rows, _ := bytes.Cut(start, []byte{'\n'})
	header = withoutEnding(header)
	if !bytes.HasSuffix(header, []byte("\t"+sketchColumn)) {
		return false
	}
	for line := range bytes.Lines(rows) {
		row := withoutEnding(line)
		last := row[bytes.LastIndexByte(row, '\t')+1:]
		if len(row) == 0 || bytes.Equal(row, header) || string(last) == null {
			continue
		}
		endsEarly := len(last) == 0 || string(last) == `\` || bytes.Count(row, []byte{'\t'}) < bytes.Count(header, []byte{'\t'})
		return bytes.HasPrefix(last, []byte(`\\`)) || endsEarly && line[len(line)-1] != '\n'
	}
	return true
}

// A place is where a table has its first sketch, and how it is written there.
type place struct {
	line      int
	separator byte // before it, or 0
	isLast    bool
	isEscaped bool // its backslashes are doubled, as in COPY's text
}

// firstSketch trusts a checksum anywhere. In the first two lines, and where the bytes end, the header
// of a sketch is enough. Elsewhere a long column of random bytes could have that by chance.
func firstSketch(start []byte) (p place, found bool) {
	for line := range bytes.Lines(bytes.TrimPrefix(start, []byte(byteOrderMark))) {
		p = place{line: p.line + 1}
		headerIsEnough := p.line <= 2 || line[len(line)-1] != '\n'
		if bytes.IndexByte(line, '\\') < 0 {
			continue
		}
		for rest := withoutEnding(line); ; {
			rest = bytes.TrimLeft(rest, ` "`)
			size := fieldSize(rest)
			p.isLast, p.isEscaped = size == len(rest), bytes.HasPrefix(rest, []byte(`\\`))
			if holdsSketch(rest[:size], p.isEscaped, headerIsEnough) {
				return p, true
			}
			if p.isLast {
				break
			}
			p.separator, rest = rest[size], rest[size+1:]
		}
	}
	return place{}, false
}

func fieldSize(rest []byte) int {
	ends := separators
	if bytes.HasPrefix(bytes.TrimLeft(rest, `\`), []byte("212H")) { // bytea's escape form leaves commas as they are
		ends = "\t"
	}
	if size := bytes.IndexAny(rest, ends); size >= 0 {
		return size
	}
	return len(rest)
}

func holdsSketch(field []byte, isEscaped, headerIsEnough bool) bool {
	if len(field) == 0 || field[0] != '\\' {
		return false
	}
	text := bytes.Clone(bytes.TrimRight(field, ` "`))
	if isEscaped {
		text = unescape(text)
	}
	data, _ := parseBytea(text) // what comes before a fault may be a header
	_, err := prob.Peek(data)
	if err == nil && headerIsEnough {
		return true
	}
	err = new(prob.Sketch).UnmarshalBinary(data)
	return err == nil || errors.Is(err, prob.ErrVersion)
}
