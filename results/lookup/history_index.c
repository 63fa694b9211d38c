#include "results/lookup/history_index.h"

#include "schema/store/survey.h"

static struct digest group_key(const struct task_record *task, const struct shape *shape)
{
    const char *const texts[] = {task->version, task->device, task->compiler, task->objective.name,
                                 task->origin};
    struct hasher *hasher = hasher_new();
    hasher_add(hasher, &task->objective.maximize, sizeof task->objective.maximize);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        hasher_add_text(hasher, texts[i] ? texts[i] : "");
    }
    for (size_t i = 0; i < shape->count; i++) {
        hasher_add_text(hasher, shape->variables[i].name);
    }
    return hasher_finish(hasher);
}

static struct history_group *group_of(struct kernel_history *history,
                                      const struct task_record *task, const struct shape *shape)
{
    const struct digest key = group_key(task, shape);
    union map_value *value = map_put(&history->groups_by_key, &key, sizeof key, NULL);
    if (!value->pointer) {
        const struct history_group group = {
            .version = xstrdup(task->version),
            .device = xstrdup(task->device),
            .compiler = xstrdup(task->compiler),
            .objective = objective_copy(task->objective),
            .is_imported = task->origin != NULL,
        };
        value->pointer = xmemdup(&group, sizeof group);
        *ARRAY_PUSH(history->groups, history->group_count) = value->pointer;
    }
    return value->pointer;
}

static bool add_task(void *context, const struct task_record *task)
{
    struct history_index *index = context;
    const union map_value *history = map_find(&index->kernels, task->kernel, strlen(task->kernel));
    bool is_new = false;
    if (history) {
        map_put(&index->known_tasks, &task->id, sizeof task->id, &is_new);
    }
    if (is_new) {
        struct error ignored;
        struct shape shape = {0};
        shape_from_json(&shape, task->shape, &ignored);
        shape_index_add(&group_of(history->pointer, task, &shape)->shapes, &shape, task->id);
        shape_clear(&shape);
    }
    return true;
}

const struct kernel_history *history_index_read(struct history_index *index, struct store *store,
                                                const char *kernel, struct error *err)
{
    bool is_first = index->kernels.count == 0;
    bool is_new = false;
    union map_value *history = map_put(&index->kernels, kernel, strlen(kernel), &is_new);
    if (is_new) {
        history->pointer = xcalloc(1, sizeof(struct kernel_history));
    }
    int64_t last_trial = 0;
    if (!store_last_trial(store, &last_trial, err) ||
        (!is_first &&
         !store_each_task_measured_since(store, index->last_trial, add_task, index, err)) ||
        (is_new && !store_each_measured_task(store, kernel, add_task, index, err))) {
        history_index_clear(index);
        return NULL;
    }
    index->last_trial = last_trial;
    return history->pointer;
}

static void group_free(void *pointer)
{
    struct history_group *group = pointer;
    shape_index_clear(&group->shapes);
    free(group->version);
    free(group->device);
    free(group->compiler);
    free(group->objective.name);
    free(group);
}

static void history_free(void *pointer)
{
    struct kernel_history *history = pointer;
    map_clear(&history->groups_by_key, group_free);
    free(history->groups);
    free(history);
}

void history_index_clear(struct history_index *index)
{
    map_clear(&index->kernels, history_free);
    map_clear(&index->known_tasks, NULL);
}
