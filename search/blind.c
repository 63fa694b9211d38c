// The strategies that ignore results.
#include "search/strategy.h"

static enum ask ask_random(void *state, struct proposal *out)
{
    struct search_context *context = state;
    return seen_set_draw(context->seen_set, &context->rng, out->config) ? ASK_READY : ASK_EXHAUSTED;
}

static enum ask ask_exhaustive(void *state, struct proposal *out)
{
    struct search_context *context = state;
    return seen_set_next(context->seen_set, out->config) ? ASK_READY : ASK_EXHAUSTED;
}

const struct strategy_ops strategy_random = {
    .name = "random",
    .ask = ask_random,
};

const struct strategy_ops strategy_exhaustive = {
    .name = "exhaustive",
    .never_converges = true,
    .ask = ask_exhaustive,
};
