// The cost model: what measuring a configuration may be expected to gain.
#pragma once

#include "search/model/build_time_model.h"
#include "search/model/history.h"

struct model;

// Borrows the space.
struct model *model_new(const struct space *space);
void model_free(struct model *model);

// As encoding_set_device().
void model_set_device(struct model *model, struct cpu_vectors vectors);

// How far the rules of thumb about speed hold: 1 at first, and 0 where the cost is no time.
void model_set_belief(struct model *model, float belief);

// These are cheap, as is adding to the history or the build-time model. The work is left for
// model_update().
void model_reserve(struct model *model, const uint32_t *config);
void model_tell(struct model *model, const uint32_t *config, struct search_result result);
void model_forget(struct model *model, const uint32_t *config);

struct history *model_history(struct model *model);
struct build_time_model *model_build_time_model(struct model *model);
const struct trials *model_trials(const struct model *model);

// Call this between any change and model_acquisition().
void model_update(struct model *model);

// How many trials are told or pending.
size_t model_turn(const struct model *model);

// True if there is history, and it would have rated the best trial so far above its average.
bool model_trusts_history(struct model *model);

struct acquisition {
    float value;  // The logarithm of the expected improvement, less a penalty for a long build.
    float chance; // That it clearly beats the best.
    bool promising;
};

struct acquisition model_acquisition(struct model *model, const uint32_t *config);

// The logarithm of the chance that the configuration scores above `score`.
float model_log_chance(struct model *model, const uint32_t *config, float score);
