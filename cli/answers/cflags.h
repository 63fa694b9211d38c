// A configuration as the line that `tune best --cflags` prints.
#pragma once

#include "cli/answers/inquiry.h"

// Prints it on stdout, and on stderr what it cannot carry.
bool cflags_print(struct inquiry *inquiry, const struct answer *answer, const struct pick *pick,
                  struct error *err);
