// A task whose winner is shared builds and orders each candidate once for each shape. The scheduler
// and the search see one task, and one outcome for each candidate.
#include "daemon/tasks/task_run.h"

static struct task_run *add_shape(const struct task_run *task, size_t index)
{
    struct task_run *next = xcalloc(1, sizeof *next);
    *next = (struct task_run){
        .tasks = task->tasks,
        .services = task->services,
        .settings = task->settings,
        .index = task->index,
        .holders = 1,
        .source = task->source,
        .shape = &task->source->spec->shapes[index],
        .device = device_copy(&task->device),
        .compiler = xstrdup(task->compiler),
        .default_config = xmemdup(task->default_config, space_config_size(task->problem->space)),
        .try_config = xstrdup(task->try_config),
        .folder = xformat("%s-shape-%zu", task->folder, index),
    };
    uv_mutex_init(&next->builder_lock);
    uv_mutex_init(&next->helpers_lock);
    return next;
}

bool task_add_shared_shapes(struct task_run *task, struct error *err)
{
    const struct loaded_spec *source = task->source;
    struct task_run *last = task;
    for (size_t i = 1; source->is_shared && last->problem && i < source->spec->shape_count; i++) {
        last->next_shape = add_shape(task, i);
        last = last->next_shape;
        last->problem = problem_new_on(source->spec, &source->manifest, &last->shape->shape,
                                       &task->device, err);
    }
    return last->problem != NULL;
}

double task_flops(const struct task_run *task)
{
    double total = 0;
    for (const struct task_run *part = task; part; part = part->next_shape) {
        total += part->problem->flops * (task->next_shape ? part->shape->weight : 1);
    }
    return total;
}

bool artifact_identify(const struct artifact *artifact, struct digest *out)
{
    bool is_built = artifact->served;
    *out = launch_digest(&artifact->launch);
    for (const struct artifact *next = artifact->next_shape; next; next = next->next_shape) {
        const struct digest both[] = {*out, launch_digest(&next->launch)};
        *out = digest_of(both, sizeof both);
        is_built &= next->served;
    }
    return is_built;
}
