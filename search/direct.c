// Classic simulated annealing: one chain, each step of which is a measurement.
#include "search/strategy.h"

enum {
    MAX_MOVES = 64,      // Tries at an unseen neighbour, before starting afresh.
    COOLING_STEPS = 100, // The chain is then reheated.
};

// A step that is worse by this fraction is taken one time in e.
static const double HOT = 0.3;
static const double COLD = 0.01;

struct chain {
    struct search_context *context;
    uint32_t *current;
    double cost; // Of `current`. Infinite while there is none.
    uint32_t *proposed;
    bool has_proposed;
    size_t steps;
};

static void *create(struct search_context *context)
{
    struct chain *chain = xcalloc(1, sizeof *chain);
    chain->context = context;
    chain->current = space_config_new(context->space);
    chain->proposed = space_config_new(context->space);
    chain->cost = INFINITY;
    return chain;
}

static void destroy(void *state)
{
    struct chain *chain = state;
    free(chain->current);
    free(chain->proposed);
    free(chain);
}

static bool find_neighbour(struct chain *chain, uint32_t *config)
{
    struct search_context *context = chain->context;
    for (int move = 0; move < MAX_MOVES && isfinite(chain->cost); move++) {
        if (!walker_move(context->walker, &context->rng, chain->current, config)) {
            return false;
        }
        if (seen_set_state(context->seen_set, config) == CONFIG_UNSEEN) {
            return true;
        }
    }
    return false;
}

static enum ask ask(void *state, struct proposal *out)
{
    struct chain *chain = state;
    struct search_context *context = chain->context;
    if (chain->has_proposed &&
        seen_set_state(context->seen_set, chain->proposed) == CONFIG_PENDING) {
        return ASK_WAIT;
    }
    if (!find_neighbour(chain, out->config)) {
        chain->cost = INFINITY;
        if (!seen_set_draw(context->seen_set, &context->rng, out->config)) {
            return ASK_EXHAUSTED;
        }
    }
    memcpy(chain->proposed, out->config, space_config_size(context->space));
    chain->has_proposed = true;
    return ASK_READY;
}

static bool accepts(struct chain *chain, double cost)
{
    if (cost <= chain->cost) {
        return true;
    }
    double cooled = (double)(chain->steps % COOLING_STEPS) / COOLING_STEPS;
    double temperature = HOT * pow(COLD / HOT, cooled);
    double loss = (cost - chain->cost) / fmax(fabs(cost), fabs(chain->cost));
    return rng_unit(&chain->context->rng) < exp(-loss / temperature);
}

static void tell(void *state, const uint32_t *config, struct search_result result)
{
    struct chain *chain = state;
    chain->steps++;
    if (outcome_has_time(result.status) && result.excess <= 0 && accepts(chain, result.cost)) {
        memcpy(chain->current, config, space_config_size(chain->context->space));
        chain->cost = result.cost;
    }
}

const struct strategy_ops strategy_anneal_direct = {
    .name = "anneal-direct",
    .create = create,
    .destroy = destroy,
    .ask = ask,
    .tell = tell,
};
