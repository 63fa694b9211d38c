#include "results/lookup/stored_tasks.h"

#include "results/lookup/devices.h"
#include "results/lookup/explain.h"
#include "results/lookup/sources.h"
#include "space/spec/audit.h"

// The work on one kernel.
struct listing {
    struct store *store;
    const struct lookup_subject *subject;
    bool (*visit)(void *context, const struct stored_task *stored, struct error *err);
    void *context;
    struct error *err;
    bool failed;

    struct task_records devices;
    const struct task_record *newest; // Null if all is imported.
    const char *version;              // The one in force.
    struct map specs;                 // Stored ones, by version.
    struct map compilers;             // Those in force, by device.
};

static const char *compiler_in_force(struct listing *listing, const struct task_record *task)
{
    union map_value *known = map_put(&listing->compilers, task->device, strlen(task->device), NULL);
    if (!known->pointer && listing->subject->spec) {
        known->pointer = lookup_installed_compiler(listing->subject, task->device_json);
    }
    for (size_t i = 0; !known->pointer && i < listing->devices.count; i++) {
        if (strcmp(listing->devices.items[i].device, task->device) == 0) {
            known->pointer = xstrdup(listing->devices.items[i].compiler);
        }
    }
    return known->pointer ? known->pointer : task->compiler;
}

// Tasks come newest first, so an old version's is the one that it was last run with.
static const struct spec *spec_of(struct listing *listing, const struct task_record *task)
{
    bool in_force = strcmp(task->version, listing->version) == 0;
    if (in_force && listing->subject->spec) {
        return listing->subject->spec;
    }
    bool is_new = false;
    union map_value *known =
        map_put(&listing->specs, task->version, strlen(task->version), &is_new);
    if (is_new) {
        known->pointer =
            lookup_stored_spec(in_force ? listing->newest->spec : task->spec, task->kernel);
    }
    return known->pointer;
}

static bool take_first_valid(void *context, const struct trial_record *trial)
{
    struct stored_task *stored = context;
    if (stored_task_allows(stored, trial->config) &&
        limits_admit(stored->limits, &trial->outcome)) {
        stored->best_config = xstrdup(trial->config);
        stored->best_metrics = xstrdup(trial->outcome.metrics);
        stored->best_cost = trial->cost;
        stored->audited = trial_is_audited(trial, stored->audit_terms);
        stored->assumptions = stored->audited ? xstrdup(trial->assumptions) : NULL;
    }
    return !stored->best_config;
}

static bool find_best(const struct listing *listing, int64_t task, struct stored_task *stored)
{
    return store_each_winner_first(listing->store, task, stored->audit_terms, take_first_valid,
                                   stored, listing->err);
}

static void forget_best(struct stored_task *stored)
{
    free((char *)stored->best_config);
    free((char *)stored->best_metrics);
    free((char *)stored->assumptions);
}

// The source that lookups use in the stored task's place, or null.
static bool find_successor(const struct listing *listing, const struct stored_task *stored,
                           const struct sources *sources, const struct source **out)
{
    bool ok = true;
    for (size_t i = 0; ok && !*out && i < sources->count; i++) {
        const struct source *source = &sources->items[i];
        if (source->task.id == stored->task->id || source->task.doubted) {
            break;
        }
        struct stored_task other = {.space = stored->space, .limits = stored->limits};
        ok = find_best(listing, source->task.id, &other);
        *out = other.best_config ? source : NULL;
        forget_best(&other);
    }
    return ok;
}

static enum standing standing_of(const struct listing *listing, const struct task_record *task,
                                 const char *compiler, const struct source *successor)
{
    bool old_compiler = strcmp(task->compiler, compiler) != 0;
    bool failed_last = !listing->subject->spec && !task->has_results &&
                       task->opened_at > listing->newest->opened_at;
    if (strcmp(task->version, listing->version) != 0) {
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

static bool find_standing(struct listing *listing, struct stored_task *stored)
{
    const struct task_record *task = stored->task;
    const struct task_filter filter = {.kernel = task->kernel,
                                       .version = listing->version,
                                       .shape = task->shape,
                                       .device = task->device};
    const char *compiler = compiler_in_force(listing, task);
    struct sources sources;
    const struct source *successor = NULL;
    bool ok = sources_read(listing->store, &filter, compiler, &sources, listing->err) &&
              find_successor(listing, stored, &sources, &successor);
    stored->standing = standing_of(listing, task, compiler, successor);
    stored->is_replaced = successor && successor->task.finished;
    sources_clear(&sources);
    return ok;
}

static bool list_task(void *context, const struct task_record *task)
{
    struct listing *listing = context;
    const struct spec *spec = task->origin ? NULL : spec_of(listing, task);
    struct space *space =
        spec ? lookup_tuned_space(spec, NULL, task->shape, task->device_json) : NULL;
    const struct digest_hex terms = space ? spec_audit_terms(spec, space) : (struct digest_hex){0};
    struct shape shape = {0};
    shape_from_json(&shape, task->shape, &(struct error){0});
    struct stored_task stored = {
        .limits = spec_limits(spec, &shape),
        .task = task,
        .standing = STANDING_IMPORTED,
        .counts.task = task->id,
        .spec = spec,
        .space = space && strcmp(task->version, listing->version) == 0 ? space : NULL,
        .audit_terms = space ? terms.text : NULL,
    };
    listing->failed = (!task->origin && !find_standing(listing, &stored)) ||
                      !store_count_trials(listing->store, &stored.counts, listing->err) ||
                      (!task->doubted && !find_best(listing, task->id, &stored)) ||
                      !listing->visit(listing->context, &stored, listing->err);
    forget_best(&stored);
    shape_clear(&shape);
    space_free(space);
    return !listing->failed;
}

static void release_spec(void *spec)
{
    spec_free(spec);
}

static bool list_tasks(struct listing *listing, const char *kernel)
{
    if (!store_devices(listing->store, kernel, &listing->devices, listing->err)) {
        return false;
    }
    if (listing->devices.count == 0) {
        return explain_unknown_kernel(listing->store, kernel, listing->err);
    }
    listing->newest = tuned_devices_newest(&listing->devices);
    listing->version = listing->subject->spec ? listing->subject->version
                       : listing->newest      ? listing->newest->version
                                              : NULL;
    const struct task_filter filter = {.kernel = kernel};
    return store_each_task(listing->store, &filter, list_task, listing, listing->err) &&
           !listing->failed;
}

// In a group, so that what is in force does not change on the way.
static bool list_kernel(struct listing listing, const char *kernel)
{
    if (!store_begin(listing.store, listing.err)) {
        return false;
    }
    bool ok = list_tasks(&listing, kernel);
    ok = store_commit(listing.store, ok ? listing.err : &(struct error){0}) && ok;
    task_records_clear(&listing.devices);
    map_clear(&listing.specs, release_spec);
    map_clear(&listing.compilers, free);
    return ok;
}

bool stored_tasks_each(struct store *store, const struct lookup_subject *subject,
                       bool (*visit)(void *context, const struct stored_task *stored,
                                     struct error *err),
                       void *context, struct error *err)
{
    const struct listing listing = {
        .store = store, .subject = subject, .visit = visit, .context = context, .err = err};
    if (subject->kernel) {
        return list_kernel(listing, subject->kernel);
    }
    struct strings kernels = {0};
    bool ok = store_kernels(store, &kernels, err);
    for (size_t i = 0; ok && i < kernels.count; i++) {
        ok = list_kernel(listing, kernels.items[i]);
    }
    strings_clear(&kernels);
    return ok;
}
