package main

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"xtcprob/cmd/xtc-prob/internal/records"
	"xtcprob/cmd/xtc-prob/internal/saved"
)

// statusOf is nil if it is unknown.
func statusOf(file *os.File) fs.FileInfo {
	status, _ := file.Stat()
	return status
}

func statInput(path string) (status fs.FileInfo, err error) {
	if path == "-" {
		return os.Stdin.Stat()
	}
	return os.Stat(path)
}

// indexOfFile finds the first input that is this file under any name, such as - or /dev/stdin, or gives -1.
func indexOfFile(paths []string, file fs.FileInfo) int {
	return slices.IndexFunc(paths, func(path string) bool {
		status, _ := statInput(path)
		return os.SameFile(status, file)
	})
}

// isStream reports whether an input may go on for ever, and can be read only once.
func isStream(path string) bool {
	status, err := statInput(path)
	return err == nil && !status.Mode().IsRegular()
}

// findInputs fails for an input that will not open, or that is the output, which may be nil. It
// opens none, since a named pipe would wait for its writer.
func findInputs(paths []string, output fs.FileInfo) error {
	for _, path := range paths {
		status, err := statInput(path)
		switch {
		case err != nil:
			err = err.(*fs.PathError).Err
		case status.IsDir():
			err = unix.EISDIR
		case status.Mode().IsRegular() && os.SameFile(status, output):
			err = errors.New("the input is also the output")
		case path != "-" && unix.Faccessat(unix.AT_FDCWD, path, unix.R_OK, unix.AT_EACCESS) == unix.EACCES:
			err = unix.EACCES
		}
		if err != nil {
			return fmt.Errorf("%s: %w", records.NameOf(path), err)
		}
	}
	return nil
}

// savedFirst opens each input, and closes it after its use. Saved ones come before the texts, so that
// those are hashed as they were. But no pipe is opened while an earlier one waits, since one program
// may write both.
func savedFirst(paths []string) iter.Seq2[*saved.Input, error] {
	const mostKept = 8 // Each takes a descriptor and buffers, so further texts are opened again.
	type deferred struct {
		path string
		in   *saved.Input // nil unless it was kept open
	}
	return func(yield func(*saved.Input, error) bool) {
		use := func(in *saved.Input, err error) bool {
			if err == nil {
				defer in.Close()
			}
			return yield(in, err)
		}
		var rest []deferred
		pipeWaits := false
		for _, path := range paths {
			readOnce := path == "-" || isStream(path)
			if readOnce && pipeWaits {
				rest = append(rest, deferred{path, nil})
				continue
			}
			in, err := saved.Open(path)
			switch {
			case err != nil || in.Kind != saved.Text:
				if !use(in, err) {
					return
				}
			case readOnce || len(rest) < mostKept:
				rest, pipeWaits = append(rest, deferred{path, in}), pipeWaits || readOnce
			default:
				in.Close()
				rest = append(rest, deferred{path, nil})
			}
		}
		for _, next := range rest {
			var err error
			if next.in == nil {
				next.in, err = saved.Open(next.path)
			}
			if !use(next.in, err) {
				return
			}
		}
	}
}
