// Simulated annealing on the cost model: chains roam the valid configurations with expected
// improvement as their energy, and only their best find is measured.
#include "base/hash.h"
#include "search/model/model.h"

enum {
    CHAINS = 3, // From the best trials, and as many from anywhere.
    MOVES_PER_FEATURE = 4,
    MIN_MOVES = 50,
    MAX_MOVES = 150,
    MEMO_SLOTS = 1024,

    HISTORY_CHAINS = 2,
    HISTORY_DEPTH = 32, // They start from among this many of a source's best.

    SCOUT_TURNS = 40,
    SCOUT_DEPTH = 3,
    SCOUT_MOVES = 150,
};

// A chain's first temperature, in units of merit. It falls to zero.
static const float HEAT = 0.3F;

struct memo {
    uint64_t key;
    float merit;
};

struct annealer {
    struct terrain *terrain;
    size_t config_size;
    struct model *model;
    uint32_t *here;
    uint32_t *next;

    // Of the present proposal.
    struct proposal *out;
    float best_merit;
    struct memo memos[MEMO_SLOTS];
};

static void *create(struct terrain *terrain)
{
    struct annealer *annealer = xcalloc(1, sizeof *annealer);
    annealer->terrain = terrain;
    annealer->config_size = space_config_size(terrain->space);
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

// A valid configuration's merit. The best unseen one becomes the proposal.
static float visit(struct annealer *annealer, const uint32_t *config)
{
    uint64_t key = hash_quick(config, annealer->config_size);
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
        memcpy(annealer->out->config, config, annealer->config_size);
    }
    return appraisal.merit;
}

// If `start` is invalid, the first move leads to a valid configuration near it.
static void run_chain(struct annealer *annealer, const uint32_t *start, int moves)
{
    struct terrain *terrain = annealer->terrain;
    memmove(annealer->here, start, annealer->config_size);
    float merit = space_allows(terrain->space, start) ? visit(annealer, start) : -INFINITY;
    for (int move = 0; move < moves; move++) {
        if (!walker_move(terrain->walker, &terrain->rng, annealer->here, annealer->next)) {
            return;
        }
        float temperature = HEAT * (moves - move) / moves;
        float next_merit = visit(annealer, annealer->next);
        if (next_merit >= merit + temperature * logf(1 - rng_unit(&terrain->rng))) {
            memcpy(annealer->here, annealer->next, annealer->config_size);
            merit = next_merit;
        }
    }
}

static void run_chains(struct annealer *annealer)
{
    struct terrain *terrain = annealer->terrain;
    const struct trials *trials = model_trials(annealer->model);
    const struct history *history = model_history(annealer->model);
    size_t feature_count;
    space_features(terrain->space, &feature_count);
    int moves = fmin(fmax(MOVES_PER_FEATURE * feature_count, MIN_MOVES), MAX_MOVES);
    for (size_t chain = 0; chain < CHAINS; chain++) {
        if (chain < trials->count) {
            run_chain(annealer, trials->ranked[chain]->config, moves);
        }
        ledger_draw(terrain->ledger, &terrain->rng, annealer->here);
        run_chain(annealer, annealer->here, moves);
    }
    for (size_t chain = 0; chain < HISTORY_CHAINS && history_width(history); chain++) {
        run_chain(annealer, history_draw(history, &terrain->rng, HISTORY_DEPTH), moves);
    }
}

// The source of history that has got further than this search, if any.
static const struct trials *leader_of(const struct annealer *annealer)
{
    const struct trials *largest = history_largest(model_history(annealer->model));
    return largest && largest->count > model_turn(annealer->model) ? largest : NULL;
}

static bool has_proposal(const struct annealer *annealer)
{
    return annealer->best_merit > -INFINITY;
}

// Another shape's or device's winner is often ours too, or is one knob away and slow until that
// knob is put right. So the leader's winner is always tried, and every other early proposal looks
// only at the sources' winners and their neighbours.
static void scout(struct annealer *annealer)
{
    size_t turn = model_turn(annealer->model);
    const struct trials *leader = leader_of(annealer);
    if (leader && turn > 0) {
        run_chain(annealer, leader->ranked[0]->config, 0);
    }
    if (has_proposal(annealer) || turn >= SCOUT_TURNS || turn % 2) {
        return;
    }
    const struct history *history = model_history(annealer->model);
    for (int move = 0; move < SCOUT_MOVES; move++) {
        run_chain(annealer, history_draw(history, &annealer->terrain->rng, SCOUT_DEPTH), 1);
    }
}

// The random draw stands if there is nothing to go on yet, or the chains meet nothing unseen.
static enum ask ask(void *state, struct proposal *out)
{
    struct annealer *annealer = state;
    struct terrain *terrain = annealer->terrain;
    if (!ledger_draw(terrain->ledger, &terrain->rng, out->config)) {
        return ASK_EXHAUSTED;
    }
    model_update(annealer->model);
    annealer->out = out;
    annealer->best_merit = -INFINITY;
    memset(annealer->memos, 0, sizeof annealer->memos);
    if (model_trusts_history(annealer->model)) {
        scout(annealer);
    }
    if (!has_proposal(annealer) && model_turn(annealer->model) > 0) {
        run_chains(annealer);
    }
    return ASK_READY;
}

static struct model *model_of(void *state)
{
    return ((struct annealer *)state)->model;
}

static void reserve(void *state, const uint32_t *config)
{
    model_reserve(model_of(state), config);
}

static void tell(void *state, const uint32_t *config, struct result result)
{
    model_tell(model_of(state), config, result);
}

static void charge(void *state, const uint32_t *config, struct expense expense)
{
    outlay_add(model_outlay(model_of(state)), config, expense);
}

static void discard(void *state, const uint32_t *config)
{
    model_forget(model_of(state), config);
}

static void hint(void *state, uint64_t source, const uint32_t *config, struct result result)
{
    history_add(model_history(model_of(state)), source, config, result);
}

static bool follows(void *state)
{
    return leader_of(state) != NULL;
}

const struct strategy_ops strategy_anneal = {
    .name = "anneal",
    .create = create,
    .destroy = destroy,
    .ask = ask,
    .reserve = reserve,
    .tell = tell,
    .charge = charge,
    .discard = discard,
    .hint = hint,
    .follows = follows,
};
