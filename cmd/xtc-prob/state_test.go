package main

import (
	"bytes"
	"fmt"
	"go/build"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"

	"xtcprob/prob"
)

// TestMain lets the tests' program stand in for the command.
func TestMain(m *testing.M) {
	if os.Getenv("XTC_PROB_TEST_IS_COMMAND") != "" {
		main()
		return
	}
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A fate is what happens to a run of uniq --state.
type fate int

const (
	appends    fate = iota // to a file
	fillsDisk              // while it appends or saves
	isRead                 // to its end
	isLeft                 // by a reader that took more than it used
	isKilled               // at some point of its work
	isSignaled             // to stop
	fateCount
)

// A trial is the runs that share a state, and the file that some of them append to.
type trial struct {
	arguments []string
	appended  string
}

// run returns what a reader used of a pipe or socket, and whether the run succeeded.
func (tr *trial) run(f fate, input []byte, dice *rand.Rand) (used []byte, succeeded bool) {
	limit := "unlimited"
	if f == fillsDisk {
		limit = fmt.Sprint(must(os.Stat(tr.appended)).Size()/512 + dice.Int64N(8))
	}
	script := []string{"-c", `ulimit -f $0 && exec "$@"`, limit, must(os.Executable()), "uniq"}
	command := exec.Command("sh", append(script, tr.arguments...)...)
	command.Env = append(os.Environ(), "XTC_PROB_TEST_IS_COMMAND=1")
	if f == appends || f == fillsDisk {
		file := must(os.OpenFile(tr.appended, os.O_WRONLY|os.O_APPEND, 0))
		defer file.Close()
		command.Stdin, command.Stdout = bytes.NewReader(input), file
		return nil, command.Run() == nil
	}
	reader, writer := pipeOrSocket(dice)
	defer reader.Close()
	command.Stdout = writer
	feed := must(command.StdinPipe())
	must(0, command.Start())
	writer.Close()
	left := make(chan struct{})
	go func() {
		feed.Write(input)
		if f == isLeft { // How soon a reader leaves must not depend on the machine's speed.
			<-left
		}
		feed.Close()
	}()
	buffer := make([]byte, 1+dice.IntN(1<<16))
	n, _ := reader.Read(buffer) // The input starts with a new line, so this returns.
	switch used = buffer[:n]; f {
	case isLeft:
		used = used[:min(n, 100)]
		reader.Close()
		close(left)
	case isKilled:
		used = append(used, must(io.ReadAll(io.LimitReader(reader, dice.Int64N(1<<14))))...)
		command.Process.Kill()
	case isSignaled:
		command.Process.Signal(unix.SIGTERM)
	}
	rest, _ := io.ReadAll(reader)
	return append(used, rest...), command.Wait() == nil
}

func pipeOrSocket(dice *rand.Rand) (reader, writer *os.File) {
	var ends [2]int
	if dice.IntN(2) == 0 {
		must(0, unix.Pipe2(ends[:], unix.O_CLOEXEC))
	} else {
		ends = must(unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0))
	}
	return os.NewFile(uintptr(ends[0]), "reader"), os.NewFile(uintptr(ends[1]), "writer")
}

// A model knows which lines have reached a reader, and which the state must hold.
type model struct {
	offered, arrived, recorded map[string]bool
}

func linesOf(text []byte) []string { return strings.Split(string(text), "\n") }

// round starts the runs at once.
func (m *model) round(t *testing.T, tr *trial, fates []fate, inputs [][]byte, dice *rand.Rand) {
	before := must(os.Stat(tr.appended)).Size()
	outputs, succeeded := make([][]byte, len(fates)), make([]bool, len(fates))
	var running sync.WaitGroup
	for i, f := range fates {
		ownDice := rand.New(rand.NewPCG(dice.Uint64(), 0))
		running.Add(1)
		go func() {
			defer running.Done()
			outputs[i], succeeded[i] = tr.run(f, inputs[i], ownDice)
		}()
	}
	running.Wait()
	allSucceeded, printed := true, map[string]int{}
	for _, output := range append(outputs, must(os.ReadFile(tr.appended))[before:]) {
		for _, line := range linesOf(output) {
			printed[line]++
		}
	}
	for i, f := range fates {
		allSucceeded = allSucceeded && succeeded[i]
		if (f == appends || f == isRead) && !succeeded[i] || f == isLeft && succeeded[i] {
			t.Fatalf("a run with the fate %d ended in the wrong way", f)
		}
	}
	for line, times := range printed {
		if m.recorded[line] || m.offered[line] && allSucceeded && times > 1 {
			t.Fatalf("%q was printed again, with the fates %v", line, fates)
		}
	}
	for _, output := range append(outputs, must(os.ReadFile(tr.appended))) {
		for _, line := range linesOf(output) {
			m.arrived[line] = true
		}
	}
	for i, input := range inputs {
		for line := range strings.FieldsSeq(string(input)) {
			if m.recorded[line] = m.recorded[line] || succeeded[i]; succeeded[i] && !m.arrived[line] {
				t.Fatalf("%q was lost, with the fates %v", line, fates)
			}
		}
	}
}

func (m *model) offer(text []byte, number int) []byte {
	line := fmt.Sprintf("<%d%s>", number, strings.Repeat("x", number%50)) // No part of one is another.
	m.offered[line] = true
	return append(append(text, line...), '\n')
}

func followModel(t *testing.T, dice *rand.Rand, rounds int, arguments ...string) {
	t.Parallel()
	tr := &trial{arguments, filepath.Join(t.TempDir(), "new")}
	must(0, os.WriteFile(tr.appended, nil, 0o666))
	m := &model{map[string]bool{}, map[string]bool{}, map[string]bool{}}
	var all []byte
	var turns []int
	for round := range rounds {
		fates, inputs := make([]fate, 1+dice.IntN(3)), [][]byte(nil)
		for i := range fates {
			if len(turns) == 0 {
				turns = dice.Perm(int(fateCount))
			}
			fates[i], turns = fate(turns[0]), turns[1:]
			input := m.offer(nil, 1e9+3*round+i)
			for range dice.IntN(4000) {
				input = m.offer(input, 1000*round+dice.IntN(3000))
			}
			inputs, all = append(inputs, input), append(all, input...)
		}
		m.round(t, tr, fates, inputs, dice)
	}
	m.round(t, tr, []fate{appends}, [][]byte{all}, dice)
	m.round(t, tr, []fate{isRead}, [][]byte{all}, dice)
	for _, folder := range []string{filepath.Dir(arguments[1]), arguments[1]} {
		if left, _ := filepath.Glob(folder + "/.xtc_prob*"); left != nil {
			t.Errorf("%v are left", left)
		}
	}
}

func TestEveryLineReachesAReaderWhole(t *testing.T) {
	rounds := 40
	if testing.Short() {
		rounds = 7
	}
	state := func(t *testing.T) string { return filepath.Join(t.TempDir(), "seen") }
	t.Run("file", func(t *testing.T) {
		followModel(t, rand.New(rand.NewPCG(1, 1)), rounds, "--state", state(t))
	})
	t.Run("folder", func(t *testing.T) {
		followModel(t, rand.New(rand.NewPCG(1, 2)), rounds, "--state", state(t), "--window", "7d")
	})
	t.Run("live", func(t *testing.T) {
		path := state(t)
		must(prob.OpenFilter(path, &prob.FilterOptions{Capacity: 100_000, Rate: 1e-12})).Close()
		followModel(t, rand.New(rand.NewPCG(1, 3)), rounds, "--state", path)
	})
}

// The command is the proof that package prob is enough for a real program.
func TestTheCommandUsesOnlyThePublicPackageAndNoC(t *testing.T) {
	for _, folder := range append(must(filepath.Glob("internal/*")), ".") {
		context := build.Default
		context.CgoEnabled = true
		for _, path := range must(context.ImportDir(folder, 0)).Imports {
			if path == "C" || strings.HasPrefix(path, "xtcprob/internal/") {
				t.Errorf("%s imports %s", folder, path)
			}
		}
	}
}
