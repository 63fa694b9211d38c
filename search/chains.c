#include "search/chains.h"

#include "base/hash.h"

enum {
    CHAINS = 3, // From the best trials, and as many from anywhere.
    MOVES_PER_FEATURE = 4,
    MIN_MOVES = 50,
    MAX_MOVES = 150,
    CACHE_SLOTS = 1024,

    HISTORY_CHAINS = 2,
    HISTORY_DEPTH = 32, // They start from among this many of a source's best.
};

// A chain's first temperature, in units of acquisition value. It falls to zero.
static const float FIRST_TEMPERATURE = 0.3F;

// What a configuration loses for each knob in which it differs from the nearest start.
static const float START_PENALTY = 0.35F;

struct cache_entry {
    uint64_t key;
    float acquisition_value;
};

struct chains {
    struct search_context *context;
    struct model *model;
    struct limit_model *limits;
    size_t config_size;
    uint32_t *here;
    uint32_t *next;

    // Since the last reset.
    struct proposal *out;
    float best_acquisition_value;
    float expected_better;
    struct cache_entry cache[CACHE_SLOTS];
};

struct chains *chains_new(struct search_context *context, struct model *model,
                          struct limit_model *limits)
{
    struct chains *chains = xcalloc(1, sizeof *chains);
    chains->context = context;
    chains->model = model;
    chains->limits = limits;
    chains->config_size = space_config_size(context->space);
    chains->here = space_config_new(context->space);
    chains->next = space_config_new(context->space);
    return chains;
}

void chains_free(struct chains *chains)
{
    free(chains->here);
    free(chains->next);
    free(chains);
}

void chains_reset(struct chains *chains, struct proposal *out)
{
    chains->out = out;
    chains->best_acquisition_value = -INFINITY;
    chains->expected_better = 0;
    memset(chains->cache, 0, sizeof chains->cache);
}

bool chains_have_proposal(const struct chains *chains)
{
    return chains->best_acquisition_value > -INFINITY;
}

// Knobs that only one of the two has active do not count.
static size_t distance_to_starts(const struct search_context *context, const uint32_t *config)
{
    const struct space *space = context->space;
    size_t nearest = context->start_count ? SIZE_MAX : 0;
    for (size_t i = 0; i < context->start_count; i++) {
        const uint32_t *start = context->starts[i];
        size_t distance = 0;
        for (size_t knob = 0; knob < space_knob_count(space) && distance < nearest; knob++) {
            distance += config[knob] != start[knob] && space_knob_active(space, config, knob) &&
                        space_knob_active(space, start, knob);
        }
        nearest = distance < nearest ? distance : nearest;
    }
    return nearest;
}

// A valid configuration's acquisition value. The best unseen one becomes the proposal.
static float visit(struct chains *chains, const uint32_t *config)
{
    uint64_t key = hash_quick(config, chains->config_size);
    struct cache_entry *cached = &chains->cache[key % CACHE_SLOTS];
    if (cached->key == key) {
        return cached->acquisition_value;
    }
    struct acquisition acquisition = limit_model_acquisition(chains->limits, config);
    acquisition.value -= START_PENALTY * distance_to_starts(chains->context, config);
    *cached = (struct cache_entry){key, acquisition.value};
    if (seen_set_state(chains->context->seen_set, config) != CONFIG_UNSEEN) {
        return acquisition.value;
    }
    chains->expected_better += acquisition.chance;
    if (acquisition.value > chains->best_acquisition_value) {
        chains->best_acquisition_value = acquisition.value;
        chains->out->promising = acquisition.promising;
        memcpy(chains->out->config, config, chains->config_size);
    }
    return acquisition.value;
}

void chains_run_one(struct chains *chains, const uint32_t *start, int moves)
{
    struct search_context *context = chains->context;
    memmove(chains->here, start, chains->config_size);
    float value = space_allows(context->space, start) ? visit(chains, start) : -INFINITY;
    for (int move = 0; move < moves; move++) {
        if (!walker_move(context->walker, &context->rng, chains->here, chains->next)) {
            return;
        }
        float temperature = FIRST_TEMPERATURE * (moves - move) / moves;
        float next_value = visit(chains, chains->next);
        if (next_value >= value + temperature * logf(1 - rng_unit(&context->rng))) {
            memcpy(chains->here, chains->next, chains->config_size);
            value = next_value;
        }
    }
}

float chains_run_all(struct chains *chains)
{
    struct search_context *context = chains->context;
    const struct history *history = model_history(chains->model);
    size_t feature_count;
    space_features(context->space, &feature_count);
    int moves = fmin(fmax(MOVES_PER_FEATURE * feature_count, MIN_MOVES), MAX_MOVES);
    for (size_t chain = 0; chain < CHAINS; chain++) {
        const uint32_t *leader = limit_model_leader(chains->limits, chain);
        if (leader) {
            chains_run_one(chains, leader, moves);
        }
        if (seen_set_draw(context->seen_set, &context->rng, chains->here)) {
            chains_run_one(chains, chains->here, moves);
        }
    }
    for (size_t chain = 0; chain < HISTORY_CHAINS && history_width(history); chain++) {
        chains_run_one(chains, history_draw(history, &context->rng, HISTORY_DEPTH), moves);
    }
    return chains->expected_better;
}
