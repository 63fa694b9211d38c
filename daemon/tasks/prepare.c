// Takes a task from its spec to the scheduler: the problem, then its row in the store, then the
// claim on that row and all that the store knows.
#include "daemon/tasks/task_run.h"
#include "space/spec/audit.h"
#include "space/walk.h"

struct step {
    uv_work_t work;
    struct task_run *task;
    bool ok;
    struct error err;
    struct resumption resumption;
};

static struct step *step_new(struct task_run *task)
{
    struct step *step = xcalloc(1, sizeof *step);
    step->work.data = step;
    step->task = task;
    return step;
}

static void step_free(struct step *step)
{
    resumption_clear(&step->resumption);
    free(step);
}

// Ends the task, and frees the step, if the step failed or the job no longer wants it.
static bool may_go_on(struct step *step, const struct error *err)
{
    struct task_run *task = step->task;
    if (!err && !task->job->ending) {
        return true;
    }
    task->error_kind = err ? err->kind : ERROR_FAILED;
    task_run_end(task, err ? "it could not start" : "cancelled", err ? err->message : NULL);
    step_free(step);
    return false;
}

static void show_start(struct task_run *task, const struct resumption *resumption)
{
    struct task_status *status = task_run_status(task);
    const struct task_start *start = &resumption->start;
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
    if (resumption->history) {
        job_note(task->job, "%s", resumption->history);
    }
    task->job->status.revision++;
}

static void schedule(struct task_run *task, struct resumption *resumption)
{
    const struct job_run *job = task->job;
    struct task_start *start = &resumption->start;
    start->job = job->status.id;
    start->index = task->index;
    start->device = task->kind;
    start->weight = task->shape->weight;
    start->trials = task->try_config ? start->queue.count : job->request.trials;
    start->learns = job->strategy->tell != NULL;
    start->try_config = task->try_config;
    start->audits = *task->audit_terms != '\0';
    start->objective = spec_objective(task->source->spec);
    start->needs_reference_candidate = task->problem->workload.reference_is_candidate;
    start->reference_candidate = resumption->reference_candidate;
    start->new_default = resumption->new_default;
    show_start(task, resumption);
    job_schedule(task->job);
    task->phase = TASK_SCHEDULED;
    siblings_join(task);
    server_notify(task->server,
                  &(struct event){.kind = EVENT_TASK_START, .id = task->id, .task = start});
}

static bool claim_and_load(struct store *store, void *context, struct error *err)
{
    struct step *step = context;
    struct task_run *task = step->task;
    task->claimed = store_task_claim(store, task->store_id);
    if (!task->claimed) {
        return true;
    }
    return task_resume(task, store, &step->resumption, err) &&
           (!task_run_takes_hints(task) ||
            task_recall_history(task, store, &step->resumption.history, err));
}

static void after_loading(void *context, const struct error *err)
{
    struct step *step = context;
    struct task_run *task = step->task;
    if (!may_go_on(step, err)) {
        return;
    }
    if (task->claimed) {
        schedule(task, &step->resumption);
        task_claim_preempt(task);
    } else {
        task_claim_retry_later(task);
    }
    step_free(step);
}

void task_load(struct task_run *task)
{
    task->phase = TASK_PREPARING;
    storage_call(task->server->storage,
                 (struct storage_work){claim_and_load, after_loading, step_new(task)});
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
    struct task_run *task = ((struct step *)context)->task;
    const struct spec *spec = task->source->spec;
    const struct digest_hex version = digest_hex(&task->source->manifest.version);
    struct text document = {0};
    json_write(&document, spec->document);
    char *shape = shape_json(&task->shape->shape);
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
        .flops = task->problem->flops,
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
    struct step *step = context;
    struct task_run *task = step->task;
    if (!may_go_on(step, err)) {
        return;
    }
    step_free(step);
    task_run_status(task)->id = task->store_id;
    task->job->changed = true;
    if (task->fresh) {
        job_save_if_due(task->job);
    }
    task_load(task);
}

// Where the spec has no reference, the default goes first to serve as one.
static bool plan_try(struct task_run *task, struct known_trials *queue, struct error *err)
{
    const struct space *space = task->problem->space;
    uint32_t *config = xmemdup(task->default_config, space_config_size(space));
    bool ok = space_config_assign(space, &task->job->request.try_words, config, err) &&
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

static bool pose_problem(void *context, struct error *err)
{
    struct step *step = context;
    struct task_run *task = step->task;
    const struct job_run *job = task->job;
    const struct spec *spec = task->source->spec;
    task->problem =
        problem_new_on(spec, &task->source->manifest, &task->shape->shape, &task->device, err);
    if (!task->problem || !(task->compiler = compiler_identify(spec, &task->device, err))) {
        return false;
    }
    const struct space *space = task->problem->space;
    bool skips_audit = job->request.is_try && job->request.skip_audit;
    task->audit_terms = xstrdup(skips_audit ? "" : spec_audit_terms(spec, space).text);
    task->default_config = space_config_new(space);
    task->search = search_new(job->strategy, space, job->request.seed);
    struct walker *walker = walker_new(space);
    task->space_size = walker_size(walker).count;
    walker_free(walker);
    return space_default(space, task->default_config, err) &&
           (!job->request.is_try || plan_try(task, &step->resumption.start.queue, err));
}

static void pose(uv_work_t *work)
{
    struct step *step = work->data;
    step->ok = job_call_confined(step->task->job, pose_problem, step, &step->err);
}

static void after_posing(uv_work_t *work, int status)
{
    (void)status;
    struct step *step = work->data;
    struct task_run *task = step->task;
    task_set_posing(task, false);
    task_queue_advance(task->server, task->kind);
    if (!may_go_on(step, step->ok ? NULL : &step->err)) {
        return;
    }
    if (task->try_config) {
        schedule(task, &step->resumption);
        step_free(step);
    } else {
        storage_write(task->server->storage, (struct storage_work){open_task, after_opening, step});
        storage_flush(task->server->storage);
    }
}

void task_prepare(struct task_run *task)
{
    task->phase = TASK_PREPARING;
    task_set_posing(task, true);
    uv_queue_work(&task->server->loop, &step_new(task)->work, pose, after_posing);
}
