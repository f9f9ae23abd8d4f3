package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// faultOf gives the fault that each export of testdata/faulty must be blamed for.
var faultOf = map[string]string{
	"allocates":            "calls runtime.",
	"locks":                "calls internal/sync.(*Mutex).lockSlow",
	"calls_cgo":            "calls runtime.cgocall",
	"behind_tail_jump":     "calls runtime.newproc",
	"calls_value":          "an indirect call or jump",
	"jumps_to_register":    "an indirect call or jump",
	"switches_stack":       "moves the stack pointer",
	"reads_computed":       "uses main.computed, which the initialiser main.init may set",
	"reads_filled":         "uses main.filled, which the initialiser main.init.0 may set",
	"reads_behind_pointer": "which the initialiser main.init.0 may set",
	"reads_from_closure":   "uses main.inClosure",
	"reads_from_value":     "uses main.byValue",
	"reads_from_table":     "uses main.byTable",
	"reads_from_library":   "uses main.byLibrary",
	"reads_from_interface": "uses main.byInterface",
	"reads_from_assertion": "uses main.byAssertion",
	"reads_from_literal":   "uses main.byLiteral",
	"reads_from_wide_load": "uses main.byWideLoad",
	"reads_from_export":    "uses main.byExport",
	"sets_for_others":      "uses main.byExport",
	"reads_from_c":         "uses set_by_c",
	"allocates_per_key":    "calls runtime.",
	"takes_a_float":        "does not suit main.takes_a_float",
	"takes_six":            "does not suit main.takes_six",
	"reads_standard":       "uses os.Args",
	"fuses":                "a fused multiply-add",
	"recurses":             "recursion into main.fibonacci",
	"deep_in_go":           "above the limit of 4096",
	"deep_in_c":            "above the limit of 4096",
}

// entryFaultOf is faultOf for the exports that have an entry, which only amd64 gives them.
var entryFaultOf = map[string]string{
	"entry_sets_bx":       "a register that C expects to survive",
	"entry_sets_r12b":     "a register that C expects to survive",
	"entry_multiplies":    "a register that C expects to survive",
	"entry_runs_cpuid":    "a register that C expects to survive",
	"entry_has_frame":     "uses the stack",
	"entry_jumps_to_go":   "not its own register call",
	"entry_jumps_astray":  "not its own register call",
	"entry_jumps_blindly": "an indirect call or jump",
	"entry_reads_filled":  "uses main.filled",
	"entry_hides_fault":   "calls runtime.",
}

// A target is a CPU, and the prefix of the compiler and binutils for it.
type target struct{ arch, tools string }

func forEachTarget(t *testing.T, test func(*testing.T, target)) {
	for _, to := range []target{{"amd64", "x86_64-linux-gnu-"}, {"arm64", "aarch64-linux-gnu-"}} {
		t.Run(to.arch, func(t *testing.T) {
			if to.arch == runtime.GOARCH {
				to.tools = ""
			} else {
				skipIfShort(t)
			}
			if _, err := exec.LookPath(to.tools + "gcc"); err != nil {
				t.Skip(err)
			}
			t.Parallel()
			test(t, to)
		})
	}
}

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("another build takes seconds")
	}
}

// build makes testdata/faulty as the library is made, in a new folder, and returns that folder.
func (to target) build(t *testing.T, variables ...string) string {
	t.Helper()
	folder := t.TempDir()
	exports := filepath.Join(folder, "exports.map")
	if err := os.WriteFile(exports, []byte("{\nglobal:\n"+to.exportLines(t)+"local: *; };"), 0o644); err != nil {
		t.Fatal(err)
	}
	execute(t, "make", append(variables, "-C", "../..", "PACKAGE=tools/gatecheck/testdata/faulty", "EXPORTS="+exports,
		"BUILD="+folder, "GOARCH="+to.arch, "CC="+to.tools+"gcc", filepath.Join(folder, unstripped))...)
	return folder
}

// exportLines lists the exports of testdata/faulty, since the link drops all that they do not reach.
func (to target) exportLines(t *testing.T) (lines string) {
	t.Helper()
	files, _ := filepath.Glob("testdata/faulty/*.go")
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(source)) {
			name, isExport := strings.CutPrefix(strings.TrimSpace(line), "//export ")
			if isExport && (to.arch == "amd64" || !strings.HasSuffix(file, "_amd64.go")) {
				lines += "\t" + name + ";\n"
			}
		}
	}
	return lines
}

const unstripped = "unstripped/libxtc_prob.so"

func execute(t *testing.T, program string, arguments ...string) {
	t.Helper()
	command := exec.Command(program, arguments...)
	command.Env = append(os.Environ(), "MAKEFLAGS=")
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

// check returns a file's faults and the report of its stacks.
func (to target) check(t *testing.T, folder, file string) (found faults, stacks string) {
	t.Helper()
	var report strings.Builder
	whole := filepath.Join(folder, "objects/whole.so")
	if _, err := os.Stat(whole); err != nil {
		whole = "" // RUNTIME=go drops nothing.
	}
	if err := run(filepath.Join(folder, file), whole, to.tools+"objdump", &report); !errors.As(err, &found) {
		t.Fatalf("got %v, want faults", err)
	}
	return found, report.String()
}

// blamed returns the export at which a fault's path starts, or "" for a fault of the link.
func blamed(f fault) string {
	if len(f.path) == 0 {
		return ""
	}
	return strings.TrimPrefix(strings.Fields(f.path[0])[0], registerCallPrefix)
}

func wantFault(t *testing.T, found faults, export, problem string) {
	t.Helper()
	matches := func(f fault) bool { return blamed(f) == export && strings.Contains(f.problem, problem) }
	if !slices.ContainsFunc(found, matches) {
		t.Errorf("%q is not blamed for %q", export, problem)
	}
}

func (to target) wantOnlyPlantedFaults(t *testing.T, found faults) {
	t.Helper()
	planted := maps.Clone(faultOf)
	planted[""] = "unlisted functions of the runtime remain"
	if to.arch == "amd64" {
		maps.Copy(planted, entryFaultOf)
	}
	for export, problem := range planted {
		wantFault(t, found, export, problem)
	}
	for _, f := range found {
		if planted[blamed(f)] == "" || blamed(f) == "" && !strings.Contains(f.problem, planted[""]) {
			t.Errorf("false alarm: %v", faults{f})
		}
	}
}

func TestFaultyExports(t *testing.T) {
	forEachTarget(t, func(t *testing.T, to target) {
		folder := to.build(t, "RUNTIME=direct")
		t.Run("static program", func(t *testing.T) {
			execute(t, to.tools+"gcc", "-static", "-pthread", "-o", folder+"/program", "testdata/program.c", folder+"/objects/xtc_prob.o")
			found, _ := to.check(t, folder, "program")
			to.wantOnlyPlantedFaults(t, found)
		})

		found, stacks := to.check(t, folder, unstripped)
		to.wantOnlyPlantedFaults(t, found)

		if path := "asm.JumpToGo\n      -> xtcprob/tools/gatecheck/testdata/faulty/asm.spawn"; !strings.Contains(found.Error(), path) {
			t.Errorf("no path through the tail jump in: %v", found)
		}
		before, _, _ := strings.Cut(stacks, " good_stack\n")
		var bytes int
		fmt.Sscan(before[strings.LastIndex(before, "\n")+1:], &bytes)
		if array, otherFrames := 2000, 500; bytes < array || bytes > array+otherFrames {
			t.Errorf("good_stack takes %d bytes in:\n%s", bytes, stacks)
		}
	})
}

// A linker that cannot pack relocations ignores the flag.
func TestPackedRelocations(t *testing.T) {
	skipIfShort(t)
	forEachTarget(t, func(t *testing.T, to target) {
		found, _ := to.check(t, to.build(t, "RUNTIME=direct", "LDFLAGS=-Wl,-z,pack-relative-relocs"), unstripped)
		to.wantOnlyPlantedFaults(t, found)
	})
}

func TestOrdinaryBuild(t *testing.T) {
	skipIfShort(t)
	forEachTarget(t, func(t *testing.T, to target) {
		found, _ := to.check(t, to.build(t, "RUNTIME=go"), unstripped)
		wantFault(t, found, "", "would start the runtime")
		wantFault(t, found, "good_switch", "through crosscall2")
		if to.arch == "amd64" {
			wantFault(t, found, "", "runtime.tlsg does not start as")
		}
	})
}

func TestFileWithoutExports(t *testing.T) {
	if err := run(os.Args[0], "", "objdump", io.Discard); err == nil {
		t.Error("a program without exports passed")
	}
}
