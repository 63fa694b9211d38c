// An answer, for people and as JSON.
#pragma once

#include "results/lookup/lookup.h"

// Both print on stdout; the JSON is a line a pick.
void answer_print(const struct answer *answer);
void answer_print_json(const struct answer *answer);
