/* What Go's code expects the runtime to have set up: a goroutine, and flags for the CPU. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * The goroutine's stack guard is zero, so every stack check passes. It is read-only, so that a
 * write by a runtime function that slipped past the checker faults at once.
 */
__attribute__((visibility("hidden"))) const void *const xtc_gate_g[64] = {0};

#ifdef __x86_64__
/*
 * After each call into assembly, Go reloads the goroutine from a thread-local slot. This definition
 * replaces Go's, so that the slot is filled in every thread from its start.
 */
__thread const void *xtc_gate_slot __asm__("runtime.tlsg") = xtc_gate_g;
#endif

/*
 * Go's popcount, clear, copy and atomics choose their instructions by flags that the runtime sets
 * as it starts. This sets them in its place. A flag that is still false selects code for any CPU,
 * so a call from an earlier constructor is only slower. Each is weak, since Go's linker drops a
 * flag that no code reads.
 */
#define GO_FLAG(name) extern uint8_t name __asm__("runtime." #name) __attribute__((weak))

static void set(uint8_t *flag, bool supported)
{
	if (flag)
		*flag = supported;
}

#ifdef __x86_64__

#include <cpuid.h>

#include "cpu_offsets.h"

GO_FLAG(x86HasPOPCNT);
GO_FLAG(x86HasSSE41);
GO_FLAG(memmoveBits); /* its lowest bit stands for AVX */

/* GO_FLAG for a name with a slash. Compilers disagree on how to quote it, so assembly does. */
#define PACKAGE_FLAGS(function, name)                                                              \
	static uint8_t *function(void)                                                             \
	{                                                                                          \
		uint8_t *flags = NULL;                                                             \
		__asm__(".weak \"" name "\"; mov \"" name "\"@GOTPCREL(%%rip), %0" : "=r"(flags)); \
		return flags;                                                                      \
	}

PACKAGE_FLAGS(x86_flags, "internal/cpu.X86")
/* Without these two, package xxh3 takes scalar code for keys above 240 bytes. */
PACKAGE_FLAGS(xxh3_has_sse2, "github.com/zeebo/xxh3.hasSSE2")
PACKAGE_FLAGS(xxh3_has_avx2, "github.com/zeebo/xxh3.hasAVX2")

static bool linux_saves_avx_registers(void)
{
	const unsigned xmm_and_ymm = 1 << 1 | 1 << 2;
	unsigned saved = 0;

	__asm__ volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
	return (saved & xmm_and_ymm) == xmm_and_ymm;
}

__attribute__((constructor)) static void set_cpu_flags(void)
{
	const unsigned erms = 1 << 9;
	unsigned basic, extended = 0, eax, ebx, ecx, edx;

	__cpuid(1, eax, ebx, basic, edx);
	__get_cpuid_count(7, 0, &eax, &extended, &ecx, &edx);
	const bool avx = (basic & bit_AVX) && (basic & bit_OSXSAVE) && linux_saves_avx_registers();
	const bool avx2 = avx && (extended & bit_AVX2);

	set(&x86HasPOPCNT, basic & bit_POPCNT);
	set(&x86HasSSE41, basic & bit_SSE4_1);
	set(&memmoveBits, avx);
	set(x86_flags() + const_HasAVX2, avx2);
	set(x86_flags() + const_HasERMS, extended & erms);
	set(xxh3_has_sse2(), true);
	set(xxh3_has_avx2(), avx2);
}

#else

#include <sys/auxv.h>

GO_FLAG(arm64HasATOMICS);

__attribute__((constructor)) static void set_cpu_flags(void)
{
	set(&arm64HasATOMICS, getauxval(AT_HWCAP) & HWCAP_ATOMICS);
}

#endif
