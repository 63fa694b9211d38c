#include "schema/lookup/holdings.h"

#include "schema/lookup/explain.h"

// Tasks come newest first, so what is in force is whatever is met first.
struct review {
    struct store *store;
    const struct lookup_subject *subject;
    char *version;
    struct spec *stored_spec;
    struct map compilers; // By device.
    struct map answered;  // Shapes and devices that have a winner.
    bool (*visit)(void *context, const struct holding *holding, struct error *err);
    void *context;
    struct error *err;
    bool failed;
};

const char *standing_name(enum standing standing)
{
    static const char *const names[] = {
        [STANDING_CURRENT] = "current",
        [STANDING_IMPORTED] = "imported",
        [STANDING_DOUBTED] = "doubted",
        [STANDING_OLD_COMPILER] = "old compiler",
        [STANDING_REPLACED] = "stale: new compiler",
        [STANDING_OLD_VERSION] = "stale: old version",
        [STANDING_SUPERSEDED] = "stale: measured anew",
    };
    return names[standing];
}

bool holding_allows(const struct holding *holding, const char *config)
{
    if (!holding->space) {
        return true;
    }
    uint32_t *choices = space_config_new(holding->space);
    bool valid = space_allows_json(holding->space, config, choices);
    free(choices);
    return valid;
}

// An imported shape may have dozens of variables, so a few of them will do.
static bool has_shape(const struct task_record *task, const struct shape *wanted)
{
    struct error ignored;
    struct shape shape = {0};
    bool matches = wanted->count == 0 || (shape_from_json(&shape, task->shape, &ignored) &&
                                          shape_includes(&shape, wanted));
    shape_clear(&shape);
    return matches;
}

bool holding_passes(const struct holding *holding, const struct holding_filter *filter)
{
    const struct task_record *task = holding->task;
    return holding->counts.trials > 0 &&
           (filter->with_history || !standing_is_stale(holding->standing)) &&
           (!filter->id || task->id == filter->id) &&
           (!filter->device || device_kind_matches(task->device, filter->device)) &&
           has_shape(task, &filter->shape);
}

static const char *compiler_in_force(struct review *review, const struct task_record *task)
{
    union map_value *known = map_put(&review->compilers, task->device, strlen(task->device), NULL);
    if (!known->pointer && review->subject->spec) {
        known->pointer = lookup_installed_compiler(review->subject, task->device_json);
    }
    if (!known->pointer) {
        known->pointer = xstrdup(task->compiler);
    }
    return known->pointer;
}

static enum standing judge(struct review *review, const struct task_record *task, bool answered)
{
    if (task->origin) {
        return STANDING_IMPORTED;
    }
    if (!review->version) {
        review->version = xstrdup(task->version);
        review->stored_spec = lookup_stored_spec(task->spec, task->kernel);
    }
    bool old_compiler = strcmp(task->compiler, compiler_in_force(review, task)) != 0;
    if (strcmp(task->version, review->version) != 0) {
        return STANDING_OLD_VERSION;
    }
    if (task->superseded) {
        return STANDING_SUPERSEDED;
    }
    if (old_compiler && answered) {
        return STANDING_REPLACED;
    }
    return task->doubted  ? STANDING_DOUBTED
           : old_compiler ? STANDING_OLD_COMPILER
                          : STANDING_CURRENT;
}

static struct space *space_in_force(const struct review *review, const struct holding *holding)
{
    const struct spec *spec = review->subject->spec ? review->subject->spec : review->stored_spec;
    if (!spec || holding->task->origin || holding->standing == STANDING_OLD_VERSION) {
        return NULL;
    }
    struct error ignored;
    struct shape shape = {0};
    shape_from_json(&shape, holding->task->shape, &ignored);
    struct space *space = lookup_space(spec, NULL, &shape, holding->task->device_json, &ignored);
    shape_clear(&shape);
    return space;
}

static bool take_first_valid(void *context, const struct trial_record *trial)
{
    struct holding *holding = context;
    if (holding_allows(holding, trial->config)) {
        holding->best_config = xstrdup(trial->config);
        holding->best_ns = trial->outcome.time_ns;
    }
    return !holding->best_config;
}

static bool review_task(void *context, const struct task_record *task)
{
    struct review *review = context;
    char *key = xformat("%s%s", task->shape, task->device);
    union map_value *answered = map_put(&review->answered, key, strlen(key), NULL);
    free(key);
    struct holding holding = {task, judge(review, task, answered->number), .counts.task = task->id};
    struct space *space = space_in_force(review, &holding);
    holding.space = space;
    review->failed =
        !store_count_trials(review->store, &holding.counts, review->err) ||
        (!task->doubted && !store_each_trial(review->store, task->id, TRIALS_BY_RANK,
                                             take_first_valid, &holding, review->err)) ||
        !review->visit(review->context, &holding, review->err);
    answered->number |=
        holding.best_config && !task->origin && !standing_is_stale(holding.standing);
    free((char *)holding.best_config);
    space_free(space);
    return !review->failed;
}

static bool review_kernel(struct review review, const char *kernel)
{
    const struct task_filter filter = {.kernel = kernel};
    review.version = xstrdup(review.subject->version);
    bool ok = store_each_task(review.store, &filter, review_task, &review, review.err);
    free(review.version);
    spec_free(review.stored_spec);
    ok = ok &&
         (review.answered.count > 0 || explain_unknown_kernel(review.store, kernel, review.err));
    map_clear(&review.compilers, free);
    map_clear(&review.answered, NULL);
    return ok && !review.failed;
}

bool holdings_each(struct store *store, const struct lookup_subject *subject,
                   bool (*visit)(void *context, const struct holding *holding, struct error *err),
                   void *context, struct error *err)
{
    const struct review review = {
        .store = store, .subject = subject, .visit = visit, .context = context, .err = err};
    if (subject->kernel) {
        return review_kernel(review, subject->kernel);
    }
    struct strings kernels = {0};
    bool ok = store_kernels(store, &kernels, err);
    for (size_t i = 0; ok && i < kernels.count; i++) {
        ok = review_kernel(review, kernels.items[i]);
    }
    strings_clear(&kernels);
    return ok;
}
