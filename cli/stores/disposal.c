#include "cli/stores/disposal.h"

#include <glob.h>

static bool note_if_in_use(void *context, const struct holding *holding, struct error *err)
{
    (void)err;
    struct disposal *disposal = context;
    if (!standing_is_stale(holding->standing)) {
        map_put(&disposal->in_use, &holding->task->id, sizeof holding->task->id, NULL);
    }
    return true;
}

// A file that is no spec, or is that of a kernel that is not `open`, says nothing.
static bool consult(struct disposal *disposal, struct store *store, const char *path,
                    const struct strings *open, struct error *err)
{
    struct error ignored;
    struct kernel_operand kernel;
    bool ok = true;
    if (kernel_operand_read(&kernel, path, &ignored) && strings_contain(open, kernel.name)) {
        const struct lookup_subject subject = kernel_operand_subject(&kernel, NULL);
        ok = holdings_each(store, &subject, note_if_in_use, disposal, err);
        strings_add(&disposal->known, kernel.name);
    }
    kernel_operand_clear(&kernel);
    return ok;
}

bool disposal_read(struct disposal *out, struct store *store, const struct kernel_operands *named,
                   struct error *err)
{
    *out = (struct disposal){0};
    for (size_t i = 0; i < named->names.count; i++) {
        if (named->items[i].spec) {
            strings_add(&out->known, named->items[i].name);
        }
    }
    struct strings all = {0};
    struct strings open = {0};
    bool ok = store_kernels(store, &all, err);
    for (size_t i = 0; i < all.count; i++) {
        if (!strings_contain(&out->known, all.items[i])) {
            strings_add(&open, all.items[i]);
        }
    }
    glob_t files = {0};
    glob("*.json", 0, NULL, &files);
    for (size_t i = 0; ok && open.count > 0 && i < files.gl_pathc; i++) {
        ok = consult(out, store, files.gl_pathv[i], &open, err);
    }
    globfree(&files);
    strings_clear(&open);
    strings_clear(&all);
    return ok;
}

void disposal_clear(struct disposal *disposal)
{
    strings_clear(&disposal->known);
    map_clear(&disposal->in_use, NULL);
}

bool disposal_allows(const struct disposal *disposal, const struct holding *holding)
{
    const struct task_record *task = holding->task;
    if (!standing_is_stale(holding->standing) ||
        map_find(&disposal->in_use, &task->id, sizeof task->id)) {
        return false;
    }
    return holding->standing != STANDING_OLD_VERSION || !holding->best_config || task->superseded ||
           holding->is_replaced || strings_contain(&disposal->known, task->kernel);
}
