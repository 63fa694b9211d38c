// The default strategy: whether history, the sparse model or annealing on the cost model proposes.
#include "search/chains.h"
#include "search/model/sparse.h"

enum {
    SPARSE_ATTEMPTS = 3,
    SPARSE_EXPLOIT_TURNS = 4, // One in so many.

    WARM_START_TURNS = 40,
    WARM_START_DEPTH = 3,
    WARM_START_MOVES = 150,
};

// A start list knows more than rules of thumb do.
static const float BELIEF_WITH_STARTS = 0.5F;

// The weight of the newest estimate of how many configurations would beat the best.
static const float ESTIMATE_WEIGHT = 0.4F;

// A model that is fitted to stored trials, all at once, differs a little from the one that chose
// them. A finished task should not start again for that.
static const float RESUMED_DISCOUNT = 0.3F;

struct annealer {
    struct search_context *context;
    size_t config_size;
    struct model *model;
    struct limit_model *limits;
    struct chains *chains;
    float expected_better;    // NaN until the chains have run.
    bool is_estimate_current; // No result has come since.
    uint32_t *here;
    uint32_t *next;
};

static void *create(struct search_context *context)
{
    struct annealer *annealer = xcalloc(1, sizeof *annealer);
    annealer->context = context;
    annealer->config_size = space_config_size(context->space);
    annealer->model = model_new(context->space);
    annealer->limits = limit_model_new(context->space, annealer->model);
    annealer->chains = chains_new(context, annealer->model, annealer->limits);
    annealer->expected_better = NAN;
    annealer->here = space_config_new(context->space);
    annealer->next = space_config_new(context->space);
    return annealer;
}

static void destroy(void *state)
{
    struct annealer *annealer = state;
    chains_free(annealer->chains);
    limit_model_free(annealer->limits);
    model_free(annealer->model);
    free(annealer->here);
    free(annealer->next);
    free(annealer);
}

// The source of history that has got further than this search, if any.
static const struct trials *leader_of(const struct annealer *annealer)
{
    const struct trials *largest = history_largest(model_history(annealer->model));
    return largest && largest->count > model_turn(annealer->model) ? largest : NULL;
}

// Another shape's or device's winner is often ours too, or is one knob away and slow until that
// knob is put right. So the leader's winner is always tried, and every other early proposal looks
// only at the sources' winners and their neighbours.
static void warm_start(struct annealer *annealer)
{
    size_t turn = model_turn(annealer->model);
    const struct trials *leader = leader_of(annealer);
    if (leader && turn > 0) {
        chains_run_one(annealer->chains, leader->ranked[0]->config, 0);
    }
    if (chains_have_proposal(annealer->chains) || turn >= WARM_START_TURNS || turn % 2) {
        return;
    }
    const struct history *history = model_history(annealer->model);
    for (int move = 0; move < WARM_START_MOVES; move++) {
        chains_run_one(annealer->chains,
                       history_draw(history, &annealer->context->rng, WARM_START_DEPTH), 1);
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

static void prepare_chains(struct annealer *annealer, struct proposal *out)
{
    model_set_belief(annealer->model, annealer->context->start_count ? BELIEF_WITH_STARTS : 1);
    limit_model_update(annealer->limits);
    chains_reset(annealer->chains, out);
}

static void run_chains(struct annealer *annealer)
{
    float estimate = chains_run_all(annealer->chains);
    if (annealer->is_estimate_current) {
        return;
    }
    annealer->is_estimate_current = true;
    annealer->expected_better =
        isnan(annealer->expected_better)
            ? RESUMED_DISCOUNT * estimate
            : ESTIMATE_WEIGHT * estimate + (1 - ESTIMATE_WEIGHT) * annealer->expected_better;
}

// The random draw stands if the chains meet nothing unseen.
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
    prepare_chains(annealer, out);
    if (model_trusts_history(annealer->model)) {
        warm_start(annealer);
    }
    if (!chains_have_proposal(annealer->chains)) {
        run_chains(annealer);
    }
    return ASK_READY;
}

// The cost model has too few of the turns among many flags to be trusted with this.
static double expected_better(void *state)
{
    struct annealer *annealer = state;
    if (annealer->context->has_many_flags) {
        return INFINITY;
    }
    if (isnan(annealer->expected_better)) {
        struct proposal unused = {.config = annealer->next};
        prepare_chains(annealer, &unused);
        run_chains(annealer);
    }
    return annealer->expected_better;
}

static struct model *model_of(void *state)
{
    return ((struct annealer *)state)->model;
}

static struct limit_model *limits_of(void *state)
{
    return ((struct annealer *)state)->limits;
}

static void set_device(void *state, struct cpu_vectors vectors)
{
    model_set_device(model_of(state), vectors);
}

static void reserve(void *state, const uint32_t *config)
{
    model_reserve(model_of(state), config);
    limit_model_reserve(limits_of(state), config);
}

static void tell(void *state, const uint32_t *config, struct search_result result)
{
    ((struct annealer *)state)->is_estimate_current = false;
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
    .set_device = set_device,
    .ask = ask,
    .reserve = reserve,
    .tell = tell,
    .charge = charge,
    .discard = discard,
    .hint = hint,
    .expected_better = expected_better,
    .follows = follows,
};
