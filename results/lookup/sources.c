#include "results/lookup/sources.h"

#include "schema/store/survey.h"

struct reading {
    struct sources *out;
    const char *version;
    const char *compiler;
};

static void add_source(void *context, const struct task_record *task)
{
    const struct reading *reading = context;
    if (!task->origin != (reading->version != NULL)) {
        return;
    }
    if (reading->version && strcmp(task->version, reading->version) != 0) {
        reading->out->has_other_versions = true;
        return;
    }
    *ARRAY_PUSH(reading->out->items, reading->out->count) = (struct source){
        .task = task->id,
        .generation = task->generation,
        .opened_at = task->opened_at,
        .compiler = xstrdup(task->compiler),
        .origin = xstrdup(task->origin),
        .objective = objective_copy(task->objective),
        .flops = task->flops,
        .finished = task->finished,
        .has_results = task->has_results,
        .doubted = task->doubted,
        .old_compiler = !task->origin && strcmp(task->compiler, reading->compiler) != 0,
    };
}

static bool has_winner(const struct source *source)
{
    return source->has_results && !source->doubted && !source->origin;
}

static bool defer_if_smaller(struct store *store, const struct sources *sources,
                             struct source *source, struct error *err)
{
    struct trial_counts own = {.task = source->task};
    for (size_t i = 0; i < sources->count; i++) {
        const struct source *other = &sources->items[i];
        struct trial_counts counts = {.task = other->task};
        if (!has_winner(other) || strcmp(other->compiler, source->compiler) == 0) {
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
    if (!a->origin && strcmp(a->compiler, b->compiler) == 0) {
        return a->generation < b->generation;
    }
    return a->opened_at != b->opened_at ? a->opened_at > b->opened_at : a->task > b->task;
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
        ok = source->finished || !has_winner(source) || defer_if_smaller(store, out, source, err);
    }
    sort(out);
    return ok;
}

void sources_clear(struct sources *sources)
{
    for (size_t i = 0; i < sources->count; i++) {
        free(sources->items[i].compiler);
        free(sources->items[i].origin);
        free(sources->items[i].objective.name);
    }
    free(sources->items);
    *sources = (struct sources){0};
}
