// Programs that run beside a test, and waiting for what they do. None outlives the test.
#pragma once

#include "base/clock.h"
#include "base/process.h"
#include "tests/support/suite.h"

// Far longer than anything takes, even on a busy machine.
enum {
    PATIENCE_MS = 60000
};

// Runs a shell command in place of the shell, with both of its outputs appended to the file `log`.
struct process background_start(const char *log, const char *format, ...) PRINTF_LIKE(2);

// Waits for it to end. Gives its exit status, or 128 plus the signal that ended it.
int background_wait(struct process *process);

// Fails the test if `condition` does not come true.
#define wait_until(condition)                                                                 \
    for (uint64_t began_ms = clock_now_ms(); !(condition); clock_sleep_ms(10)) {              \
        ck_assert_msg(clock_now_ms() - began_ms < PATIENCE_MS, "never true: %s", #condition); \
    }
