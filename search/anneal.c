// Simulated annealing on the cost model: chains roam the valid configurations with expected
// improvement as their energy, and only their best find is measured.
#include "base/hash.h"
#include "search/model/limit_model.h"
#include "search/model/sparse.h"

enum {
    CHAINS = 3, // From the best trials, and as many from anywhere.
    MOVES_PER_FEATURE = 4,
    MIN_MOVES = 50,
    MAX_MOVES = 150,
    CACHE_SLOTS = 1024,

    HISTORY_CHAINS = 2,
    HISTORY_DEPTH = 32, // They start from among this many of a source's best.

    SPARSE_ATTEMPTS = 3,
    SPARSE_EXPLOIT_TURNS = 4, // One in so many.

    WARM_START_TURNS = 40,
    WARM_START_DEPTH = 3,
    WARM_START_MOVES = 150,
};

// A chain's first temperature, in units of acquisition value. It falls to zero.
static const float FIRST_TEMPERATURE = 0.3F;

struct cache_entry {
    uint64_t key;
    float acquisition_value;
};

struct annealer {
    struct search_context *context;
    size_t config_size;
    struct model *model;
    struct limit_model *limits;
    uint32_t *here;
    uint32_t *next;

    // Of the present proposal.
    struct proposal *out;
    float best_acquisition_value;
    struct cache_entry cache[CACHE_SLOTS];
};

static void *create(struct search_context *context)
{
    struct annealer *annealer = xcalloc(1, sizeof *annealer);
    annealer->context = context;
    annealer->config_size = space_config_size(context->space);
    annealer->model = model_new(context->space);
    annealer->limits = limit_model_new(context->space, annealer->model);
    annealer->here = space_config_new(context->space);
    annealer->next = space_config_new(context->space);
    return annealer;
}

static void destroy(void *state)
{
    struct annealer *annealer = state;
    limit_model_free(annealer->limits);
    model_free(annealer->model);
    free(annealer->here);
    free(annealer->next);
    free(annealer);
}

// A valid configuration's acquisition value. The best unseen one becomes the proposal.
static float visit(struct annealer *annealer, const uint32_t *config)
{
    uint64_t key = hash_quick(config, annealer->config_size);
    struct cache_entry *cached = &annealer->cache[key % CACHE_SLOTS];
    if (cached->key == key) {
        return cached->acquisition_value;
    }
    struct acquisition acquisition = limit_model_acquisition(annealer->limits, config);
    *cached = (struct cache_entry){key, acquisition.value};
    if (acquisition.value > annealer->best_acquisition_value &&
        seen_set_state(annealer->context->seen_set, config) == CONFIG_UNSEEN) {
        annealer->best_acquisition_value = acquisition.value;
        annealer->out->promising = acquisition.promising;
        memcpy(annealer->out->config, config, annealer->config_size);
    }
    return acquisition.value;
}

// If `start` is invalid, the first move leads to a valid configuration near it.
static void run_chain(struct annealer *annealer, const uint32_t *start, int moves)
{
    struct search_context *context = annealer->context;
    memmove(annealer->here, start, annealer->config_size);
    float acquisition_value =
        space_allows(context->space, start) ? visit(annealer, start) : -INFINITY;
    for (int move = 0; move < moves; move++) {
        if (!walker_move(context->walker, &context->rng, annealer->here, annealer->next)) {
            return;
        }
        float temperature = FIRST_TEMPERATURE * (moves - move) / moves;
        float next_acquisition_value = visit(annealer, annealer->next);
        if (next_acquisition_value >=
            acquisition_value + temperature * logf(1 - rng_unit(&context->rng))) {
            memcpy(annealer->here, annealer->next, annealer->config_size);
            acquisition_value = next_acquisition_value;
        }
    }
}

static void run_chains(struct annealer *annealer)
{
    struct search_context *context = annealer->context;
    const struct history *history = model_history(annealer->model);
    size_t feature_count;
    space_features(context->space, &feature_count);
    int moves = fmin(fmax(MOVES_PER_FEATURE * feature_count, MIN_MOVES), MAX_MOVES);
    for (size_t chain = 0; chain < CHAINS; chain++) {
        const uint32_t *leader = limit_model_leader(annealer->limits, chain);
        if (leader) {
            run_chain(annealer, leader, moves);
        }
        seen_set_draw(context->seen_set, &context->rng, annealer->here);
        run_chain(annealer, annealer->here, moves);
    }
    for (size_t chain = 0; chain < HISTORY_CHAINS && history_width(history); chain++) {
        run_chain(annealer, history_draw(history, &context->rng, HISTORY_DEPTH), moves);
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
    return annealer->best_acquisition_value > -INFINITY;
}

// Another shape's or device's winner is often ours too, or is one knob away and slow until that
// knob is put right. So the leader's winner is always tried, and every other early proposal looks
// only at the sources' winners and their neighbours.
static void warm_start(struct annealer *annealer)
{
    size_t turn = model_turn(annealer->model);
    const struct trials *leader = leader_of(annealer);
    if (leader && turn > 0) {
        run_chain(annealer, leader->ranked[0]->config, 0);
    }
    if (has_proposal(annealer) || turn >= WARM_START_TURNS || turn % 2) {
        return;
    }
    const struct history *history = model_history(annealer->model);
    for (int move = 0; move < WARM_START_MOVES; move++) {
        run_chain(annealer, history_draw(history, &annealer->context->rng, WARM_START_DEPTH), 1);
    }
}

// The sparse model knows nothing of limits, history or large knobs. Beside those it has every other
// turn.
static bool is_sparse_turn(const struct annealer *annealer)
{
    const struct space *space = annealer->context->space;
    const struct trials *trials = model_trials(annealer->model);
    if (!annealer->context->has_many_flags || trials->count == 0) {
        return false;
    }
    bool suffices = !isfinite(trials->ranked[0]->result.excess) &&
                    !history_largest(model_history(annealer->model));
    for (size_t knob = 0; knob < space_knob_count(space); knob++) {
        suffices &= space_choice_count(space, knob) <= SPARSE_MOST_CHOICES;
    }
    return suffices || model_turn(annealer->model) % 2;
}

// False if it finds nothing unseen.
static bool propose_sparsely(struct annealer *annealer, uint32_t *out)
{
    struct search_context *context = annealer->context;
    const struct trials *trials = model_trials(annealer->model);
    const uint32_t *best = limit_model_leader(annealer->limits, 0);
    for (int attempt = 0; best && attempt < SPARSE_ATTEMPTS; attempt++) {
        bool exploits = attempt == 0 && trials->count % SPARSE_EXPLOIT_TURNS == 0;
        sparse_propose(context->space, trials, best, exploits, &context->rng, annealer->here);
        memcpy(annealer->next, annealer->here, annealer->config_size);
        if ((space_allows(context->space, annealer->here) ||
             walker_move(context->walker, &context->rng, annealer->here, annealer->next)) &&
            seen_set_state(context->seen_set, annealer->next) == CONFIG_UNSEEN) {
            memcpy(out, annealer->next, annealer->config_size);
            return true;
        }
    }
    return false;
}

// The random draw stands if there is nothing to go on yet, or the chains meet nothing unseen.
static enum ask ask(void *state, struct proposal *out)
{
    struct annealer *annealer = state;
    struct search_context *context = annealer->context;
    if (!seen_set_draw(context->seen_set, &context->rng, out->config)) {
        return ASK_EXHAUSTED;
    }
    if (is_sparse_turn(annealer) && propose_sparsely(annealer, out->config)) {
        return ASK_READY;
    }
    limit_model_update(annealer->limits);
    annealer->out = out;
    annealer->best_acquisition_value = -INFINITY;
    memset(annealer->cache, 0, sizeof annealer->cache);
    if (model_trusts_history(annealer->model)) {
        warm_start(annealer);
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

static struct limit_model *limits_of(void *state)
{
    return ((struct annealer *)state)->limits;
}

static void reserve(void *state, const uint32_t *config)
{
    model_reserve(model_of(state), config);
    limit_model_reserve(limits_of(state), config);
}

static void tell(void *state, const uint32_t *config, struct search_result result)
{
    model_tell(model_of(state), config, result);
    limit_model_tell(limits_of(state), config, result);
}

static void charge(void *state, const uint32_t *config, struct expense expense)
{
    build_time_model_add(model_build_time_model(model_of(state)), config, expense);
}

static void discard(void *state, const uint32_t *config)
{
    model_forget(model_of(state), config);
    limit_model_forget(limits_of(state), config);
}

static void hint(void *state, uint64_t source, const uint32_t *config, struct search_result result)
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
