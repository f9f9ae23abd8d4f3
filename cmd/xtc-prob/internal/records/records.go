// Package records reads text as people have it, and yields batches of keys.
//
// An Input decompresses, the readers of text.go decode, and a lineReader cuts lines. A format turns
// the lines into records of fields, from which a picker makes keys and groups.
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
	Fields, By       string // -f and --by: numbers or names, separated by commas
	Separator        string // -d
	CSV, Log, JSON   bool
	Header, NoHeader bool
	ZeroTerminated   bool // -z
	AllowNUL         bool // -a
}

// A Parser reads all the inputs of one run. Its readers may work at the same time.
type Parser struct {
	options Options
	key, by []Field
	fields  []Field // both of those

	mutex   sync.Mutex
	header  []string // of the first input that had one
	tallies []*tally // of the readers, in order
}

// NewParser fails if the options contradict each other.
func NewParser(o Options) (*Parser, error) {
	if o.Separator == `\t` {
		o.Separator = "\t"
	}
	key, keyError := parseFields("-f", o.Fields)
	by, byError := parseFields("--by", o.By)
	p := &Parser{options: o, key: key, by: by, fields: slices.Concat(key, by)}
	switch {
	case keyError != nil:
		return nil, keyError
	case byError != nil:
		return nil, byError
	case o.Header && o.NoHeader:
		return nil, errors.New("give --header or --no-header, not both")
	case o.Log && o.JSON, (o.Log || o.JSON) && (p.isTable() || o.NoHeader || o.Separator != ""):
		return nil, errors.New("--log and --json cannot be used with each other, or with --csv, -d, --header or --no-header")
	case o.CSV && o.ZeroTerminated:
		return nil, errors.New("--csv cannot be used with -z")
	case o.AllowNUL && by != nil:
		return nil, errors.New("--by cannot be used with -a, because a group cannot hold a NUL byte")
	case o.Separator != "" && !p.isTable() && p.fields == nil:
		return nil, errors.New("-d needs -f, --by, --csv or --header")
	case o.Separator != "" && o.CSV && !isCSVSeparator(o.Separator):
		return nil, errors.New("with --csv, -d takes one character that is not a quote or a line ending")
	}
	// The fields of --by may be those of a saved table, so they are checked when text is read.
	if err := p.checkFields(key); err != nil {
		return nil, err
	}
	return p, nil
}

func isCSVSeparator(text string) bool {
	return utf8.RuneCountInString(text) == 1 && !strings.ContainsAny(text, "\"\r\n\x00\ufffd")
}

func (p *Parser) isTable() bool { return p.options.CSV || p.options.Header }

// checkFields fails if a field is chosen in a way that the format does not have.
func (p *Parser) checkFields(fields []Field) error {
	o := p.options
	for _, f := range fields {
		if f.isNumbered() && o.Log {
			return fmt.Errorf("with --log, a field is chosen by its name: %s", strings.Join(logNames, ", "))
		} else if f.isNamed() && !(o.Header || o.CSV && !o.NoHeader || o.Log || o.JSON) {
			return fmt.Errorf("%q is not a field: give numbers from 1 on, such as 2,5, or names with --csv, --header, --log or --json", f.Name)
		}
	}
	return nil
}

// By lists the fields of Options.By.
func (p *Parser) By() []Field { return p.by }

// GroupNames has a name for each field of Options.By, with its period, as in time:day. One that was
// chosen by number has its name in the first header, or else one such as field7.
func (p *Parser) GroupNames() []string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	names := make([]string, len(p.by))
	for i, f := range p.by {
		names[i] = f.label(p.header)
	}
	return names
}

// A format turns lines into records of fields, and gives those to its picker.
type format interface {
	take(b *Batch, line string) error
}

// A Reader yields the records of an input, or of a part of one.
type Reader struct {
	lines  lineReader
	format format
	picker picker
	part   *part // nil for a whole input
	err    error // comes after the records that were read before it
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
	r := &Reader{picker: picker{parser: p, tally: &tally{input: name}}, err: p.checkFields(p.by)}
	r.lines.text, r.lines.ending, r.lines.longest = text, p.ending(), longestLine
	r.picker.choose(columnsOf(p.fields))
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.tallies = append(p.tallies, r.picker.tally)
	return r
}

// chooseFormat runs on the reader's own thread, so that two formats share no cache line.
func (r *Reader) chooseFormat() {
	switch p := r.picker.parser; {
	case p.isTable():
		r.format = &tableFormat{picker: &r.picker, separator: p.options.Separator, afterGap: true, widest: map[string]int{}}
		r.lines.longest = longestRow
	case p.options.Log:
		r.format, r.lines.longest = newLogFormat(&r.picker), longestEntry
	case p.options.JSON:
		r.format, r.lines.longest = newJSONFormat(&r.picker), longestEntry
	case p.fields != nil:
		r.format = &plainFormat{&r.picker, p.options.Separator, make([]string, 0, min(r.picker.needed, 1024))}
	}
}

// Next fills the batch, and waits for no more than one line. After the last it returns io.EOF.
// Any other error names the input and the line.
func (r *Reader) Next(b *Batch) error {
	if r.err == nil && r.fill(b) {
		return nil
	}
	if r.err == io.EOF {
		return io.EOF
	}
	if fault := new(lineError); r.part != nil && errors.As(r.err, &fault) {
		fault.line += r.part.linesBefore(r.lines.ending)
	}
	return fmt.Errorf("%s: %w", r.picker.tally.input, r.err)
}

// fill reports whether there were lines.
func (r *Reader) fill(b *Batch) bool {
	if r.format == nil {
		r.chooseFormat()
	}
	before := r.lines.count
	if r.err = r.lines.next(b); r.err != nil {
		if table, ok := r.format.(*tableFormat); ok && r.err == io.EOF {
			r.err = table.end()
		}
		return false
	}
	if r.format == nil {
		b.Keys, b.Records = b.lines, b.lines
		return true
	}
	b.Keys, b.Records = b.keys, b.lines[:0]
	for i, line := range b.lines {
		r.picker.line = before + int64(i) + 1
		if err := r.format.take(b, line); err != nil {
			r.err = atLine(r.picker.line, err)
			break
		}
	}
	b.keys, r.picker.tally.lines = b.Keys, r.lines.count
	return true
}
