// How a kernel report's tasks are named, to people and to `tune try`.
#pragma once

#include "results/report/kernel_report.h"

// A `tune try` that lacks only the knobs, to be freed. Without the spec, its file is taken to be
// named after the kernel. Null for an imported task, whose source we do not have.
char *naming_command(const struct stored_task *stored, const struct kernel_report_request *request);

// Sets each task's label. Of a long shape it keeps the variables in which the tasks differ.
void naming_label_tasks(struct kernel_report *report);
