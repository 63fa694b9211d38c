// A configuration as the line that `tune best --cflags` prints.
#pragma once

#include "cli/answers/lookup_request.h"

// Prints it on stdout, and on stderr what it cannot carry.
bool cflags_print(struct lookup_request *lookup_request, const struct answer *answer,
                  const struct pick *pick, struct error *err);
