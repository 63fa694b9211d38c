// The strategies that ignore results.
#include "search/strategy.h"

static enum ask ask_random(void *state, struct proposal *out)
{
    struct search_context *search_context = state;
    return seen_set_draw(search_context->seen_set, &search_context->rng, out->config)
               ? ASK_READY
               : ASK_EXHAUSTED;
}

static enum ask ask_exhaustive(void *state, struct proposal *out)
{
    struct search_context *search_context = state;
    return seen_set_next(search_context->seen_set, out->config) ? ASK_READY : ASK_EXHAUSTED;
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
