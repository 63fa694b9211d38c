// Places the threads of a GPU's child, most of which are its runtime's.
#pragma once

#include <sched.h>
#include <stdbool.h>
#include <sys/types.h>

// With `one_each`, every thread but the first gets one of the CPUs to itself, in rotation. A
// runtime for the processor needs that: Linux often wakes two of its threads on one core, and
// leaves them there for longer than a run, which doubles that run's time.
void threads_place(pid_t pid, const cpu_set_t *cpus, bool one_each);
