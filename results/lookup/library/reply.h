// Makes the public answer, which owns all that it points to.
#pragma once

#include "results/lookup/library/tune.h"
#include "results/lookup/lookup.h"

// Null if the configuration cannot be written as macros.
struct tune_answer *reply_with_answer(const struct answer *answer, struct error *err);
NEVER_NULL struct tune_answer *reply_with_error(const struct error *err);

// Adds a holder, who must call tune_answer_free() too.
const struct tune_answer *reply_share(const struct tune_answer *answer);
