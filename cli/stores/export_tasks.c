#include "cli/stores/export_tasks.h"

#include "results/lookup/stored_tasks.h"

enum {
    MOST_LISTED = 10
};

struct choice {
    struct export_tasks *tasks;
    const struct writer_ops *format;
    struct stored_task_filter filter;
};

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
        .spec = xstrdup(task->spec),
        .objective = objective_copy(task->objective),
    };
}

static bool consider(void *context, const struct stored_task *stored_task, struct error *err)
{
    (void)err;
    struct choice *choice = context;
    const struct task_record *task = stored_task->task;
    const struct format *origin = choice->format->only_from;
    if (!stored_task_passes(stored_task, &choice->filter)) {
        return true;
    }
    if (origin && (!task->origin || strcmp(task->origin, origin->name) != 0)) {
        choice->tasks->left_out++;
    } else {
        add_task(choice->tasks, task);
        strings_add(&choice->tasks->audit_terms,
                    stored_task->audit_terms ? stored_task->audit_terms : "");
    }
    return true;
}

static bool explain_none(const struct choice *choice, struct error *err)
{
    if (choice->tasks->left_out) {
        return error_input(err,
                           "only results imported from %s can be written in its format, and "
                           "these were not; try t4 or csv",
                           choice->format->only_from->title);
    }
    bool narrowed = choice->filter.id || choice->filter.device || choice->filter.shape.count;
    return error_input(err, "there are no %sresults %s; `tune list` shows what the store holds",
                       choice->filter.with_history ? "" : "current ",
                       narrowed ? "that match --shape, --device or --task" : "to export");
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
                         const struct kernel_operand *kernel, const struct arguments *args,
                         const struct writer_ops *format, struct error *err)
{
    const struct lookup_subject subject = kernel_operand_subject(kernel, NULL);
    struct choice choice = {
        .tasks = tasks,
        .format = format,
        .filter.id = arguments_integer(args, "task", 0),
        .filter.device = arguments_text(args, "device", NULL),
        .filter.with_history =
            arguments_has(args, "task") || !(subject.kernel || format->holds_one_task),
    };
    bool ok = shape_parse(&choice.filter.shape, arguments_text(args, "shape", ""), err) &&
              stored_tasks_each(store, &subject, consider, &choice, err);
    if (!ok && err->kind == ERROR_NO_ANSWER) {
        err->kind = ERROR_INPUT; // An unknown name, and this is no lookup.
    } else if (ok && tasks->count == 0) {
        ok = explain_none(&choice, err);
    } else if (ok && tasks->count > 1 && format->holds_one_task) {
        ok = explain_many(tasks, format->name, err);
    }
    shape_clear(&choice.filter.shape);
    return ok;
}

const struct task_record *export_tasks_find(const struct export_tasks *tasks, int64_t id)
{
    const union map_value *index = map_find(&tasks->index_by_id, &id, sizeof id);
    return index ? &tasks->items[index->number] : NULL;
}

bool export_tasks_audited(const struct export_tasks *tasks, const struct task_record *task,
                          const struct trial_record *trial)
{
    return trial->audit && trial_is_audited(trial, tasks->audit_terms.items[task - tasks->items]);
}

void export_tasks_clear(struct export_tasks *tasks)
{
    for (size_t i = 0; i < tasks->count; i++) {
        const struct task_record *task = &tasks->items[i];
        const char *strings[] = {task->kernel,         task->version,  task->shape,
                                 task->device,         task->compiler, task->origin,
                                 task->objective.name, task->details,  task->spec};
        for (size_t j = 0; j < COUNT_OF(strings); j++) {
            free((char *)strings[j]);
        }
    }
    free(tasks->items);
    strings_clear(&tasks->audit_terms);
    map_clear(&tasks->index_by_id, NULL);
}
