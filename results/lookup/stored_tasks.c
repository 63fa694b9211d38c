#include "results/lookup/stored_tasks.h"

#include "results/lookup/devices.h"
#include "results/lookup/explain.h"
#include "results/lookup/sources.h"
#include "space/spec/audit.h"

// The work on one kernel.
struct review {
    struct store *store;
    const struct lookup_subject *subject;
    bool (*visit)(void *context, const struct stored_task *stored_task, struct error *err);
    void *context;
    struct error *err;
    bool failed;

    struct task_records devices;
    const struct task_record *newest; // Null if all is imported.
    const char *version;              // The one in force.
    struct map specs;                 // Stored ones, by version.
    struct map compilers;             // Those in force, by device.
};

static const char *compiler_in_force(struct review *review, const struct task_record *task)
{
    union map_value *known = map_put(&review->compilers, task->device, strlen(task->device), NULL);
    if (!known->pointer && review->subject->spec) {
        known->pointer = lookup_installed_compiler(review->subject, task->device_json);
    }
    for (size_t i = 0; !known->pointer && i < review->devices.count; i++) {
        if (strcmp(review->devices.items[i].device, task->device) == 0) {
            known->pointer = xstrdup(review->devices.items[i].compiler);
        }
    }
    return known->pointer ? known->pointer : task->compiler;
}

// Tasks come newest first, so an old version's is the one that it was last run with.
static const struct spec *spec_of(struct review *review, const struct task_record *task)
{
    bool in_force = strcmp(task->version, review->version) == 0;
    if (in_force && review->subject->spec) {
        return review->subject->spec;
    }
    bool is_new = false;
    union map_value *known = map_put(&review->specs, task->version, strlen(task->version), &is_new);
    if (is_new) {
        known->pointer =
            lookup_stored_spec(in_force ? review->newest->spec : task->spec, task->kernel);
    }
    return known->pointer;
}

static bool take_first_valid(void *context, const struct trial_record *trial)
{
    struct stored_task *stored_task = context;
    if (stored_task_allows(stored_task, trial->config)) {
        stored_task->best_config = xstrdup(trial->config);
        stored_task->best_cost = trial->cost;
        stored_task->audited = trial_is_audited(trial, stored_task->audit_terms);
        stored_task->assumptions = stored_task->audited ? xstrdup(trial->assumptions) : NULL;
    }
    return !stored_task->best_config;
}

static bool find_best(const struct review *review, int64_t task, struct stored_task *stored_task)
{
    return store_each_winner_first(review->store, task, stored_task->audit_terms, take_first_valid,
                                   stored_task, review->err);
}

static void forget_best(struct stored_task *stored_task)
{
    free((char *)stored_task->best_config);
    free((char *)stored_task->assumptions);
}

// The source that lookups use in the stored task's place, or null.
static bool find_successor(const struct review *review, const struct stored_task *stored_task,
                           const struct sources *sources, const struct source **out)
{
    bool ok = true;
    for (size_t i = 0; ok && !*out && i < sources->count; i++) {
        const struct source *source = &sources->items[i];
        if (source->task.id == stored_task->task->id || source->task.doubted) {
            break;
        }
        struct stored_task other = {.space = stored_task->space};
        ok = find_best(review, source->task.id, &other);
        *out = other.best_config ? source : NULL;
        forget_best(&other);
    }
    return ok;
}

static enum standing judge(const struct review *review, const struct task_record *task,
                           const char *compiler, const struct source *successor)
{
    bool old_compiler = strcmp(task->compiler, compiler) != 0;
    bool failed_last =
        !review->subject->spec && !task->has_results && task->opened_at > review->newest->opened_at;
    if (strcmp(task->version, review->version) != 0) {
        return failed_last ? STANDING_INCOMPLETE : STANDING_OLD_VERSION;
    }
    if (task->superseded) {
        return STANDING_SUPERSEDED;
    }
    if (successor) {
        bool replaced = old_compiler && !failed_last && !successor->deferred &&
                        strcmp(successor->task.compiler, task->compiler) != 0;
        return replaced ? STANDING_REPLACED : STANDING_INCOMPLETE;
    }
    return task->doubted  ? STANDING_DOUBTED
           : old_compiler ? STANDING_OLD_COMPILER
                          : STANDING_CURRENT;
}

static bool find_standing(struct review *review, struct stored_task *stored_task)
{
    const struct task_record *task = stored_task->task;
    const struct task_filter filter = {.kernel = task->kernel,
                                       .version = review->version,
                                       .shape = task->shape,
                                       .device = task->device};
    const char *compiler = compiler_in_force(review, task);
    struct sources sources;
    const struct source *successor = NULL;
    bool ok = sources_read(review->store, &filter, compiler, &sources, review->err) &&
              find_successor(review, stored_task, &sources, &successor);
    stored_task->standing = judge(review, task, compiler, successor);
    stored_task->is_replaced = successor && successor->task.finished;
    sources_clear(&sources);
    return ok;
}

static bool review_task(void *context, const struct task_record *task)
{
    struct review *review = context;
    const struct spec *spec = task->origin ? NULL : spec_of(review, task);
    struct space *space =
        spec ? lookup_tuned_space(spec, NULL, task->shape, task->device_json) : NULL;
    const struct digest_hex terms = space ? spec_audit_terms(spec, space) : (struct digest_hex){0};
    struct stored_task stored_task = {
        .task = task,
        .standing = STANDING_IMPORTED,
        .counts.task = task->id,
        .spec = spec,
        .space = space && strcmp(task->version, review->version) == 0 ? space : NULL,
        .audit_terms = space ? terms.text : NULL,
    };
    review->failed = (!task->origin && !find_standing(review, &stored_task)) ||
                     !store_count_trials(review->store, &stored_task.counts, review->err) ||
                     (!task->doubted && !find_best(review, task->id, &stored_task)) ||
                     !review->visit(review->context, &stored_task, review->err);
    forget_best(&stored_task);
    space_free(space);
    return !review->failed;
}

static void release_spec(void *spec)
{
    spec_free(spec);
}

static bool review_tasks(struct review *review, const char *kernel)
{
    if (!store_devices(review->store, kernel, &review->devices, review->err)) {
        return false;
    }
    if (review->devices.count == 0) {
        return explain_unknown_kernel(review->store, kernel, review->err);
    }
    review->newest = tuned_devices_newest(&review->devices);
    review->version = review->subject->spec ? review->subject->version
                      : review->newest      ? review->newest->version
                                            : NULL;
    const struct task_filter filter = {.kernel = kernel};
    return store_each_task(review->store, &filter, review_task, review, review->err) &&
           !review->failed;
}

// In a group, so that what is in force does not change on the way.
static bool review_kernel(struct review review, const char *kernel)
{
    if (!store_begin(review.store, review.err)) {
        return false;
    }
    bool ok = review_tasks(&review, kernel);
    ok = store_commit(review.store, ok ? review.err : &(struct error){0}) && ok;
    task_records_clear(&review.devices);
    map_clear(&review.specs, release_spec);
    map_clear(&review.compilers, free);
    return ok;
}

bool stored_tasks_each(struct store *store, const struct lookup_subject *subject,
                       bool (*visit)(void *context, const struct stored_task *stored_task,
                                     struct error *err),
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
