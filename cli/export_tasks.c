#include "cli/export_tasks.h"

#include "base/device.h"
#include "base/shape.h"

enum {
    MOST_LISTED = 10
};

struct choice {
    struct export_tasks *tasks;
    struct store *store;
    const struct writer_ops *format;
    const char *kernel;
    const char *device;
    struct shape shape;
    bool with_history;
    struct map newest_versions; // By kernel.
    struct map places;          // Each kernel, shape and device that has its newest task.
    struct strings kernels;     // The first few with results, for a message.
    bool failed;
    struct error *err;
};

static bool note_trial(void *found, const struct trial_record *trial)
{
    (void)trial;
    *(bool *)found = true;
    return false;
}

static bool has_results(struct choice *choice, const struct task_record *task)
{
    bool found = false;
    choice->failed = !store_each_trial(choice->store, task->id, TRIALS_BY_ARRIVAL, note_trial,
                                       &found, choice->err);
    return found;
}

// Tasks arrive newest first, so the first of a kernel has its newest version, and the first in a
// place its newest compiler. Imported tasks have no order.
static bool is_current(struct choice *choice, const struct task_record *task)
{
    if (task->origin || task->superseded) {
        return !task->superseded;
    }
    union map_value *newest =
        map_put(&choice->newest_versions, task->kernel, strlen(task->kernel), NULL);
    newest->pointer = newest->pointer ? newest->pointer : xstrdup(task->version);
    bool first = false;
    if (strcmp(newest->pointer, task->version) == 0) {
        char *place = xformat("%s\n%s\n%s", task->kernel, task->shape, task->device);
        map_put(&choice->places, place, strlen(place), &first);
        free(place);
    }
    return first;
}

// An imported shape may have dozens of variables, so a few of them will do.
static bool has_shape(const struct task_record *task, const struct shape *wanted)
{
    cJSON *shape = wanted->count ? cJSON_Parse(task->shape) : NULL;
    bool matches = true;
    for (size_t i = 0; i < wanted->count; i++) {
        const cJSON *value = cJSON_GetObjectItemCaseSensitive(shape, wanted->variables[i].name);
        matches = matches && value && value->valuedouble == (double)wanted->variables[i].value;
    }
    cJSON_Delete(shape);
    return matches;
}

static bool is_wanted(const struct choice *choice, const struct task_record *task)
{
    return (!choice->kernel || strcmp(task->kernel, choice->kernel) == 0) &&
           (!choice->device || device_kind_matches(task->device, choice->device)) &&
           has_shape(task, &choice->shape);
}

static void add_task(struct export_tasks *tasks, const struct task_record *task)
{
    map_put(&tasks->index_by_id, &task->id, sizeof task->id, NULL)->number = tasks->count;
    *ARRAY_PUSH(tasks->items, tasks->count) = (struct task_record){
        .id = task->id,
        .kernel = xstrdup(task->kernel),
        .version = xstrdup(task->version),
        .shape = xstrdup(task->shape),
        .device = xstrdup(task->device),
        .compiler = xstrdup(task->compiler),
        .origin = xstrdup(task->origin),
        .details = xstrdup(task->details),
    };
}

static bool consider(void *context, const struct task_record *task)
{
    struct choice *choice = context;
    if (!has_results(choice, task)) {
        return !choice->failed;
    }
    if (choice->kernels.count <= MOST_LISTED && !strings_contain(&choice->kernels, task->kernel)) {
        strings_add(&choice->kernels, task->kernel);
    }
    const struct format *origin = choice->format->only_from;
    if ((choice->with_history || is_current(choice, task)) && is_wanted(choice, task)) {
        if (origin && (!task->origin || strcmp(task->origin, origin->name) != 0)) {
            choice->tasks->left_out++;
        } else {
            add_task(choice->tasks, task);
        }
    }
    return true;
}

static bool explain_none(const struct choice *choice, bool narrowed, struct error *err)
{
    if (choice->tasks->left_out) {
        return error_input(err,
                           "only results imported from %s can be written in its format, and "
                           "these were not; try t4 or csv",
                           choice->format->only_from->title);
    }
    error_set(err, ERROR_INPUT, "there are no results");
    if (choice->kernel) {
        error_append(err, " for '%s'", choice->kernel);
    }
    error_append(err, narrowed ? " that match --shape, --device or --task" : " to export");
    for (size_t i = 0; i < choice->kernels.count; i++) {
        error_append(err, "%s%s", i ? ", " : "; the store has ",
                     i < MOST_LISTED ? choice->kernels.items[i] : "...");
    }
    return false;
}

static bool explain_many(const struct export_tasks *tasks, const char *format, struct error *err)
{
    error_set(err, ERROR_INPUT,
              "a %s file holds one task, and there are %zu; choose with NAME, --shape, --device or "
              "--task:",
              format, tasks->count);
    for (size_t i = 0; i < tasks->count && i < MOST_LISTED; i++) {
        const struct task_record *task = &tasks->items[i];
        error_append(err, "\n  --task %lld  %.60s on %.60s, %.220s", (long long)task->id,
                     task->kernel, task->device, task->shape);
    }
    error_append(err, "%s", tasks->count > MOST_LISTED ? "\n  ... (--format csv lists all)" : "");
    return false;
}

bool export_tasks_choose(struct export_tasks *tasks, struct store *store,
                         const struct arguments *args, const struct writer_ops *format,
                         struct error *err)
{
    const struct task_filter filter = {.id = arguments_integer(args, "task", 0)};
    struct choice choice = {
        .tasks = tasks,
        .store = store,
        .format = format,
        .kernel = args->operands.count ? args->operands.items[0] : NULL,
        .device = arguments_text(args, "device", NULL),
        .with_history = filter.id || (!args->operands.count && !format->holds_one_task),
        .err = err,
    };
    bool ok = shape_parse(&choice.shape, arguments_text(args, "shape", ""), err) &&
              store_each_task(store, &filter, consider, &choice, err) && !choice.failed;
    if (ok && tasks->count == 0) {
        ok = explain_none(&choice, filter.id || choice.device || choice.shape.count, err);
    } else if (ok && tasks->count > 1 && format->holds_one_task) {
        ok = explain_many(tasks, format->name, err);
    }
    shape_clear(&choice.shape);
    map_clear(&choice.newest_versions, free);
    map_clear(&choice.places, NULL);
    strings_clear(&choice.kernels);
    return ok;
}

const struct task_record *export_tasks_find(const struct export_tasks *tasks, int64_t id)
{
    const union map_value *index = map_find(&tasks->index_by_id, &id, sizeof id);
    return index ? &tasks->items[index->number] : NULL;
}

void export_tasks_clear(struct export_tasks *tasks)
{
    for (size_t i = 0; i < tasks->count; i++) {
        const struct task_record *task = &tasks->items[i];
        const char *strings[] = {task->kernel,   task->version, task->shape,  task->device,
                                 task->compiler, task->origin,  task->details};
        for (size_t j = 0; j < COUNT_OF(strings); j++) {
            free((char *)strings[j]);
        }
    }
    free(tasks->items);
    map_clear(&tasks->index_by_id, NULL);
}
