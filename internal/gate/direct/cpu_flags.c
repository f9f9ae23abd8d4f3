/*
 * Go's popcount, copy and atomics choose their instructions by flags that the runtime sets as it
 * starts. This sets them in its place. A flag that is still false selects code for any CPU, so a
 * call from an earlier constructor is only slower.
 */
#include <stdbool.h>
#include <stdint.h>

/* Weak, since Go's linker drops a flag that no code reads. */
#define GO_FLAG(name) extern uint8_t name __asm__("runtime." #name) __attribute__((weak))

static void set(uint8_t *flag, bool supported)
{
	if (flag)
		*flag = supported;
}

#ifdef __x86_64__

#include <cpuid.h>

GO_FLAG(x86HasPOPCNT);
GO_FLAG(x86HasSSE41);
GO_FLAG(memmoveBits); /* its lowest bit stands for AVX */

static bool kernel_saves_avx_registers(void)
{
	const unsigned xmm_and_ymm = 1 << 1 | 1 << 2;
	unsigned saved;

	__asm__ volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
	return (saved & xmm_and_ymm) == xmm_and_ymm;
}

__attribute__((constructor)) static void set_cpu_flags(void)
{
	unsigned eax, ebx, features, edx;

	__cpuid(1, eax, ebx, features, edx);
	set(&x86HasPOPCNT, features & bit_POPCNT);
	set(&x86HasSSE41, features & bit_SSE4_1);
	set(&memmoveBits,
	    (features & bit_AVX) && (features & bit_OSXSAVE) && kernel_saves_avx_registers());
}

#else

#include <sys/auxv.h>

GO_FLAG(arm64HasATOMICS);

__attribute__((constructor)) static void set_cpu_flags(void)
{
	set(&arm64HasATOMICS, getauxval(AT_HWCAP) & HWCAP_ATOMICS);
}

#endif
