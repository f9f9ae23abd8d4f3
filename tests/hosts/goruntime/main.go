//go:build hosts

// Command goruntime calls the library from a process with an ordinary Go runtime of its own, whose
// collector runs and whose profiling signals land in the middle of the library's Go code.
package main

// #include "../exercise.h"
import "C"

import (
	"io"
	"log"
	"runtime"
	"runtime/pprof"
	"sync"
)

func main() {
	if err := pprof.StartCPUProfile(io.Discard); err != nil {
		log.Fatal(err)
	}
	defer pprof.StopCPUProfile()

	var callers sync.WaitGroup
	for range 4 {
		callers.Add(1)
		go func() {
			defer callers.Done()
			for range 20 {
				C.exercise()
				runtime.GC()
			}
		}()
	}
	callers.Wait()
}
