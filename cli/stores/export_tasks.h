// Which of a store's tasks `tune export` writes.
#pragma once

#include "base/map.h"
#include "base/options.h"
#include "cli/stores/kernel_operand.h"
#include "results/formats/writer.h"

// Starts as {0}. The tasks own their strings, and have only those that a writer needs.
struct export_tasks {
    struct task_record *items;
    size_t count;
    struct strings audit_terms; // For each. Empty if they are unknown, or there is no audit.
    struct map index_by_id;
    size_t left_out; // Tasks that were asked for, but that the format cannot hold.
};

// Reads --shape, --device and --task. `kernel` is zeroed for all. Fails, saying what there is,
// unless the format can hold the tasks that have results, and there is at least one.
bool export_tasks_choose(struct export_tasks *tasks, struct store *store,
                         const struct kernel_operand *kernel, const struct arguments *args,
                         const struct writer_ops *format, struct error *err);

// Null unless it was chosen.
const struct task_record *export_tasks_find(const struct export_tasks *tasks, int64_t id);

// `task` is one of the chosen.
bool export_tasks_audited(const struct export_tasks *tasks, const struct task_record *task,
                          const struct trial_record *trial);

void export_tasks_clear(struct export_tasks *tasks);
