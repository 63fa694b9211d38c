// All that `tune show`, a report or the dashboard presents of one kernel.
#pragma once

#include "results/report/transfer.h"

enum {
    KERNEL_REPORT_MOST_TASKS = 1000,
    KERNEL_REPORT_MOST_COMPARED = 12,
};

struct kernel_report_task {
    struct task_record record;
    char *label; // The variables of the shape that tell it from the others.
    enum standing standing;
    size_t shared_shapes;
    int64_t trials; // Valid or not.
    char *winner;   // JSON, or null.
    double best;
    char *best_metrics; // As in an outcome.
    bool audited;       // As in `struct pick`.
    char *assumptions;
    char *command;       // Repeats a trial, given its knobs as words. Null if nothing can.
    bool in_full;        // It has been analysed.
    struct study *study; // Null unless it is in full, or is compared.
};

struct kernel_report {
    char *kernel;
    struct kernel_report_task *tasks; // Newest first.
    size_t task_count;
    size_t stale; // Tasks that are left out as history.
    bool is_cut;  // Older tasks are left out, beyond KERNEL_REPORT_MOST_TASKS.

    // Indexes of tasks, none or at least two, and what the winner of the first costs in the second.
    size_t compared[KERNEL_REPORT_MOST_COMPARED];
    size_t compared_count;
    struct transfer transfers[KERNEL_REPORT_MOST_COMPARED][KERNEL_REPORT_MOST_COMPARED];
};

struct kernel_report_request {
    struct lookup_subject subject; // It names a kernel.
    struct stored_task_filter filter;
    size_t top;       // How many of the best configurations to list.
    size_t most_full; // With more tasks than this, just one is analysed: `focus`, else the newest.
    int64_t focus;
    const char *pareto; // As pareto_plan() takes it.
    const char *join;   // The option that reaches the store's server, or null.
};

// Reads one state of the store. An unknown kernel has no answer. Clear `out` whatever the result.
bool kernel_report_read(struct kernel_report *out, struct store *store,
                        const struct kernel_report_request *request, struct error *err);
void kernel_report_clear(struct kernel_report *report);

// Append JSON: all of it, for the page, or one task's findings without its trials.
void kernel_report_write(const struct kernel_report *report, struct text *out);
void kernel_report_write_task(const struct kernel_report *report,
                              const struct kernel_report_task *task, struct text *out);
