package main

import "strings"

// stackLimit is a quarter of xtc's smallest fiber. The rest is for the caller, libc and signals.
const stackLimit = 4096

const module = "xtcprob"

// gate calls the wrapper that cgo's stub gives it.
const gate = "xtc_gate_enter"

// registerCallPrefix and an export's name make the name of the gate's own function for it, which
// passes on as many integers as registerArguments.
const registerCallPrefix, registerArguments = "xtc_gate_", 5

// trap is the gate's function that tools/prune puts in the place of a panic.
const trap = "xtc_gate_trap"

// trampoline calls the C function that it is given, and aligns the stack for it within its frame.
const trampoline = module + "/internal/gate.Call"

// A nameList holds names of symbols. One that ends in * is a prefix.
type nameList []string

// standardFunctions may be called, and may remain in the library.
// The walk goes on through them, under the same rules.
var standardFunctions = nameList{
	// The compiler's own means to copy, clear and compare memory.
	"runtime.memmove", "runtime.memclrNoHeapPointers", "runtime.memequal", "runtime.cmpstring",
	"runtime.duffcopy", "runtime.duffzero",
	// Integer arithmetic, also in place of instructions that a CPU may lack.
	"math/bits.*",
	// System calls that do not tell the scheduler. The last package's name depends on the release.
	"syscall.RawSyscall", "syscall.RawSyscall6",
	"internal/runtime/syscall.Syscall6", "internal/runtime/syscall/linux.Syscall6",
}

// safeVariables may be used although start-up code would have set them.
var safeVariables = nameList{
	// False while no collector runs.
	"runtime.writeBarrier",
	// Only its address matters: that of every empty value.
	"runtime.zerobase",
	// Read only for a panic, by the portable math/bits.Div64.
	"runtime.divideError", "runtime.overflowError",
	// CPU flags that stay false, which selects code for any CPU.
	"internal/cpu.ARM64", "runtime.arm64UseAlignedLoads",
	"github.com/zeebo/xxh3.hasAVX512",
	// CPU flags that the gate's constructor sets, or some of whose fields it sets.
	"internal/cpu.X86",
	"runtime.x86HasPOPCNT", "runtime.x86HasSSE41", "runtime.memmoveBits", "runtime.arm64HasATOMICS",
	"github.com/zeebo/xxh3.hasAVX2", "github.com/zeebo/xxh3.hasSSE2",
}

func (list nameList) has(s *symbol) bool {
	for _, name := range list {
		prefix, isPrefix := strings.CutSuffix(name, "*")
		if s.name == name || isPrefix && strings.HasPrefix(s.name, prefix) {
			return true
		}
	}
	return false
}
