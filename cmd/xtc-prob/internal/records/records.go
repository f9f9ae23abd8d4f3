// Package records reads text as people have it, and yields batches of keys.
//
// An Input decompresses, the readers of text.go decode, and a lineReader cuts lines. Fields are
// then picked from the lines, or from the CSV records that they make up.
package records

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Options say what a record and its key are, in the words of the command line.
type Options struct {
	Fields, By     string // -f and --by: numbers or names, separated by commas
	Separator      string // -d
	CSV            bool
	ZeroTerminated bool // -z
	AllowNUL       bool // -a
}

// A Parser reads all the inputs of one run. Its readers may work at the same time.
type Parser struct {
	options Options
	key, by []field

	mutex       sync.Mutex
	groupNames  []string // from the first CSV header
	skipped     int64
	hadFields   bool
	firstLacked error // about the first record that lacked a field
	lackedOrder int   // of the reader that met it
	readers     int
}

// NewParser fails if the options contradict each other.
func NewParser(o Options) (*Parser, error) {
	if o.Separator == `\t` {
		o.Separator = "\t"
	}
	key, keyError := parseFields("-f", o.Fields, o.CSV)
	by, byError := parseFields("--by", o.By, o.CSV)
	p := &Parser{options: o, key: key, by: by}
	separator, size := utf8.DecodeRuneInString(o.Separator)
	switch {
	case keyError != nil:
		return nil, keyError
	case byError != nil:
		return nil, byError
	case o.CSV && o.ZeroTerminated:
		return nil, errors.New("--csv cannot be used with -z")
	case o.AllowNUL && by != nil:
		return nil, errors.New("--by cannot be used with -a, because a group cannot hold a NUL byte")
	case o.Separator != "" && !o.CSV && !p.hasFields():
		return nil, errors.New("-d needs -f, --by or --csv")
	case o.Separator != "" && o.CSV && (size < len(o.Separator) || separator == utf8.RuneError || strings.ContainsRune("\"\r\n", separator)):
		return nil, errors.New("with --csv, -d takes one character that is not a quote or a line ending")
	}
	return p, nil
}

func (p *Parser) hasFields() bool { return p.key != nil || p.by != nil }

// GroupNames has a name for each field of Options.By. One that was chosen by number has its name in
// the first CSV header, or else one such as field7.
func (p *Parser) GroupNames() []string {
	names := make([]string, len(p.by))
	for i, f := range p.by {
		if names[i] = f.label(); f.name == "" && p.groupNames != nil && p.groupNames[i] != "" {
			names[i] = p.groupNames[i]
		}
	}
	return names
}

// Skipped is the number of records whose key was empty or that lacked a field, once all readers
// have finished. It fails if every record lacked one.
func (p *Parser) Skipped() (int64, error) {
	if p.hadFields {
		return p.skipped, nil
	}
	return p.skipped, p.firstLacked
}

// A Reader yields the records of an input, or of a part of one.
type Reader struct {
	name   string
	order  int // among the parser's readers
	lines  lineReader
	fill   func(*Batch) error
	picker picker
	part   *part // nil for a whole input
}

// Reader reads the whole of an input, of which nothing must have been read.
func (p *Parser) Reader(in *Input) *Reader {
	if p.options.ZeroTerminated {
		return p.newReader(in.Name, in)
	}
	var text io.Reader = in
	if isUTF16(in.head) {
		text = fromUTF16(text, in.head)
	}
	return p.newReader(in.Name, &crTranslator{Reader: p.withoutHoles(text, !in.source.regular)})
}

func (p *Parser) withoutHoles(text io.Reader, mayBeEndless bool) io.Reader {
	if p.options.AllowNUL || p.options.ZeroTerminated {
		return text
	}
	return &holeSkipper{Reader: text, mayBeEndless: mayBeEndless}
}

func (p *Parser) ending() byte {
	if p.options.ZeroTerminated {
		return 0
	}
	return '\n'
}

func (p *Parser) newReader(name string, text io.Reader) *Reader {
	p.readers++
	r := &Reader{name: name, order: p.readers, picker: picker{parser: p}}
	r.lines.text, r.lines.ending, r.lines.longest = text, p.ending(), longestLine
	r.picker.choose(columnsOf(p.key), columnsOf(p.by))
	switch {
	case p.options.CSV:
		r.fill = newCSVReader(&r.lines, &r.picker).fill
	case p.hasFields():
		r.fill = r.fillWithFields
	default:
		r.fill = r.fillWithLines
	}
	return r
}

// Next fills the batch, and waits for no more than one record. After the last it returns io.EOF.
// Any other error names the input and the line.
func (r *Reader) Next(b *Batch) error {
	err := r.fill(b)
	r.report()
	if err == nil || err == io.EOF {
		return err
	}
	if atLine := new(lineError); r.part != nil && errors.As(err, &atLine) {
		atLine.line += r.part.linesBefore(r.lines.ending)
	}
	return fmt.Errorf("%s: %w", r.name, err)
}

func (r *Reader) fillWithLines(b *Batch) error {
	err := r.lines.next(b)
	b.Keys, b.Records = b.lines, b.lines
	return err
}

// report hands the picker's tally on to the parser.
func (r *Reader) report() {
	p, t := r.picker.parser, &r.picker.tally
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.skipped, t.skipped = p.skipped+t.skipped, 0
	p.hadFields = p.hadFields || t.hadFields
	if t.firstLacking != "" && (p.firstLacked == nil || r.order < p.lackedOrder) {
		p.lackedOrder = r.order
		p.firstLacked = fmt.Errorf("%s: no record has field %d: the first has %s", r.name, r.picker.needed, t.firstLacking)
	}
}

func (p *Parser) hasNames() bool {
	return slices.ContainsFunc(slices.Concat(p.key, p.by), func(f field) bool { return f.name != "" })
}
