package core

import (
	"io"

	"golang.org/x/sys/unix"

	"xtcprob/internal/errs"
	"xtcprob/internal/file"
	"xtcprob/internal/format"
	"xtcprob/internal/mem"
)

// Contents is what a saved file can hold: a *Filter, a *Sketch or a Stream.
type Contents interface {
	// Save replaces the file at path, or leaves it as it was. With force, it may be write-protected.
	Save(path string, force bool) error
	// Export writes the bytes that Save would.
	Export(w io.Writer) error
}

func (f *Filter) Save(path string, force bool) error { return save(f, path, force) }
func (s *Sketch) Save(path string, force bool) error { return save(s, path, force) }
func (f *Filter) Export(w io.Writer) error           { return export(f, w) }
func (s *Sketch) Export(w io.Writer) error           { return export(s, w) }

type storer interface {
	store(w *format.Writer) errs.Code
	storedSize() uint64
}

func save(s storer, path string, force bool) error {
	return Stream(func(out io.Writer) error {
		sink := out.(*draft).Stream()
		w := format.ToStream(&sink, mem.Allocator{})
		code := s.store(&w)
		return causeOf(code, sink.Errno)
	}).Save(path, force)
}

func export(s storer, out io.Writer) error {
	block, ok := mem.Allocator{}.Alloc(s.storedSize())
	if !ok {
		return ErrNoMemory
	}
	defer block.Free()
	w := format.ToBuffer(block.Bytes())
	if code := s.store(&w); code != errs.OK {
		return errorOf(code)
	}
	_, err := out.Write(block.Bytes()[:w.Size])
	return err
}

// A Stream is contents that a function writes.
type Stream func(w io.Writer) error

// Packed is the packed form of the sketch.
func (s *Sketch) Packed() Stream {
	return func(w io.Writer) error {
		packed, err := s.AppendPacked(nil)
		if err == nil {
			_, err = w.Write(packed)
		}
		return err
	}
}

func (write Stream) Export(w io.Writer) error { return write(w) }

func (write Stream) Save(path string, force bool) error {
	d := draft{file.Draft{Force: force}}
	if errno := d.Create(pathOf(path)); errno != 0 {
		return errno
	}
	if err := write(&d); err != nil {
		d.Abandon()
		return err
	}
	return errorOrNil(d.Commit())
}

type draft struct{ file.Draft }

func (d *draft) Write(data []byte) (int, error) {
	if errno := d.Draft.Write(data); errno != 0 {
		return 0, errno
	}
	return len(data), nil
}

func errorOrNil(errno unix.Errno) error {
	if errno == 0 {
		return nil
	}
	return errno
}
