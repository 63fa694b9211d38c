// An analysed task, for the terminal.
#pragma once

#include "schema/insight/dossier.h"

void study_print(const char *kernel, const struct dossier_task *task);
