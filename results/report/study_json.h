// An analysed task as members of a JSON object, which the caller opens and closes.
#pragma once

#include "results/report/kernel_report.h"

// A cost as users know it: "time_ns", or an objective's "value".
void study_write_cost(const struct kernel_report_task *task, double cost, struct text *out);
void study_write_findings(const struct kernel_report_task *task, struct text *out);

// Every trial, in columns, for the page's plots and its table.
void study_write_trials(const struct kernel_report_task *task, struct text *out);
