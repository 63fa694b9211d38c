// An analysed task, for the terminal.
#pragma once

#include "results/report/dossier.h"

void study_print(const char *kernel, const struct dossier_task *task);
