#include "cli/stores/disposal.h"

#include <glob.h>

static bool note_if_in_use(void *context, const struct stored_task *stored_task, struct error *err)
{
    (void)err;
    struct disposal *disposal = context;
    const struct task_record *task = stored_task->task;
    if (standing_is_stale(stored_task->standing)) {
        return true;
    }
    map_put(&disposal->in_use, &task->id, sizeof task->id, NULL);
    if (task->finished && stored_task->best_config && !task->origin) {
        map_put(&disposal->confirmed, task->kernel, strlen(task->kernel), NULL);
    }
    return true;
}

static bool consult(struct disposal *disposal, struct store *store,
                    const struct kernel_operand *kernel, struct error *err)
{
    const struct lookup_subject subject = kernel_operand_subject(kernel, NULL);
    return stored_tasks_each(store, &subject, note_if_in_use, disposal, err);
}

// A file that is no spec of one of the kernels says nothing.
static bool consult_folder(struct disposal *disposal, struct store *store,
                           const struct strings *kernels, struct error *err)
{
    glob_t files = {0};
    glob("*.json", 0, NULL, &files);
    bool ok = true;
    for (size_t i = 0; ok && i < files.gl_pathc; i++) {
        struct error ignored;
        struct kernel_operand kernel;
        ok = !kernel_operand_read(&kernel, files.gl_pathv[i], &ignored) ||
             !strings_contain(kernels, kernel.name) || consult(disposal, store, &kernel, err);
        kernel_operand_clear(&kernel);
    }
    globfree(&files);
    return ok;
}

bool disposal_read(struct disposal *out, struct store *store, const struct kernel_operands *named,
                   struct error *err)
{
    *out = (struct disposal){0};
    struct strings all = {0};
    struct strings without_spec = {0};
    bool ok = store_kernels(store, &all, err);
    for (size_t i = 0; ok && i < all.count; i++) {
        const struct kernel_operand *kernel = kernel_operands_find(named, all.items[i]);
        if (kernel && kernel->spec) {
            ok = consult(out, store, kernel, err);
        } else {
            strings_add(&without_spec, all.items[i]);
        }
    }
    ok = ok && (without_spec.count == 0 || consult_folder(out, store, &without_spec, err));
    strings_clear(&without_spec);
    strings_clear(&all);
    return ok;
}

void disposal_clear(struct disposal *disposal)
{
    map_clear(&disposal->confirmed, NULL);
    map_clear(&disposal->in_use, NULL);
}

bool disposal_allows(const struct disposal *disposal, const struct stored_task *stored_task)
{
    const struct task_record *task = stored_task->task;
    if (!standing_is_stale(stored_task->standing) ||
        map_find(&disposal->in_use, &task->id, sizeof task->id)) {
        return false;
    }
    return stored_task->standing != STANDING_OLD_VERSION || !stored_task->best_config ||
           task->superseded || stored_task->is_replaced ||
           map_find(&disposal->confirmed, task->kernel, strlen(task->kernel));
}
