// Learns where a task's limits lie, with a second cost model whose cost is the excess over them.
// Expected improvement is weighed by the chance of keeping within, as in Gardner et al. (2014).
#pragma once

#include "search/model/model.h"

struct limit_model;

// Borrows both. `costs` is the objective's model, and is told its results by the caller.
struct limit_model *limit_model_new(const struct space *space, struct model *costs);
void limit_model_free(struct limit_model *limits);

// As their namesakes in model.h. The update takes the place of that of `costs`.
void limit_model_reserve(struct limit_model *limits, const uint32_t *config);
void limit_model_tell(struct limit_model *limits, const uint32_t *config,
                      struct search_result result);
void limit_model_forget(struct limit_model *limits, const uint32_t *config);
void limit_model_update(struct limit_model *limits);
struct acquisition limit_model_acquisition(struct limit_model *limits, const uint32_t *config);

// The trials within the limits, best first, and then those that came nearest. Null past the last.
const uint32_t *limit_model_leader(const struct limit_model *limits, size_t place);
