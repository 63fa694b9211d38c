// Simulated annealing on the cost model: chains roam the valid configurations with expected
// improvement as their energy, and only their best find is measured.
#include "base/hash.h"
#include "search/model/model.h"

static const float RANDOM_STARTS = 1.0F;
static const float CHAINS = 6.0F;
static const float MOVES = 50.0F;
static const float HEAT = 0.3F;

static const float PER_KNOB = 4.0F;
enum {
    MEMO_SLOTS = 1024
};
struct memo {
    uint64_t key;
    float merit;
};
struct annealer {
    struct memo memos[MEMO_SLOTS];
    struct terrain *terrain;
    struct model *model;
    uint32_t *here;
    uint32_t *next;
    struct proposal *out;
    float best_merit;
};

static void *create(struct terrain *terrain)
{
    struct annealer *annealer = xcalloc(1, sizeof *annealer);
    annealer->terrain = terrain;
    annealer->model = model_new(terrain->space);
    annealer->here = space_config_new(terrain->space);
    annealer->next = space_config_new(terrain->space);
    return annealer;
}

static void destroy(void *state)
{
    struct annealer *annealer = state;
    model_free(annealer->model);
    free(annealer->here);
    free(annealer->next);
    free(annealer);
}

static float visit(struct annealer *annealer, const uint32_t *config)
{
    uint64_t key = hash_quick(config, space_config_size(annealer->terrain->space));
    struct memo *memo = &annealer->memos[key % MEMO_SLOTS];
    if (memo->key == key) {
        return memo->merit;
    }
    struct appraisal appraisal = model_appraise(annealer->model, config);
    *memo = (struct memo){key, appraisal.merit};
    if (appraisal.merit > annealer->best_merit &&
        ledger_standing(annealer->terrain->ledger, config) == STANDING_UNSEEN) {
        annealer->best_merit = appraisal.merit;
        annealer->out->promising = appraisal.promising;
        memcpy(annealer->out->config, config, space_config_size(annealer->terrain->space));
    }
    return appraisal.merit;
}

static void run_chain(struct annealer *annealer)
{
    struct terrain *terrain = annealer->terrain;
    float merit = visit(annealer, annealer->here);
    float moves = fmaxf(MOVES, PER_KNOB * space_knob_count(terrain->space));
    for (int move = 0; move < moves; move++) {
        if (!walker_move(terrain->walker, &terrain->rng, annealer->here, annealer->next)) {
            return;
        }
        float temperature = HEAT * (1 - move / moves);
        float next_merit = visit(annealer, annealer->next);
        if (next_merit >= merit + temperature * logf(1 - rng_unit(&terrain->rng))) {
            memcpy(annealer->here, annealer->next, space_config_size(terrain->space));
            merit = next_merit;
        }
    }
}

static enum ask ask(void *state, struct proposal *out)
{
    struct annealer *annealer = state;
    struct terrain *terrain = annealer->terrain;
    const struct trials *trials = model_trials(annealer->model);
    if (!ledger_draw(terrain->ledger, &terrain->rng, out->config)) {
        return ASK_EXHAUSTED;
    }
    model_update(annealer->model);
    if (trials->count < RANDOM_STARTS && !history_width(model_history(annealer->model))) {
        return ASK_READY;
    }
    annealer->out = out;
    memset(annealer->memos, 0, sizeof annealer->memos);
    annealer->best_merit = -INFINITY;
    for (size_t chain = 0; chain < CHAINS; chain++) {
        if (chain % 2 == 0 && chain / 2 < trials->count) {
            memcpy(annealer->here, trials->ranked[chain / 2]->config, trials->config_size);
        } else {
            ledger_draw(terrain->ledger, &terrain->rng, annealer->here);
        }
        run_chain(annealer);
    }
    for (int i = 0; i < 3; i++) {
        const uint32_t *c = history_draw(model_history(annealer->model), &terrain->rng);
        if (c && space_allows(terrain->space, c)) {
            memcpy(annealer->here, c, trials->config_size);
            run_chain(annealer);
        }
    }
    return ASK_READY;
}

static void reserve(void *state, const uint32_t *config)
{
    model_reserve(((struct annealer *)state)->model, config);
}

static void tell(void *state, const uint32_t *config, struct result result)
{
    model_tell(((struct annealer *)state)->model, config, result);
}

static void discard(void *state, const uint32_t *config)
{
    model_forget(((struct annealer *)state)->model, config);
}

static void hint(void *state, uint64_t source, const uint32_t *config, struct result result)
{
    history_add(model_history(((struct annealer *)state)->model), source, config, result);
}

const struct strategy_ops strategy_anneal = {
    .name = "anneal",
    .create = create,
    .destroy = destroy,
    .ask = ask,
    .reserve = reserve,
    .tell = tell,
    .discard = discard,
    .hint = hint,
};
