#include "search/model/limit_model.h"

struct limit_model {
    const struct space *space;
    struct model *costs;
    struct model *excesses; // Null until a result shows that there are limits.
    size_t within;          // How many trials are.
    float boundary;         // The score of an excess of 0.
};

struct limit_model *limit_model_new(const struct space *space, struct model *costs)
{
    return xmemdup(&(struct limit_model){.space = space, .costs = costs},
                   sizeof(struct limit_model));
}

void limit_model_free(struct limit_model *limits)
{
    if (limits->excesses) {
        model_free(limits->excesses);
    }
    free(limits);
}

void limit_model_reserve(struct limit_model *limits, const uint32_t *config)
{
    if (limits->excesses) {
        model_reserve(limits->excesses, config);
    }
}

void limit_model_tell(struct limit_model *limits, const uint32_t *config,
                      struct search_result result)
{
    if (!limits->excesses && outcome_has_time(result.status) && isfinite(result.excess)) {
        limits->excesses = model_new(limits->space);
        model_set_belief(limits->excesses, 0);
    }
    if (limits->excesses) {
        model_tell(limits->excesses, config,
                   (struct search_result){result.status, result.excess, -INFINITY});
    }
}

void limit_model_forget(struct limit_model *limits, const uint32_t *config)
{
    if (limits->excesses) {
        model_forget(limits->excesses, config);
    }
}

void limit_model_update(struct limit_model *limits)
{
    model_update(limits->costs);
    if (limits->excesses) {
        model_update(limits->excesses);
        const struct trials *trials = model_trials(limits->excesses);
        limits->within = trials_count_up_to(trials, 0);
        limits->boundary = trials_score_between(trials, limits->within);
    }
}

struct acquisition limit_model_acquisition(struct limit_model *limits, const uint32_t *config)
{
    if (!limits->excesses) {
        return model_acquisition(limits->costs, config);
    }
    if (limits->within == 0) {
        return model_acquisition(limits->excesses, config);
    }
    struct acquisition acquisition = model_acquisition(limits->costs, config);
    float log_chance = model_log_chance(limits->excesses, config, limits->boundary);
    acquisition.value += log_chance;
    acquisition.chance *= expf(log_chance);
    return acquisition;
}

const uint32_t *limit_model_leader(const struct limit_model *limits, size_t place)
{
    const struct trials *trials = model_trials(limits->costs);
    if (limits->excesses && place >= trials_count_up_to(model_trials(limits->excesses), 0)) {
        trials = model_trials(limits->excesses);
        return place < trials->count ? trials->ranked[place]->config : NULL;
    }
    for (size_t rank = 0; rank < trials->count; rank++) {
        if ((!limits->excesses || trials->ranked[rank]->result.excess <= 0) && place-- == 0) {
            return trials->ranked[rank]->config;
        }
    }
    return NULL;
}
