// A job's progress on stderr: redrawn in place on a terminal, and in plain lines otherwise.
#pragma once

#include "schema/wire/protocol.h"

// The last lasting line about a task's best.
struct printed_best {
    int64_t task; // In the store. It changes when a reduced problem gives way to the real one.
    double cost;
    uint64_t failures; // Its wrong trials at the last look.
};

struct progress_display {
    bool live;
    bool quiet;
    size_t lines; // Drawn, and to be erased.
    uint64_t printed_at;
    uint64_t printed_trials;
    struct printed_best *printed_best; // For each task.
    size_t task_count;
    char *waiting_for;
    uint64_t waiting_since;
    bool waiting_said;
};

// A quiet one shows only what the job waits for.
struct progress_display progress_begin(bool quiet);
void progress_show(struct progress_display *display, const struct job_status *job);
void progress_say(struct progress_display *display, const char *format, ...) PRINTF_LIKE(2);
void progress_end(struct progress_display *display);

// One line of JSON on stderr, for a program that shows the progress itself.
void progress_print_json(const struct job_status *job);

// "12 ok, 30 slow, 1 crash", to be freed.
char *progress_counts(const uint64_t *counts);

// Its best time, or other objective, so far.
struct short_text progress_best(const struct task_status *task);
