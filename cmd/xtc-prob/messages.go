package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/sys/unix"
)

const (
	timeBeforeProgress = time.Second
	timeBetweenUpdates = time.Second / 4
)

// progress is the line that a long run shows on a terminal.
var progress struct {
	sync.Mutex
	wanted, onScreen bool
	nextUpdate       time.Time
	bytes, lines     int64
}

func noteProgress(bytes, lines int) {
	if !progress.wanted {
		return
	}
	progress.Lock()
	defer progress.Unlock()
	progress.bytes += int64(bytes)
	progress.lines += int64(lines)
	if now := time.Now(); progress.nextUpdate.IsZero() {
		progress.nextUpdate = now.Add(timeBeforeProgress)
	} else if now.After(progress.nextUpdate) {
		fmt.Fprintf(os.Stderr, "\rxtc-prob: read %d lines, %d MB\033[K", progress.lines, progress.bytes/1e6)
		progress.onScreen, progress.nextUpdate = true, now.Add(timeBetweenUpdates)
	}
}

func eraseProgress() {
	progress.Lock()
	defer progress.Unlock()
	if progress.onScreen {
		os.Stderr.WriteString("\r\033[K")
	}
	progress.onScreen = false
}

func isTerminal(file *os.File) bool {
	_, err := unix.IoctlGetTermios(int(file.Fd()), unix.TCGETS)
	return err == nil
}

// complain prints a message as one line, whatever the file names and fields in it hold.
func complain(format string, arguments ...any) {
	eraseProgress()
	fmt.Fprintf(os.Stderr, "xtc-prob: %s\n", printable(fmt.Sprintf(format, arguments...)))
}

// printable escapes control characters and bytes that are not UTF-8, which could steer a terminal.
func printable(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		character, size := utf8.DecodeRuneInString(text)
		if unicode.IsControl(character) || character == utf8.RuneError {
			out.WriteString(strings.Trim(strconv.Quote(text[:size]), `"`))
		} else {
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}
