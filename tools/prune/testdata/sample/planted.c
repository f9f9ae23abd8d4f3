#ifdef PLANT_FAULT
/* No export reaches this, but it keeps the runtime's way in from C. */
extern char crosscall2[];

__attribute__((constructor)) static void keep_the_runtime(void)
{
	__asm__ volatile("" : : "r"(crosscall2));
}
#endif
