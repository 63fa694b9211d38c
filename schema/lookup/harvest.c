#include "schema/lookup/harvest.h"

#include "schema/store/survey.h"

struct source {
    int64_t task;
    double opened_at;
    char *compiler;
    char *origin;
    char *objective;
    bool maximize;
    bool doubted;
    double flops;
};

// The work on one tuned shape.
struct pass {
    struct harvest *harvest;
    const char *tuned;
    bool borrowed;
    struct space *tuned_space; // Made when a borrowed configuration needs refitting.
    struct source *sources;
    size_t source_count;
    const struct source *source; // The one being read.
    enum miss miss;
};

static void note_miss(struct pass *pass, enum miss miss)
{
    pass->miss = miss > pass->miss ? miss : pass->miss;
}

static void add_source(void *context, const struct task_record *task)
{
    struct pass *pass = context;
    const char *version = pass->harvest->lookup->version;
    if (!task->origin != (version != NULL)) {
        return;
    }
    if (version && strcmp(task->version, version) != 0) {
        note_miss(pass, MISS_OTHER_VERSION);
        return;
    }
    *ARRAY_PUSH(pass->sources, pass->source_count) = (struct source){
        .task = task->id,
        .opened_at = task->opened_at,
        .compiler = xstrdup(task->compiler),
        .origin = xstrdup(task->origin),
        .objective = xstrdup(task->objective),
        .maximize = task->maximize,
        .doubted = task->doubted,
        .flops = task->flops,
    };
}

static int compare_newest_first(const void *left, const void *right)
{
    const struct source *a = left;
    const struct source *b = right;
    if (a->opened_at != b->opened_at) {
        return a->opened_at > b->opened_at ? -1 : 1;
    }
    return (a->task < b->task) - (a->task > b->task);
}

// Only a configuration that is still valid on its own shape may be refitted to ours.
static bool refit(struct pass *pass, const char *json, uint32_t *choices)
{
    if (!pass->tuned_space) {
        struct error ignored;
        struct shape shape = {0};
        shape_from_json(&shape, pass->tuned, &ignored);
        const struct lookup *lookup = pass->harvest->lookup;
        pass->tuned_space =
            lookup_space(lookup->spec, lookup->knobs, &shape, lookup->description, &ignored);
        shape_clear(&shape);
    }
    const struct space *space = pass->harvest->answer->space;
    return pass->tuned_space && space_allows_json(pass->tuned_space, json, choices) &&
           space_config_fit(space, json, choices) && space_allows(space, choices);
}

// Sets the pick's configuration, if the trial's suits the asked shape.
static bool adapt(struct pass *pass, const char *json, struct pick *pick)
{
    const struct space *space = pass->harvest->answer->space;
    pick->choices = space ? space_config_new(space) : NULL;
    if (!space || space_allows_json(space, json, pick->choices)) {
        pick->config = xstrdup(json);
    } else if (pass->borrowed && refit(pass, json, pick->choices)) {
        pick->config = space_config_json(space, pick->choices);
    }
    return pick->config && !map_find(&pass->harvest->failed, pick->config, strlen(pick->config));
}

static void pick_clear(struct pick *pick)
{
    free(pick->config);
    free(pick->choices);
    free(pick->assumptions);
}

void answer_remove_pick(struct answer *answer, size_t index)
{
    pick_clear(&answer->picks[index]);
    ARRAY_REMOVE(answer->picks, answer->pick_count, index);
}

static void credit(struct answer *answer, const struct source *source)
{
    xstrset(&answer->compiler, source->compiler);
    xstrset(&answer->origin, source->origin);
    xstrset(&answer->objective, source->objective);
    answer->maximize = source->maximize;
    answer->flops = source->flops;
}

// One task's trials come in order. Imports bring several tasks, and repeats of a configuration.
static void insert(struct pass *pass, struct pick *pick)
{
    struct answer *answer = pass->harvest->answer;
    size_t place = answer->pick_count;
    while (pass->source->origin && place > 0 && pick->time_ns < answer->picks[place - 1].time_ns) {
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
    if (answer->pick_count > pass->harvest->top) {
        pick_clear(&answer->picks[--answer->pick_count]);
    }
    if (place == 0) {
        credit(answer, pass->source);
    }
}

static bool consider(void *context, const struct trial_record *trial)
{
    struct pass *pass = context;
    const struct answer *answer = pass->harvest->answer;
    size_t top = pass->harvest->top;
    struct pick pick = {.time_ns = trial->outcome.time_ns};
    if (adapt(pass, trial->config, &pick)) {
        pick.spread = outcome_spread(&trial->outcome);
        insert(pass, &pick);
    } else {
        note_miss(pass, MISS_NONE_VALID);
        pick_clear(&pick);
    }
    return answer->pick_count < top ||
           (pass->source->origin && trial->outcome.time_ns < answer->picks[top - 1].time_ns);
}

static bool note_failure(void *context, const struct trial_record *trial)
{
    if (!outcome_has_time(trial->outcome.status)) {
        map_put(context, trial->config, strlen(trial->config), NULL);
    }
    return true;
}

static bool is_finished(const struct pass *pass, const struct source *next)
{
    return pass->miss == MISS_DOUBTED || (pass->harvest->answer->pick_count > 0 && !next->origin);
}

static bool read_source(struct pass *pass, const struct source *source, bool old_compiler,
                        struct error *err)
{
    struct harvest *harvest = pass->harvest;
    struct store *store = harvest->lookup->store;
    if (old_compiler && harvest->reach == LOOKUP_EXACT) {
        note_miss(pass, MISS_OLD_COMPILER);
        return true;
    }
    if (source->doubted) {
        note_miss(pass, MISS_DOUBTED);
        return true;
    }
    note_miss(pass, MISS_NO_OK_TRIAL);
    pass->source = source;
    return store_each_trial(store, source->task, TRIALS_BY_RANK, consider, pass, err) &&
           (harvest->answer->pick_count > 0 || pass->borrowed || source->origin ||
            store_each_trial(store, source->task, TRIALS_BY_ARRIVAL, note_failure, &harvest->failed,
                             err));
}

static bool read_sources(struct pass *pass, bool old_compiler, struct error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < pass->source_count && !is_finished(pass, &pass->sources[i]); i++) {
        const struct source *source = &pass->sources[i];
        bool is_old =
            !source->origin && strcmp(source->compiler, pass->harvest->lookup->compiler) != 0;
        ok = is_old != old_compiler || read_source(pass, source, old_compiler, err);
    }
    return ok;
}

bool harvest_shape(struct harvest *harvest, const char *tuned, bool borrowed, struct error *err)
{
    const struct lookup *lookup = harvest->lookup;
    const struct task_filter filter = {
        .kernel = lookup->kernel, .shape = tuned, .device = lookup->device};
    struct pass pass = {.harvest = harvest, .tuned = tuned, .borrowed = borrowed};
    bool ok = store_each_outline(lookup->store, &filter, add_source, &pass, err);
    if (pass.source_count > 1) {
        qsort(pass.sources, pass.source_count, sizeof *pass.sources, compare_newest_first);
    }
    ok = ok && read_sources(&pass, false, err) && read_sources(&pass, true, err);
    if (!borrowed) {
        harvest->miss = pass.miss;
    }
    for (size_t i = 0; i < pass.source_count; i++) {
        free(pass.sources[i].compiler);
        free(pass.sources[i].origin);
        free(pass.sources[i].objective);
    }
    free(pass.sources);
    space_free(pass.tuned_space);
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
    free(answer->origin);
    free(answer->objective);
    *answer = (struct answer){0};
}
