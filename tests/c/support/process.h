/* Children, threads, limits and signals. */
#ifndef PROCESS_H
#define PROCESS_H

#include "harness.h"

/* Forks a child that runs body and then exits with 0. */
pid_t start_child(void (*body)(void));
/* Its wait status. */
int wait_for(pid_t child);

/* Runs body(0) to body(count - 1), each on a new thread, from a common start. */
void run_threads(unsigned count, void (*body)(unsigned));

/* Sets a soft limit, and returns the one before. */
uint64_t set_limit(int resource, uint64_t limit);
/* The handler runs on whatever stack the signal finds. */
void on_signal(int number, void (*handler)(int));

/* The number after the field, which starts a line of the file. */
uint64_t number_in(const char *path, const char *field);
/* A number from /proc/self/status, such as "Threads:". */
uint64_t process_status(const char *field);
/* In bytes. */
uint64_t address_space(void);

#endif
