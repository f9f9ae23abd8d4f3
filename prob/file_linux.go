package prob

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"xtcprob/internal/bloom"
	"xtcprob/internal/errs"
	"xtcprob/internal/file"
	"xtcprob/internal/format"
	"xtcprob/internal/guard"
	"xtcprob/internal/hll"
	"xtcprob/internal/mem"
)

var (
	errFault         = &reworded{ErrTruncated, "the file was cut short while it was in use, or could not be read"}
	errNotConcurrent = &reworded{ErrMismatch, "its program made it without XTC_PROB_CONCURRENT, so no other may add to it"}
	errNotShared     = &reworded{ErrFormat, "it is a saved file, and not a shared one"}
)

func pathError(operation, path string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: operation, Path: path, Err: err}
}

func systemError(errno unix.Errno) error {
	switch errno {
	case 0:
		return nil
	case file.IsShared:
		return ErrShared
	case unix.ENOMEM:
		return ErrNoMemory
	}
	return errno
}

// SaveOptions are for [Save]. The zero value suits most programs.
type SaveOptions struct {
	// Force replaces even a file that the caller may not write, or may not read and so could be shared.
	Force bool
	// Temp names the temporary file, which is made in the folder of the file that it will replace, and
	// must not exist. A program that chooses the name can remove what a killed run has left.
	Temp string
}

// Save replaces the file at path with a [Filter], a [Sketch] or any other contents, atomically and
// durably. The new file has the old one's owner and permissions, as far as the caller may give them. A
// symbolic link is followed. Save refuses with [ErrShared] to replace a shared file.
//
// It is for Linux only.
func Save(path string, contents io.WriterTo, o SaveOptions) error {
	return pathError("save", path, save(path, contents, o))
}

func save(path string, contents io.WriterTo, o SaveOptions) error {
	name, err := unix.ByteSliceFromString(path)
	if err != nil {
		return err
	}
	if strings.ContainsAny(o.Temp, "/\x00") || len(o.Temp) > unix.NAME_MAX {
		return because(ErrOptions, "%q is not a file's name", o.Temp)
	}
	d := draft{file.Draft{Force: o.Force, Name: o.Temp}}
	if errno := d.Create(name); errno != 0 {
		return systemError(errno)
	}
	whole := false
	defer func() {
		if !whole { // also after a panic
			d.Abandon()
		}
	}()
	if _, err := contents.WriteTo(&d); err != nil {
		return err
	}
	whole = true
	return systemError(d.Commit())
}

type draft struct{ file.Draft }

func (d *draft) Write(data []byte) (int, error) {
	if errno := d.Draft.Write(data); errno != 0 {
		return 0, errno
	}
	return len(data), nil
}

// MapFilter returns the filter that a saved file holds, without reading it into memory. Adds never
// reach the file, which may be closed at once. If the file is trusted, MapFilter skips the checksum, and
// so reads only its two ends. A filter with [Fingerprints] is read whole. Call [Filter.Close] at the end.
//
// It is for Linux only.
func MapFilter(saved *os.File, trusted bool) (*Filter, error) {
	raw, err := saved.SyscallConn()
	if err != nil {
		return nil, err
	}
	var mapping mem.Mapping
	var errno unix.Errno
	err = raw.Control(func(fd uintptr) { mapping, errno = file.MapOpened(fd) })
	if err := cmp.Or(err, systemError(errno)); err != nil {
		return nil, pathError("map", saved.Name(), err)
	}
	var f *Filter
	var checksum uint64
	err = bind(mapping, func() error {
		checksum = format.StoredChecksum(mapping)
		core, code := bloom.FromMapping(mapping, trusted)
		if code != errs.OK {
			return refusal(code, bloom.Check(mapping), format.Bloom)
		}
		f = filterOf(core)
		return nil
	})
	if err == nil && f.options().Layout != Fingerprints { // which have unmapped the file
		f.guard.Own(mapping, checksum, errFault)
	}
	return f, pathError("map", saved.Name(), err)
}

// bind runs a call that reads a new mapping, which it unmaps if that fails.
func bind(mapping mem.Mapping, call func() error) (err error) {
	if !guard.Survive(mapping, func() { err = call() }) {
		err = errFault
	}
	if err != nil {
		mapping.Unmap()
	}
	return err
}

// OpenFilter returns a concurrent filter that lies in the file at path, where every process that opens
// it sees the adds of all. It creates the file if there is none. The options must give a capacity, and
// be those of a file that exists, or the error is [ErrMismatch]. With nil options, OpenFilter takes any
// filter that is there, and creates none. Call [Filter.Close] at the end.
//
// It is for Linux only.
func OpenFilter(path string, o *FilterOptions) (*Filter, error) {
	var wanted *bloom.Options
	var asked FilterOptions
	if o != nil {
		asked = *o
		asked.Concurrent = true
		options, err := asked.forCore()
		if err != nil {
			return nil, err
		}
		wanted = &options
	}
	var header format.Header
	core, code := bloom.NewShared(wanted, &header)
	if code == errs.Invalid {
		return nil, asked.fault()
	} else if code != errs.OK {
		return nil, ErrNoMemory
	}
	var watch guard.Guard
	err := share(path, &header, &watch, func(mapping mem.Mapping) error {
		code := core.BindShared(mapping, wanted)
		if code != errs.Exists {
			return sharingError(code, bloom.Check(mapping), format.Bloom)
		}
		if found, _ := Peek(mapping); wanted != nil && found.Filter.Concurrent {
			return filterOptionsOf(*wanted).mismatch(found.Filter)
		}
		return errNotConcurrent
	})
	if err != nil {
		return nil, pathError("open", path, err)
	}
	return &Filter{core: core, guard: &watch}, nil
}

// OpenSketch is [OpenFilter] for a sketch, which cannot be sparse. Call [Sketch.Close] at the end.
//
// It is for Linux only.
func OpenSketch(path string, o *SketchOptions) (*Sketch, error) {
	var wanted *hll.Options
	var asked SketchOptions
	if o != nil {
		asked = *o
		asked.Concurrent = true
		options := asked.forCore()
		wanted = &options
	}
	var header format.Header
	core, code := hll.NewShared(wanted, &header)
	if code != errs.OK {
		return nil, asked.fault()
	}
	err := share(path, &header, &core.Guard, func(mapping mem.Mapping) error {
		code := core.BindShared(mapping, wanted)
		if code != errs.Exists {
			return sharingError(code, hll.Check(mapping), format.HLL)
		}
		if found, _ := Peek(mapping); wanted != nil && found.Sketch.Concurrent {
			return sketchOptionsOf(*wanted).mismatch(found.Sketch)
		}
		return errNotConcurrent
	})
	if err != nil {
		return nil, pathError("open", path, err)
	}
	return &Sketch{core}, nil
}

// share maps the file, creating it as the header says, and gives it to the guard if attach succeeds.
func share(path string, header *format.Header, watch *guard.Guard, attach func(mem.Mapping) error) error {
	name, err := unix.ByteSliceFromString(path)
	if err != nil {
		return err
	}
	mapping, code, errno := file.MapShared(name, header, mem.Allocator{})
	if code != errs.OK {
		return cmp.Or(systemError(errno), errorOf(code))
	}
	if err := bind(mapping, func() error { return attach(mapping) }); err != nil {
		return err
	}
	watch.Own(mapping, 0, errFault)
	return nil
}

func sharingError(code errs.Code, fault format.Fault, wanted format.Kind) error {
	if code == errs.Invalid && fault == format.NoFault {
		return errNotShared
	}
	return refusal(code, fault, wanted)
}
