// Configurations as the lines that `tune best --cflags` prints.
#pragma once

#include "results/ship/handover.h"

// Appends a line for each of the best `top`, and notes what a line cannot carry.
bool cflags_write(struct handover *handover, size_t top, struct text *out, struct error *err);
