// An analysed task, for the terminal.
#pragma once

#include "results/report/kernel_report.h"

void study_print(const char *kernel, const struct kernel_report_task *task);
