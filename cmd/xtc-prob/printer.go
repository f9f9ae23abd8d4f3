package main

import (
	"io"
	"os"
	"strings"
	"sync"

	"xtcprob/cmd/xtc-prob/internal/records"
)

// A printer writes the chosen records of each batch at once, so that a stream is never held back.
type printer struct {
	out     io.Writer
	ending  byte
	isCSV   bool
	earlier func() earlierOutput // is first asked at the first record, when a state has had its turn
	started bool

	header         string // the first one
	buffer         []byte
	keyed, keyless uint64 // records printed
	err            error  // of the first write that failed
}

// printBufferSize holds most batches whole.
const printBufferSize = 1 << 19

func newPrinter(o *options) *printer {
	if isTerminal(os.Stdout) {
		progress.wanted = false
	}
	p := &printer{out: stdout, ending: '\n', isCSV: o.text.CSV, buffer: make([]byte, 0, printBufferSize)}
	p.earlier = sync.OnceValue(func() earlierOutput { return readEarlierOutput(o.state != "") })
	if o.text.ZeroTerminated {
		p.ending = 0
	}
	return p
}

func (p *printer) printed() uint64 { return p.keyed + p.keyless }

// print writes those records whose answer is the wanted one. The answers start at the record `from`.
// A record without a key is in no filter, so its answer is false.
func (p *printer) print(batch *records.Batch, from int, answers []bool, wanted bool) error {
	if from == 0 && batch.Header != "" {
		p.addHeader(batch.Header)
	}
	at, to := from, from+len(answers)
	for _, keyless := range batch.Keyless {
		if keyless.At < from || keyless.At >= to && to < len(batch.Records) {
			continue
		}
		p.addWanted(batch.Records[at:], answers[at-from:keyless.At-from], wanted)
		at = keyless.At
		if keyless.IsDirective {
			p.add(keyless.Record)
		} else if !wanted {
			p.add(keyless.Record)
			p.keyless++
		}
	}
	p.addWanted(batch.Records[at:], answers[at-from:], wanted)
	p.flush()
	return p.err
}

func (p *printer) addHeader(header string) {
	if p.header == "" {
		p.header = strings.Clone(header)
		if !p.earlier().hasHeader(header, p.ending) {
			p.add(header)
		}
	} else if foldHeader(header) != foldHeader(p.header) {
		complain("warning: a file has the header %.200q, so its records do not fit the one printed", header)
	}
}

func (p *printer) addWanted(records []string, answers []bool, wanted bool) {
	buffer := p.buffer
	for i, record := range records[:len(answers)] {
		if answers[i] != wanted {
			continue
		}
		p.keyed++
		if len(buffer)+len(record) < cap(buffer) {
			buffer = append(append(buffer, record...), p.ending)
		} else {
			p.buffer = buffer
			p.add(record)
			buffer = p.buffer
		}
	}
	p.buffer = buffer
}

func (p *printer) add(record string) {
	for len(p.buffer)+len(record) >= cap(p.buffer) {
		room := cap(p.buffer) - len(p.buffer)
		p.buffer, record = append(p.buffer, record[:room]...), record[room:]
		p.flush()
	}
	p.buffer = append(append(p.buffer, record...), p.ending)
}

func (p *printer) flush() {
	if !p.started && len(p.buffer) > 0 {
		p.started = true
		_, p.err = io.WriteString(stdout, p.earlier().missingEnding(p.ending, p.isCSV))
	}
	if p.err == nil && len(p.buffer) > 0 {
		_, p.err = p.out.Write(p.buffer)
	}
	if p.err == nil {
		p.buffer = p.buffer[:0]
	} else {
		p.buffer = make([]byte, 0, printBufferSize) // A write that was given up may still read the old one.
	}
}
