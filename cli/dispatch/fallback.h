// Adds the spec's default to a library.
#pragma once

#include "cli/dispatch/library.h"

// The library's last processor is the baseline. `is_won` tells which of its shapes have a winner.
bool fallbacks_add(struct library *library, const bool *is_won, struct error *err);
