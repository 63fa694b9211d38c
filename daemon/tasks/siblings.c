// What the tasks of one spec share: the spec itself, builds, and their results as they arrive.
#include "daemon/tasks/task_run.h"
#include "results/formats/spec_file.h"
#include "toolchain/build_cache.h"

enum {
    MOST_SIBLINGS = 8 // Other shapes that one task learns from.
};

struct sibling_shape {
    size_t *learners; // The shapes, this one among them, that count it among their nearest.
    size_t learner_count;
    struct task_run **tasks; // Those in the scheduler: at most one for each kind of device.
    size_t task_count;
};

static void plan_siblings(struct loaded_spec *source)
{
    struct shape_index index = {0};
    for (size_t i = 0; i < source->shape_count; i++) {
        shape_index_add(&index, &source->shapes[i].shape, (int64_t)i);
    }
    source->siblings = xcalloc(source->shape_count, sizeof *source->siblings);
    for (size_t i = 0; i < source->shape_count; i++) {
        struct nearest_shapes nearest = {.wanted = MOST_SIBLINGS + 1};
        shape_index_search(&index, &source->shapes[i].shape, 0, &nearest);
        for (size_t j = 0; j < nearest.count; j++) {
            struct sibling_shape *near = &source->siblings[nearest.items[j].id];
            *ARRAY_PUSH(near->learners, near->learner_count) = i;
        }
    }
    shape_index_clear(&index);
}

bool loaded_spec_read(struct loaded_spec *out, const char *path, const struct strings *shapes,
                      struct error *err)
{
    out->spec = spec_load(path, err);
    bool ok = out->spec && spec_manifest(out->spec, &out->manifest, err) &&
              spec_choose_shapes(out->spec, shapes, &out->shapes, &out->shape_count, err) &&
              toolchain_check(out->spec, err);
    out->cache = out->shape_count > 1 ? build_cache_new() : NULL;
    out->is_shared = ok && out->spec->shares_winner && shapes->count == 0;
    while (out->is_shared && out->shape_count > 1) {
        shape_clear(&out->shapes[--out->shape_count].shape);
    }
    plan_siblings(out);
    out->reductions = xcalloc(out->shape_count, sizeof *out->reductions);
    for (size_t i = 0; ok && !out->is_shared && i < out->shape_count; i++) {
        out->reductions[i] = reduction_choose(out->spec, &out->manifest, &out->shapes[i].shape);
    }
    return ok;
}

void loaded_spec_clear(struct loaded_spec *source)
{
    for (size_t i = 0; source->siblings && i < source->shape_count; i++) {
        free(source->siblings[i].learners);
        free(source->siblings[i].tasks);
        shape_clear(&source->reductions[i].shape);
    }
    free(source->reductions);
    free(source->siblings);
    spec_shapes_free(source->shapes, source->shape_count);
    build_cache_free(source->cache);
    spec_manifest_clear(&source->manifest);
    spec_free(source->spec);
}

static struct sibling_shape *shape_of(const struct task_run *task)
{
    return &task->source->siblings[task->shape - task->source->shapes];
}

void siblings_join(struct task_run *task)
{
    struct sibling_shape *shape = shape_of(task);
    if (task_takes_hints(task)) {
        *ARRAY_PUSH(shape->tasks, shape->task_count) = task;
    }
}

void siblings_leave(const struct task_run *task)
{
    struct sibling_shape *shape = shape_of(task);
    for (size_t i = shape->task_count; i-- > 0;) {
        if (shape->tasks[i] == task) {
            ARRAY_REMOVE(shape->tasks, shape->task_count, i);
        }
    }
}

void siblings_teach(const struct task_run *task, struct observation observation)
{
    const struct sibling_shape *own = shape_of(task);
    observation.kind = OBSERVATION_HINT;
    for (size_t i = 0; i < own->learner_count; i++) {
        const struct sibling_shape *learner = &task->source->siblings[own->learners[i]];
        for (size_t j = 0; j < learner->task_count; j++) {
            if (learner->tasks[j] != task) {
                task_teach(learner->tasks[j], observation);
            }
        }
    }
}
