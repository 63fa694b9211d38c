// Puts together what a worker gets: a task's workload, and orders.
#include "base/file.h"
#include "daemon/tasks/audit.h"

struct input_file {
    struct served_files *served_files;
    const struct digest *digest;
    char *path;
};

static bool open_input(void *context, struct error *err)
{
    const struct input_file *input = context;
    return served_files_add_file(input->served_files, input->digest, input->path, err);
}

// Other jobs share the file by its digest, so the job's own copy, which it can change, will not do.
static bool offer_input(struct task_run *task, const struct spec_file *file, struct error *err)
{
    bool was_sent = uploads_have(task->tasks->uploads, &file->digest);
    struct input_file input = {&task->services->served_files, &file->digest,
                               was_sent ? uploads_path(task->tasks->uploads, &file->digest)
                                        : path_join(task->source->spec->folder, file->path)};
    bool ok =
        was_sent ? open_input(&input, err) : task_call_confined(task, open_input, &input, err);
    free(input.path);
    return ok;
}

static bool serve_file(struct task_run *task, const struct digest *file, struct error *err)
{
    const struct spec_manifest *manifest = &task->source->manifest;
    for (size_t i = 0; digest_is_set(file) && i < manifest->file_count; i++) {
        if (digest_equal(&manifest->files[i].digest, file)) {
            bool ok = offer_input(task, &manifest->files[i], err);
            if (ok) {
                *ARRAY_PUSH(task->served, task->served_count) = *file;
            }
            return ok;
        }
    }
    return true;
}

// Leaves `digest` alone if there are none.
static void serve_bytes(struct task_run *task, const struct text *bytes, struct digest *digest)
{
    if (bytes->length == 0) {
        return;
    }
    struct text copy = {0};
    text_add_bytes(&copy, bytes->data, bytes->length);
    *digest = digest_of(copy.data, copy.length);
    served_files_add_bytes(&task->services->served_files, digest, &copy);
    *ARRAY_PUSH(task->served, task->served_count) = *digest;
}

// The set-up and the reference get the default configuration's scalars and scratch buffers.
static bool serve_program(struct task_run *task, const struct text *program, struct launch *launch,
                          struct error *err)
{
    if (program->length == 0) {
        return true;
    }
    launch_clear(launch);
    if (!task_launch(task->problem, task->default_config, launch, err)) {
        return false;
    }
    serve_bytes(task, program, &launch->artifact);
    return true;
}

bool task_make_workload(struct task_run *task, struct error *err)
{
    struct workload *workload = &task->workload;
    if (task->workload_ready) {
        return true;
    }
    workload_clear(workload);
    *workload = workload_copy(&task->problem->workload);
    bool ok = serve_program(task, builder_setup(task->builder), &workload->setup, err) &&
              serve_program(task, builder_reference(task->builder), &workload->reference, err);
    launch_clear_grids(&workload->setup);
    ok = ok &&
         problem_launch_reference(task->problem, task->default_config, &workload->reference, err);
    serve_bytes(task, builder_screen(task->builder), &workload->screen.artifact);
    for (size_t i = 0; ok && i < workload->arg_count; i++) {
        ok = serve_file(task, &workload->args[i].input.file, err) &&
             serve_file(task, &workload->args[i].expected.file, err);
        serve_bytes(task, builder_fill(task->builder, i, false), &workload->args[i].input.file);
        serve_bytes(task, builder_fill(task->builder, i, true), &workload->args[i].expected.file);
    }
    for (size_t i = 0; ok && i < workload->library_count; i++) {
        ok = serve_file(task, &workload->libraries[i], err);
    }
    task->workload_ready = ok;
    return ok;
}

void act_reference_candidate(struct task_run *task, struct candidate_ref candidate)
{
    for (const struct artifact *next = artifact_find(task, candidate.id); next;
         next = next->next_shape) {
        launch_clear(&next->task->workload.reference);
        next->task->workload.reference = launch_copy(&next->launch);
    }
    task_record_judgement(task, candidate.config, false);
    char *words = task_config_words(task, candidate.config);
    const char *name = task->source->spec->name;
    if (task->source->spec->is_derived) {
        free(words);
        return;
    }
    if (space_knob_count(task->problem->space) > 0) {
        task_note(task, "%s has no reference, so outputs are checked against those of %s", name,
                  words);
    } else {
        task_note(task, "%s has no reference, so its outputs need only be repeatable", name);
    }
    free(words);
}

// Equal for the same kernel in a later job too, so that a worker can keep its buffers.
static struct digest identify(const struct task_run *task, const struct workload *workload,
                              const char *reduced_shape)
{
    const struct digest parts[] = {task->source->manifest.version, launch_digest(&workload->setup),
                                   launch_digest(&workload->reference)};
    struct hasher *hasher = hasher_new();
    hasher_add(hasher, parts, sizeof parts);
    hasher_add(hasher, &workload->timeout_s, sizeof workload->timeout_s);
    hasher_add(hasher, &workload->build_timeout_s, sizeof workload->build_timeout_s);
    for (size_t i = 0; i < workload->arg_count; i++) { // A size may follow a knob's largest value.
        hasher_add(hasher, &workload->args[i].count, sizeof workload->args[i].count);
    }
    char *shape = shape_text(task_shape(task));
    hasher_add_text(hasher, reduced_shape ? reduced_shape : shape);
    free(shape);
    return hasher_finish(hasher);
}

// It borrows all but its array of launches and its shape.
static struct order make_order(const struct task_run *task, const struct order_action *action)
{
    struct launch *launches = xcalloc(action->count, sizeof *launches);
    for (size_t i = 0; i < action->count; i++) {
        launches[i] = artifact_find(task, action->candidates[i])->launch;
    }
    struct order order = {.kind = action->kind,
                          .workload = task->workload,
                          .launches = launches,
                          .launch_count = action->count,
                          .incumbent_ns = task->try_config ? 0 : action->incumbent_ns,
                          .no_cutoff = task->settings->no_cutoff || task->try_config,
                          .discounts_load = task->settings->discounts_load,
                          .keeps_losers = spec_has_trade_offs(task->source->spec),
                          .objective = spec_objective(task->source->spec),
                          .final_limit_ms = action->final_limit_ms,
                          .promising = action->promising};
    const char *reduced_shape = NULL;
    if (action->kind == ORDER_AUDIT) {
        reduced_shape =
            audit_build_fill_order(artifact_find(task, action->candidates[0])->audit, &order);
        order.audit.budget_ms = (double)action->audit_budget_ms;
    }
    struct workload *workload = &order.workload;
    if (workload->reference_is_candidate && !digest_is_set(&workload->reference.artifact)) {
        workload->reference = launches[0];
    }
    order.workload_id = identify(task, workload, reduced_shape);
    if (task->source->is_shared) {
        order.shape = shape_text(&task->shape->shape);
        order.weight = task->shape->weight;
    }
    return order;
}

void act_order(struct task_run *task, const struct order_action *action)
{
    struct reply reply = {.lease = action->lease,
                          .confirm_start = action->confirm_start,
                          .order = make_order(task, action)};
    struct order *order = &reply.order;
    for (const struct task_run *next = task->next_shape; next; next = next->next_shape) {
        *ARRAY_PUSH(order->other_shapes, order->other_shape_count) = make_order(next, action);
    }
    const struct text *artifact =
        served_files_bytes(&task->services->served_files, &order->launches[0].artifact);
    if (artifact && artifact->length <= PROTOCOL_CHUNK) {
        reply.payload = *artifact;
    }
    roster_send_order(task->tasks->roster, action->worker, &reply);
    for (size_t i = 0; i < order->other_shape_count; i++) {
        free(order->other_shapes[i].launches);
        free(order->other_shapes[i].shape);
    }
    free(order->other_shapes);
    free(order->launches);
    free(order->shape);
}
