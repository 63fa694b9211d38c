// Notices that processes stood still while the clock ran on: by SIGSTOP, in a cgroup's freezer, or
// on a suspended machine. A time that was taken across a freeze says nothing about a program.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum {
    FREEZE_POLL_MS = 50, // How long the holder of a watch may sleep between two looks at it.
    FREEZE_ATTEMPTS = 4, // At a measurement that keeps being frozen.
};

#define FREEZE_MESSAGE "the measurement was frozen, as by SIGSTOP or a suspended machine"

struct freeze_watch {
    uint64_t polled_ns;
    uint64_t queued_ns; // Our time in the kernel's run queue, as it stood at `queued_at_ns`.
    uint64_t queued_at_ns;
    uint64_t next_scan_ns;
};

struct freeze_watch freeze_watch_begin(void);

// For how many milliseconds we ourselves have stood still since the last call, or 0.
uint64_t freeze_watch_gap_ms(struct freeze_watch *watch);

// True if a signal has stopped this process or one of its descendants. A tracer's stops do not
// count.
bool freeze_finds_stopped(pid_t root);

// The same, but it looks only as often as costs a timed program next to nothing.
bool freeze_watch_finds_stopped(struct freeze_watch *watch, pid_t root);

// True if we have been stopped and continued, however briefly, since the last call. The first call
// blocks SIGCONT, so it is for a process with one thread.
bool freeze_was_continued(void);

// How long this thread has been ready to run, and waited for a processor. 0 if Linux does not say.
uint64_t thread_queued_ns(void);
