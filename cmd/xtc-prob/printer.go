package main

import (
	"io"
	"os"

	"xtcprob/cmd/xtc-prob/internal/records"
)

// A printer writes the chosen records of each batch at once, so that a stream is never held back.
type printer struct {
	out       io.Writer
	ending    byte
	buffer    []byte
	hadHeader bool
	printed   uint64
	err       error // of the first write that failed
}

// printBufferSize holds most batches whole.
const printBufferSize = 1 << 19

func newPrinter(o *options) *printer {
	if isTerminal(os.Stdout) {
		progress.wanted = false
	}
	p := &printer{out: stdout, ending: '\n', buffer: make([]byte, 0, printBufferSize)}
	if o.text.ZeroTerminated {
		p.ending = 0
	}
	return p
}

// print writes those records whose answer is the wanted one. The answers start at the record `from`.
func (p *printer) print(batch *records.Batch, from int, answers []byte, wanted byte) error {
	if batch.Header != "" && !p.hadHeader {
		p.hadHeader = true
		p.add(batch.Header)
	}
	p.addWanted(batch.Records[from:], answers, wanted)
	p.flush()
	return p.err
}

func (p *printer) addWanted(records []string, answers []byte, wanted byte) {
	buffer := p.buffer
	for i, record := range records[:len(answers)] {
		if answers[i] != wanted {
			continue
		}
		p.printed++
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
	if p.err == nil && len(p.buffer) > 0 {
		_, p.err = p.out.Write(p.buffer)
	}
	if p.err == nil {
		p.buffer = p.buffer[:0]
	} else {
		p.buffer = make([]byte, 0, printBufferSize) // A write that was given up may still read the old one.
	}
}
