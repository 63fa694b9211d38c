// Takes a task from its spec to the scheduler: the problem, then its row in the store, then the
// claim on that row and all that the store knows.
#include "daemon/tasks/task_run.h"
#include "space/spec/audit.h"
#include "space/spec/knob_use.h"
#include "space/spec/schedule.h"
#include "space/spec/start.h"
#include "space/walk.h"

// Ends the task if its last step failed, or if it has been cancelled.
static bool may_go_on(struct task_run *task, const struct error *err)
{
    if (!err && !task->is_cancelled) {
        return true;
    }
    task->error_kind = err ? err->kind : ERROR_FAILED;
    task_run_end(task, err ? "it could not start" : "cancelled", err ? err->message : NULL);
    return false;
}

static void show_start(struct task_run *task)
{
    struct task_status *status = task_run_status(task);
    const struct task_start *start = &task->start;
    memcpy(status->counts, start->counts, sizeof status->counts);
    uint64_t stored = outcome_counts_total(status->counts);
    bool is_restart = status->space_size > 0;
    status->resumed = is_restart && status->resumed < stored ? status->resumed : stored;
    xstrset(&status->audit_terms, task->audit_terms);
    status->space_size = task->space_size;
    xstrset(&status->best_config, NULL);
    if (start->leaders.count > 0) {
        const struct known_trial *best = &start->leaders.items[0];
        task_show_best(task, best->config,
                       known_trial_cost(best, spec_objective(task->source->spec)));
    }
    struct strings notes = strings_of_lines(task->history);
    for (size_t i = 0; i < notes.count; i++) {
        task_note(task, "%s", notes.items[i]);
    }
    strings_clear(&notes);
}

static void schedule(struct task_run *task)
{
    struct task_start *start = &task->start;
    start->job = task->settings->job;
    start->index = task->index;
    start->device = task->kind;
    start->weight = task->shape->weight;
    start->trials = task->try_config      ? start->queue.count
                    : task_searches(task) ? task->settings->trials
                                          : 0;
    start->learns = task->settings->strategy->tell != NULL;
    start->try_config = task->try_config;
    start->audits = *task->audit_terms != '\0' && task->stage != STAGE_REDUCED;
    start->other_shapes = task->next_shape ? task->source->spec->shape_count - 1 : 0;
    start->confirms = task->stage == STAGE_CONFIRMING;
    start->work_ratio = task_reduction(task) ? task_reduction(task)->ratio : 0;
    start->objective = spec_objective(task->source->spec);
    start->limits = task_limits(task);
    start->needs_reference_candidate = task->problem->workload.reference_is_candidate;
    show_start(task);
    task_report(task, TASK_STARTING);
    task->phase = TASK_SCHEDULED;
    siblings_join(task);
    services_notify(task->services,
                    &(struct event){.kind = EVENT_TASK_START, .id = task->id, .task = start});
    task_start_clear(start);
}

static bool claim_and_load(struct store *store, void *context, struct error *err)
{
    struct task_run *task = context;
    task->claimed = store_task_claim(store, task->store_id);
    if (!task->claimed) {
        return true;
    }
    return task_resume(task, store, err) &&
           (!task->reduced_id || stage_queue_best(task, store, err)) &&
           (!task_takes_hints(task) || task_recall_history(task, store, err));
}

static void after_loading(void *context, const struct error *err)
{
    struct task_run *task = context;
    if (!may_go_on(task, err)) {
        return;
    }
    if (task->claimed) {
        schedule(task);
        task_claim_preempt(task);
    } else {
        task_claim_retry_later(task);
    }
}

void task_load(struct task_run *task)
{
    task->phase = TASK_PREPARING;
    storage_call(task->services->storage,
                 (struct storage_work){claim_and_load, after_loading, task});
}

static bool open_record(struct store *store, struct task_record *record, bool fresh,
                        struct error *err)
{
    char *reference_candidate = NULL;
    bool ok = store_task_open(store, record, fresh, &reference_candidate, err);
    free(reference_candidate);
    return ok;
}

// A doubted task's trials were judged against the wrong outputs, so it starts anew.
static bool open_task(struct store *store, void *context, struct error *err)
{
    struct task_run *task = context;
    const struct spec *spec = task->source->spec;
    const struct digest_hex version = digest_hex(&task->source->manifest.version);
    struct text document = {0};
    spec_write_stored(spec, &document);
    char *shape = shape_json(task_shape(task));
    char *device = device_json(&task->device);
    char *default_config = space_config_json(task->problem->space, task->default_config);
    struct task_record record = {
        .kernel = spec->name,
        .version = version.text,
        .shape = shape,
        .device = task->kind,
        .compiler = task->compiler,
        .device_json = device,
        .backend = task->device.backend,
        .macro_prefix = spec->macro_prefix,
        .default_config = default_config,
        .objective = spec_objective(spec),
        .flops = task_flops(task),
        .spec = document.data,
    };
    bool ok = open_record(store, &record, task->fresh, err) &&
              (!record.doubted || open_record(store, &record, true, err));
    task->store_id = record.id;
    free(default_config);
    free(device);
    free(shape);
    text_clear(&document);
    return ok;
}

static void after_opening(void *context, const struct error *err)
{
    struct task_run *task = context;
    if (!may_go_on(task, err)) {
        return;
    }
    task_run_status(task)->id = task->store_id;
    task_report(task, task->fresh ? TASK_OPENED_FRESH : TASK_OPENED);
    task_load(task);
}

// Where the spec has no reference, the default goes first to serve as one.
static bool plan_try(struct task_run *task, struct known_trials *queue, struct error *err)
{
    const struct space *space = task->problem->space;
    uint32_t *config = xmemdup(task->default_config, space_config_size(space));
    bool ok = space_config_assign(space, task->settings->try_words, config, err) &&
              space_check(space, config, err);
    if (ok && task->problem->workload.reference_is_candidate &&
        memcmp(config, task->default_config, space_config_size(space)) != 0) {
        ARRAY_PUSH(queue->items, queue->count)->config =
            space_config_json(space, task->default_config);
    }
    if (ok) {
        task->try_config = space_config_json(space, config);
        ARRAY_PUSH(queue->items, queue->count)->config = xstrdup(task->try_config);
    }
    free(config);
    return ok;
}

static bool plan_start(struct task_run *task, struct error *err)
{
    const struct space *space = task->problem->space;
    uint32_t *config = space_config_new(space);
    struct strings starts = {0};
    bool ok = start_list(task->problem, &task->device, task->default_config, &starts, err);
    for (size_t i = 0; i < starts.count; i++) {
        space_config_parse(space, starts.items[i], config);
        search_start_with(task->search, config);
    }
    xstrset(&task->first_start, starts.count ? starts.items[0] : NULL);
    strings_clear(&starts);
    if (spec_has_many_flags(task->source->spec, space)) {
        search_prune_towards(task->search, task->default_config);
    }
    free(config);
    return ok;
}

static bool make_problem(void *context, struct error *err)
{
    struct task_run *task = context;
    const struct spec *spec = task->source->spec;
    task->problem =
        problem_new_on(spec, &task->source->manifest, task_shape(task), &task->device, err);
    if (!task->problem || !(task->compiler = compiler_identify(spec, &task->device, err))) {
        return false;
    }
    if (task->stage == STAGE_CONFIRMING &&
        !(task->reduced_problem =
              problem_new(spec, &task->source->manifest, &task_reduction(task)->shape, err))) {
        return false;
    }
    const struct space *space = task->problem->space;
    task->audit_terms =
        xstrdup(task->settings->skips_audit ? "" : spec_audit_terms(spec, space).text);
    task->default_config = space_config_new(space);
    task->search = search_new(task->settings->strategy, space, task->settings->seed);
    if (spec_backend(spec)->id != BACKEND_COMMAND && !spec_objective(spec).name) {
        search_set_device(task->search, task->kind);
    }
    struct walker *walker = walker_new(space);
    task->space_size = walker_size(walker).count;
    walker_free(walker);
    return space_default(space, task->default_config, err) &&
           (task->settings->try_words ? plan_try(task, &task->start.queue, err)
                                      : !task_searches(task) || plan_start(task, err)) &&
           task_add_shared_shapes(task, err);
}

static bool make_problem_confined(void *task, struct error *err)
{
    return task_call_confined(task, make_problem, task, err);
}

static void after_making_problem(void *context, const struct error *err)
{
    struct task_run *task = context;
    task_set_making_problem(task, false);
    tasks_advance(task->tasks, task->kind);
    if (!may_go_on(task, err)) {
        return;
    }
    if (task->try_config) {
        schedule(task);
    } else {
        storage_write(task->services->storage,
                      (struct storage_work){open_task, after_opening, task});
        storage_flush(task->services->storage);
    }
}

void task_prepare(struct task_run *task)
{
    task->phase = TASK_PREPARING;
    task_set_making_problem(task, true);
    services_run(task->services, make_problem_confined, after_making_problem, task);
}
