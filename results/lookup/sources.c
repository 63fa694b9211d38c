#include "results/lookup/sources.h"

#include "schema/store/survey.h"

struct reading {
    struct sources *out;
    const char *version;
    const char *compiler;
};

static bool add_source(void *context, const struct task_record *task)
{
    const struct reading *reading = context;
    if (!task->origin != (reading->version != NULL)) {
        return true;
    }
    if (reading->version && strcmp(task->version, reading->version) != 0) {
        reading->out->has_other_versions = true;
        return true;
    }
    *ARRAY_PUSH(reading->out->items, reading->out->count) = (struct source){
        .task = task_record_copy(task),
        .old_compiler = !task->origin && strcmp(task->compiler, reading->compiler) != 0,
    };
    return true;
}

static bool has_winner(const struct source *source)
{
    return source->task.has_results && !source->task.doubted && !source->task.origin;
}

static bool defer_if_smaller(struct store *store, const struct sources *sources,
                             struct source *source, struct error *err)
{
    struct trial_counts own = {.task = source->task.id};
    for (size_t i = 0; i < sources->count; i++) {
        const struct source *other = &sources->items[i];
        struct trial_counts counts = {.task = other->task.id};
        if (!has_winner(other) || strcmp(other->task.compiler, source->task.compiler) == 0) {
            continue;
        }
        if (!store_count_trials(store, &own, err) || !store_count_trials(store, &counts, err)) {
            return false;
        }
        source->deferred |= own.trials < counts.trials;
    }
    return true;
}

// A later generation has not taken the place of an earlier one that is still here.
static bool precedes(const struct source *a, const struct source *b)
{
    if (a->deferred != b->deferred) {
        return b->deferred;
    }
    if (a->old_compiler != b->old_compiler) {
        return b->old_compiler;
    }
    if (!a->task.origin && strcmp(a->task.compiler, b->task.compiler) == 0) {
        return a->task.generation < b->task.generation;
    }
    return a->task.opened_at != b->task.opened_at ? a->task.opened_at > b->task.opened_at
                                                  : a->task.id > b->task.id;
}

// Not qsort(), since generations and dates together may form no total order.
static void sort(struct sources *sources)
{
    for (size_t i = 1; i < sources->count; i++) {
        const struct source moved = sources->items[i];
        size_t place = i;
        for (; place > 0 && precedes(&moved, &sources->items[place - 1]); place--) {
            sources->items[place] = sources->items[place - 1];
        }
        sources->items[place] = moved;
    }
}

bool sources_read(struct store *store, const struct task_filter *filter, const char *compiler,
                  struct sources *out, struct error *err)
{
    *out = (struct sources){0};
    struct reading reading = {out, filter->version, compiler};
    bool ok = store_each_outline(store, filter, add_source, &reading, err);
    for (size_t i = 0; ok && i < out->count; i++) {
        struct source *source = &out->items[i];
        ok = source->task.finished || !has_winner(source) ||
             defer_if_smaller(store, out, source, err);
    }
    sort(out);
    return ok;
}

void sources_clear(struct sources *sources)
{
    for (size_t i = 0; i < sources->count; i++) {
        task_record_clear(&sources->items[i].task);
    }
    free(sources->items);
    *sources = (struct sources){0};
}
