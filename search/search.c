#include "search/search.h"

#include <stdio.h>

#include "base/hash.h"
#include "schema/records/device.h"
#include "search/progress.h"
#include "search/pruning.h"
#include "search/stop_rule.h"

const struct strategy_ops *const strategies[] = {
    &strategy_anneal, &strategy_anneal_direct, &strategy_random, &strategy_exhaustive, NULL,
};

// A task that can copy another's finds gains little by exploring for itself. Saying so makes one of
// a job's shapes explore for all of them.
static const double FOLLOWER_GAIN = 0.2;

struct search {
    const struct strategy_ops *ops;
    void *state;
    struct search_context context;
    struct search_progress progress;
    double space_size;
    struct pruning *pruning; // May be null.
    const struct stop_rule *stop_rule;
    bool is_winding_down;
    size_t next_start;
    size_t pending_count;
};

const struct strategy_ops *strategy_find(const char *name, struct error *err)
{
    struct suggestion suggestion = {.typed = name};
    for (size_t i = 0; strategies[i]; i++) {
        if (!name || strcmp(name, strategies[i]->name) == 0) {
            return strategies[i];
        }
        suggestion_offer(&suggestion, strategies[i]->name);
    }
    error_set(err, ERROR_INPUT, "unknown strategy '%s' (there are", name);
    for (size_t i = 0; strategies[i]; i++) {
        error_append(err, "%s %s", i ? "," : "", strategies[i]->name);
    }
    error_append(err, ")%s", suggestion_text(&suggestion).text);
    return NULL;
}

struct search *search_new(const struct strategy_ops *strategy, const struct space *space,
                          uint64_t seed)
{
    struct search *search = xcalloc(1, sizeof *search);
    struct walker *walker = walker_new(space);
    search->ops = strategy;
    search->stop_rule = &stop_rule_elsewhere;
    search->space_size = walker_size(walker).count;
    search->context = (struct search_context){
        .space = space,
        .walker = walker,
        .seen_set = seen_set_new(space, walker),
        .rng = {rng_mix(seed)},
    };
    search->state = strategy->create ? strategy->create(&search->context) : &search->context;
    return search;
}

void search_free(struct search *search)
{
    if (!search) {
        return;
    }
    if (search->ops->destroy) {
        search->ops->destroy(search->state);
    }
    for (size_t i = 0; i < search->context.start_count; i++) {
        free(search->context.starts[i]);
    }
    free(search->context.starts);
    pruning_free(search->pruning);
    progress_clear(&search->progress);
    seen_set_free(search->context.seen_set);
    walker_free(search->context.walker);
    free(search);
}

void search_set_device(struct search *search, const char *kind)
{
    struct cpu_vectors vectors = device_kind_vectors(kind);
    search->stop_rule = vectors.registers ? &stop_rule_on_cpu : &stop_rule_elsewhere;
    if (search->ops->set_device) {
        search->ops->set_device(search->state, vectors);
    }
}

void search_start_with(struct search *search, const uint32_t *config)
{
    uint32_t *copy = space_config_new(search->context.space);
    memcpy(copy, config, space_config_size(search->context.space));
    *ARRAY_PUSH(search->context.starts, search->context.start_count) = copy;
}

// Null once all have been seen.
static const uint32_t *next_start(struct search *search)
{
    for (; search->next_start < search->context.start_count; search->next_start++) {
        const uint32_t *start = search->context.starts[search->next_start];
        if (seen_set_state(search->context.seen_set, start) == CONFIG_UNSEEN) {
            return start;
        }
    }
    return NULL;
}

void search_prune_towards(struct search *search, const uint32_t *default_config)
{
    search->context.has_many_flags = true;
    search->pruning = pruning_new(&search->context, default_config);
}

void search_set_tolerance(struct search *search, double tolerance)
{
    if (search->pruning) {
        pruning_set_tolerance(search->pruning, tolerance);
        search->progress.noise = tolerance;
    }
}

void search_wind_down(struct search *search)
{
    search->is_winding_down = true;
}

// Pending trials hide what the model expects of their neighbours, so they lengthen the wait.
static bool model_expects_no_gain(const struct search *search)
{
    double idle = progress_trials_since_gain(&search->progress) - search->pending_count / 2.0;
    return search->ops->expected_better && idle >= search->stop_rule->least_idle &&
           stop_rule_holds(search->stop_rule, search->space_size, idle,
                           search->ops->expected_better(search->state));
}

static bool has_converged(const struct search *search)
{
    return !search->ops->never_converges &&
           progress_outlook(&search->progress, search->space_size).converged;
}

// Pruning goes first once it is due. The strategy has the trials that it leaves.
static enum ask propose(struct search *search, struct proposal *proposal)
{
    bool is_due = search->pruning && (search->is_winding_down || has_converged(search));
    enum ask answer = is_due ? pruning_ask(search->pruning, proposal->config) : ASK_EXHAUSTED;
    proposal->promising = answer == ASK_READY;
    return answer == ASK_EXHAUSTED ? search->ops->ask(search->state, proposal) : answer;
}

enum ask search_ask(struct search *search, uint32_t *config, bool *promising)
{
    struct proposal proposal = {.config = config};
    const uint32_t *start = next_start(search);
    if (start) {
        memcpy(config, start, space_config_size(search->context.space));
    }
    enum ask answer = start ? ASK_READY : propose(search, &proposal);
    if (answer == ASK_READY) {
        search_reserve(search, config);
    }
    *promising = proposal.promising;
    return answer;
}

bool search_reserve(struct search *search, const uint32_t *config)
{
    if (seen_set_state(search->context.seen_set, config) != CONFIG_UNSEEN) {
        return false;
    }
    seen_set_mark(search->context.seen_set, config, CONFIG_PENDING);
    search->pending_count++;
    if (search->ops->reserve) {
        search->ops->reserve(search->state, config);
    }
    return true;
}

// A cost that is not a number ranks with the failures.
static struct search_result checked(struct search_result result)
{
    if (outcome_has_time(result.status) && !isfinite(result.cost)) {
        result.status = OUTCOME_WRONG;
    }
    return result;
}

void search_tell(struct search *search, const uint32_t *config, enum outcome_status status,
                 double cost)
{
    search_tell_result(search, config, (struct search_result){status, cost, -INFINITY});
}

void search_tell_result(struct search *search, const uint32_t *config, struct search_result result)
{
    result = checked(result);
    enum config_state before = seen_set_mark(search->context.seen_set, config, CONFIG_TOLD);
    search->pending_count -= before == CONFIG_PENDING;
    uint64_t key = hash_quick(config, space_config_size(search->context.space));
    progress_note(&search->progress, key, result, before == CONFIG_TOLD);
    if (search->pruning) {
        pruning_tell(search->pruning, config, result);
    }
    if (search->ops->tell) {
        search->ops->tell(search->state, config, result);
    }
}

void search_charge(struct search *search, const uint32_t *config, struct expense expense)
{
    if (search->ops->charge) {
        search->ops->charge(search->state, config, expense);
    }
}

void search_discard(struct search *search, const uint32_t *config)
{
    enum config_state before = seen_set_mark(search->context.seen_set, config, CONFIG_DISCARDED);
    search->pending_count -= before == CONFIG_PENDING;
    if (search->pruning) {
        pruning_tell(search->pruning, config, (struct search_result){.status = OUTCOME_WRONG});
    }
    if (search->ops->discard) {
        search->ops->discard(search->state, config);
    }
}

void search_hint(struct search *search, uint64_t source, const uint32_t *config,
                 enum outcome_status status, double cost)
{
    if (search->ops->hint) {
        search->ops->hint(search->state, source, config,
                          checked((struct search_result){status, cost, -INFINITY}));
    }
}

struct outlook search_outlook(struct search *search)
{
    struct outlook outlook = progress_outlook(&search->progress, search->space_size);
    outlook.converged = has_converged(search);
    if (!outlook.converged && model_expects_no_gain(search)) {
        outlook.converged = true;
        snprintf(outlook.reason, sizeof outlook.reason,
                 "no gain in the last %zu trials, and the model expects none",
                 progress_trials_since_gain(&search->progress));
    }
    outlook.converged &= !next_start(search);
    if (search->pruning) {
        outlook.converged &= pruning_is_done(search->pruning);
        outlook.pruned = pruning_result(search->pruning, &outlook.pruned_cost);
    }
    if (search->ops->follows && search->ops->follows(search->state)) {
        outlook.likely_gain *= FOLLOWER_GAIN;
    }
    return outlook;
}
