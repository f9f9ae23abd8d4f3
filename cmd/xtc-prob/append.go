package main

import (
	"io"
	"os"
	"regexp"
	"strings"

	"golang.org/x/sys/unix"
)

// earlierOutput is the two ends of what the file behind standard output held before this run's first
// write. A run that failed may have left it in the middle of a record.
type earlierOutput struct{ start, end string }

// readEarlierOutput finds nothing unless the run appends, or a state's run goes on where another stopped.
func readEarlierOutput(hasState bool) earlierOutput {
	if !stdout.isFile() {
		return earlierOutput{}
	}
	var size int64
	if flags, _ := unix.FcntlInt(uintptr(unix.Stdout), unix.F_GETFL, 0); flags&unix.O_APPEND != 0 {
		unix.Write(unix.Stdout, nil) // This waits for another program's write that is half done.
		size, _ = os.Stdout.Seek(0, io.SeekEnd)
	} else if hasState {
		size, _ = os.Stdout.Seek(0, io.SeekCurrent)
	}
	if size == 0 {
		return earlierOutput{}
	}
	// If the file cannot be read, an empty line does less harm than a joined one.
	const unknown = "?"
	file, _ := os.Open("/proc/self/fd/1")
	defer file.Close()
	piece := make([]byte, min(size, 64<<10))
	read := func(at int64) string {
		if _, err := file.ReadAt(piece, at); err != nil {
			return unknown
		}
		return string(piece)
	}
	return earlierOutput{read(0), read(size - int64(len(piece)))}
}

// missingEnding is what must come before the next record.
func (e earlierOutput) missingEnding(ending byte, isCSV bool) string {
	last := e.end[strings.LastIndexByte(e.end, ending)+1:]
	switch {
	case strings.TrimPrefix(last, byteOrderMark) == "":
		return ""
	case isCSV && endsInsideQuotes(e.end, last):
		return `"` + string(ending) // An open quote would swallow the rows after it.
	}
	return string(ending)
}

// endsInsideQuotes takes the end of a CSV file, and its last line. On earlier lines it trusts only a
// quote between a separator and text, which cannot be a closing one.
func endsInsideQuotes(end, last string) bool {
	const opening, inside = `(^|[,;|\t\n])"`, `([^"]|"")*$`
	return strings.Count(last, `"`)%2 == 1 && regexp.MustCompile(opening+inside).MatchString(last) ||
		regexp.MustCompile(opening+`("")*[^",;|\t\r\n]`+inside).MatchString(end)
}

const byteOrderMark = "\ufeff"

func (e earlierOutput) hasHeader(header string, ending byte) bool {
	line := func(text string) string { return string(ending) + foldHeader(text) + string(ending) }
	return strings.Contains(line(e.start), line(header))
}

// foldHeader leaves out what differs between two spellings of one header.
func foldHeader(text string) string {
	return strings.ToLower(strings.NewReplacer(" ", "", `"`, "", "\r", "", byteOrderMark, "").Replace(text))
}
