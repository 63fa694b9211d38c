// What `tune show` and `tune report` share: their operands and options, and reading the store.
#pragma once

#include "cli/kernel_options.h"
#include "results/report/kernel_report.h"

// clang-format off
#define OPTIONS_KERNEL_REPORT                                                        \
    OPTION_DB,                                                                 \
    OPTIONS_SOURCE,                                                            \
    OPTION_JOIN,                                                               \
    {"shape", OPTION_TEXT, "M=64,N=64", "only shapes with these values"},      \
    {"device", OPTION_TEXT, "TEXT", "only devices with this in their name"},   \
    {"pareto", OPTION_TEXT, "METRIC[,METRIC]", "draw the front of these, or of one and the objective"}, \
    {"task", OPTION_COUNT, "N", "only the task with this number, even if it is stale"}
// clang-format on

// Passes on each kernel that the operands name, or with none each in the store, if it has a task
// that the options allow. If none has, there is no answer. `request` has just `top` and `most_full`
// set.
bool kernel_reports_read(const struct arguments *args, struct kernel_report_request request,
                         void (*take)(void *context, const struct kernel_report *report),
                         void *context, struct error *err);
