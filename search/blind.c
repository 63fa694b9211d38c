// The strategies that ignore results.
#include "search/strategy.h"

static enum ask ask_random(void *state, struct proposal *out)
{
    struct terrain *terrain = state;
    return ledger_draw(terrain->ledger, &terrain->rng, out->config) ? ASK_READY : ASK_EXHAUSTED;
}

static enum ask ask_exhaustive(void *state, struct proposal *out)
{
    struct terrain *terrain = state;
    return ledger_next(terrain->ledger, out->config) ? ASK_READY : ASK_EXHAUSTED;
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
