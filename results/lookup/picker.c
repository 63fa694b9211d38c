#include "results/lookup/picker.h"

#include "results/lookup/sources.h"
#include "schema/store/transfer.h"
#include "space/spec/audit.h"

// The work on one tuned shape.
struct pass {
    struct picker *picker;
    bool borrowed;
    struct shape tuned_shape;
    struct space *tuned_space;   // That of a borrowed shape. May be null.
    const char *audit_terms;     // On the tuned shape. Null if unknown.
    const struct source *source; // The one being read.
    enum miss miss;
};

static void note_miss(struct pass *pass, enum miss miss)
{
    pass->miss = miss > pass->miss ? miss : pass->miss;
}

// Only a configuration that is still valid on its own shape may be refitted to ours.
static bool refit(struct pass *pass, const char *json, uint32_t *choices)
{
    const struct space *space = pass->picker->answer->space;
    return pass->tuned_space && space_allows_json(pass->tuned_space, json, choices) &&
           space_config_fit(space, json, choices) && space_allows(space, choices);
}

// A knob that has gone is dropped, and a new one takes its default.
static bool fit_to_new_knobs(const struct space *space, const char *json, uint32_t *choices)
{
    struct error ignored;
    cJSON *old = json_parse(json, strlen(json), &ignored);
    uint32_t *fitted = space_config_new(space);
    bool ok = space_config_fit(space, json, fitted) && space_default(space, choices, &ignored);
    for (size_t i = 0; ok && i < space_knob_count(space); i++) {
        if (cJSON_GetObjectItemCaseSensitive(old, space_knob_name(space, i))) {
            choices[i] = fitted[i];
        }
    }
    cJSON_Delete(old);
    free(fitted);
    return ok && space_config_assign(space, &(struct strings){0}, choices, &ignored) &&
           space_allows(space, choices);
}

// Sets the pick's configuration, if the trial's suits the asked shape.
static bool adapt(struct pass *pass, const char *json, struct pick *pick)
{
    const struct space *space = pass->picker->answer->space;
    pick->choices = space ? space_config_new(space) : NULL;
    if (!space || space_allows_json(space, json, pick->choices)) {
        pick->config = xstrdup(json);
    } else if (pass->picker->lookup->is_earlier
                   ? fit_to_new_knobs(space, json, pick->choices)
                   : pass->borrowed && refit(pass, json, pick->choices)) {
        pick->config = space_config_json(space, pick->choices);
    }
    bool measured_here = !pass->borrowed && !pass->source->old_compiler;
    return pick->config &&
           (measured_here || !map_find(&pass->picker->failed, pick->config, strlen(pick->config)));
}

static void pick_clear(struct pick *pick)
{
    free(pick->config);
    free(pick->choices);
    free(pick->assumptions);
    free(pick->metrics);
}

void answer_remove_pick(struct answer *answer, size_t index)
{
    pick_clear(&answer->picks[index]);
    ARRAY_REMOVE(answer->picks, answer->pick_count, index);
}

static void describe_source(struct answer *answer, const struct source *source)
{
    xstrset(&answer->task_compiler, source->task.compiler);
    xstrset(&answer->origin, source->task.origin);
    free(answer->objective.name);
    answer->objective = objective_copy(source->task.objective);
    answer->flops = source->task.flops;
}

// One task's trials come in order. Imports bring several tasks, and repeats of a configuration.
static void insert(struct pass *pass, struct pick *pick)
{
    struct answer *answer = pass->picker->answer;
    size_t place = answer->pick_count;
    while (pass->source->task.origin && place > 0 && pick->cost < answer->picks[place - 1].cost) {
        place--;
    }
    for (size_t i = 0; i < answer->pick_count; i++) {
        if (strcmp(answer->picks[i].config, pick->config) != 0) {
            continue;
        }
        if (i < place) {
            pick_clear(pick);
            return;
        }
        answer_remove_pick(answer, i);
    }
    answer->picks = array_grow(answer->picks, answer->pick_count, sizeof *pick);
    memmove(&answer->picks[place + 1], &answer->picks[place],
            (answer->pick_count++ - place) * sizeof *pick);
    answer->picks[place] = *pick;
    if (answer->pick_count > pass->picker->top) {
        pick_clear(&answer->picks[--answer->pick_count]);
    }
    if (place == 0) {
        describe_source(answer, pass->source);
    }
}

// What is past a limit here is not taken from an older compiler's task either.
static bool is_within_limits(struct pass *pass, const struct trial_record *trial)
{
    struct picker *picker = pass->picker;
    double excess =
        limits_excess((struct metric_limits){&picker->limits, &pass->tuned_shape}, &trial->outcome);
    if (excess > 0 && !pass->borrowed) {
        if (pass->miss < MISS_PAST_LIMITS || excess < picker->least_excess) {
            outcome_clear(&picker->nearest_miss);
            picker->nearest_miss = outcome_copy(&trial->outcome);
            picker->least_excess = excess;
        }
        note_miss(pass, MISS_PAST_LIMITS);
        map_put(&picker->failed, trial->config, strlen(trial->config), NULL);
    }
    return excess <= 0;
}

static bool consider(void *context, const struct trial_record *trial)
{
    struct pass *pass = context;
    const struct answer *answer = pass->picker->answer;
    size_t top = pass->picker->top;
    struct pick pick = {.cost = trial->cost};
    if (adapt(pass, trial->config, &pick) && is_within_limits(pass, trial)) {
        pick.metrics = xstrdup(trial->outcome.metrics);
        pick.spread = outcome_spread(&trial->outcome);
        pick.audited = !pass->borrowed && !pass->picker->lookup->is_earlier &&
                       trial_is_audited(trial, pass->audit_terms);
        pick.assumptions = pick.audited ? xstrdup(trial->assumptions) : NULL;
        insert(pass, &pick);
    } else {
        note_miss(pass, MISS_NONE_VALID);
        pick_clear(&pick);
    }
    return answer->pick_count < top ||
           (pass->source->task.origin && trial->cost < answer->picks[top - 1].cost);
}

static bool note_failure(void *context, const struct trial_record *trial)
{
    if (!outcome_has_time(trial->outcome.status)) {
        map_put(context, trial->config, strlen(trial->config), NULL);
    }
    return true;
}

// Files that were ranked by different metrics do not compare.
static bool is_comparable(const struct answer *answer, const struct source *source)
{
    return answer->pick_count == 0 || objective_equal(answer->objective, source->task.objective);
}

static bool is_finished(const struct pass *pass, const struct source *next)
{
    return pass->miss == MISS_DOUBTED ||
           (pass->picker->answer->pick_count > 0 && !next->task.origin);
}

static bool note_failures(struct pass *pass, const struct source *source, struct error *err)
{
    struct picker *picker = pass->picker;
    return pass->borrowed || source->task.origin ||
           store_each_trial(picker->lookup->store, source->task.id, TRIALS_BY_ARRIVAL, note_failure,
                            &picker->failed, err);
}

static bool note_cut_off(void *context, const struct trial_record *trial)
{
    bool *found = context;
    *found |= trial->outcome.status == OUTCOME_SLOW;
    return !*found;
}

// Under a looser limit than the spec's, a trial that was never audited may beat the winner.
static bool read_under_own_limits(struct pass *pass, struct error *err)
{
    const struct lookup *lookup = pass->picker->lookup;
    const struct task_record *task = &pass->source->task;
    bool *may_lack_trials = &pass->picker->answer->may_lack_trials;
    bool keeps_all = lookup->spec && spec_has_trade_offs(lookup->spec);
    *may_lack_trials |= !keeps_all && store_is_snapshot(lookup->store);
    return (keeps_all || store_each_trial(lookup->store, task->id, TRIALS_BY_ARRIVAL, note_cut_off,
                                          may_lack_trials, err)) &&
           store_each_trial(lookup->store, task->id, TRIALS_BY_RANK, consider, pass, err);
}

static bool read_source(struct pass *pass, const struct source *source, struct error *err)
{
    struct picker *picker = pass->picker;
    if (source->old_compiler && picker->reach == LOOKUP_EXACT) {
        note_miss(pass, MISS_OLD_COMPILER);
        return true;
    }
    if (source->task.doubted) {
        note_miss(pass, MISS_DOUBTED);
        return true;
    }
    note_miss(pass, MISS_NO_OK_TRIAL);
    pass->source = source;
    bool ok = picker->answer->has_own_limits
                  ? read_under_own_limits(pass, err)
                  : store_each_winner_first(picker->lookup->store, source->task.id,
                                            pass->audit_terms, consider, pass, err);
    return ok && (picker->answer->pick_count > 0 || note_failures(pass, source, err));
}

// What has failed with the compiler in force is known even if its task is read last.
static bool read_sources(struct pass *pass, const struct sources *sources, struct error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < sources->count; i++) {
        const struct source *source = &sources->items[i];
        ok = !source->deferred || source->old_compiler || note_failures(pass, source, err);
    }
    for (size_t i = 0; ok && i < sources->count && !is_finished(pass, &sources->items[i]); i++) {
        ok = !is_comparable(pass->picker->answer, &sources->items[i]) ||
             read_source(pass, &sources->items[i], err);
    }
    return ok;
}

bool picker_shape(struct picker *picker, const char *tuned, bool borrowed, struct error *err)
{
    const struct lookup *lookup = picker->lookup;
    const struct task_filter filter = {.kernel = lookup->kernel,
                                       .version = lookup->version,
                                       .shape = tuned,
                                       .device = lookup->device};
    struct pass pass = {.picker = picker, .borrowed = borrowed};
    struct sources sources;
    bool ok = sources_read(lookup->store, &filter, lookup->compiler, &sources, err) &&
              (picker->limits.count == 0 || shape_from_json(&pass.tuned_shape, tuned, err));
    if (borrowed && lookup->spec && sources.count > 0) {
        pass.tuned_space =
            lookup_tuned_space(lookup->spec, lookup->knobs, tuned, lookup->description);
    }
    const struct space *space = borrowed ? pass.tuned_space : picker->answer->space;
    const struct digest_hex terms =
        space ? spec_audit_terms(lookup->spec, space) : (struct digest_hex){0};
    pass.audit_terms = space ? terms.text : NULL;
    pass.miss = sources.has_other_versions ? MISS_OTHER_VERSION : MISS_UNTUNED;
    ok = ok && read_sources(&pass, &sources, err);
    if (!borrowed) {
        picker->miss = pass.miss;
    }
    sources_clear(&sources);
    space_free(pass.tuned_space);
    shape_clear(&pass.tuned_shape);
    return ok;
}

void answer_clear(struct answer *answer)
{
    for (size_t i = 0; i < answer->pick_count; i++) {
        pick_clear(&answer->picks[i]);
    }
    free(answer->picks);
    shape_clear(&answer->shape);
    space_free(answer->space);
    free(answer->from_shape);
    free(answer->compiler);
    free(answer->new_compiler);
    free(answer->task_compiler);
    free(answer->origin);
    free(answer->objective.name);
    *answer = (struct answer){0};
}
