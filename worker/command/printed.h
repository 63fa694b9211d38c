// Finds a value in what a program printed.
#pragma once

#include "base/process.h"
#include "schema/wire/bundle.h"

// The pattern's group in its last match, or else the word after the name's last mention, as in
// "name: 12" or "name=12". Standard error is searched if standard output has none. To be freed.
char *printed_word(const struct process_result *end, const struct bundle_reading *reading,
                   struct error *why);

// The same for a finite number. If it `may_be_bare` and the name is not printed, a last line that
// is a number serves.
bool printed_number(const struct process_result *end, const struct bundle_reading *reading,
                    bool may_be_bare, double *out, struct error *why);
