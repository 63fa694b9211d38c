// What can be told from one stored task.
#include "results/lookup/stored_tasks.h"

const char *standing_name(enum standing standing)
{
    static const char *const names[] = {
        [STANDING_CURRENT] = "current",
        [STANDING_IMPORTED] = "imported",
        [STANDING_DOUBTED] = "doubted",
        [STANDING_OLD_COMPILER] = "old compiler",
        [STANDING_INCOMPLETE] = "incomplete",
        [STANDING_REPLACED] = "stale: new compiler",
        [STANDING_OLD_VERSION] = "stale: old version",
        [STANDING_SUPERSEDED] = "stale: measured anew",
    };
    return names[standing];
}

bool stored_task_allows(const struct stored_task *stored, const char *config)
{
    if (!stored->space) {
        return true;
    }
    uint32_t *choices = space_config_new(stored->space);
    bool valid = space_allows_json(stored->space, config, choices);
    free(choices);
    return valid;
}

size_t stored_task_shared_shapes(const struct stored_task *stored)
{
    return stored->spec && stored->spec->shares_winner ? stored->spec->shape_count : 0;
}

// An imported shape may have dozens of variables, so a few of them will do.
static bool has_shape(const struct stored_task *stored, const struct shape *wanted)
{
    struct error ignored;
    struct shape shape = {0};
    bool matches = wanted->count == 0 || (shape_from_json(&shape, stored->task->shape, &ignored) &&
                                          shape_includes(&shape, wanted));
    for (size_t i = 0; i < stored_task_shared_shapes(stored); i++) {
        matches |= shape_includes(&stored->spec->shapes[i].shape, wanted);
    }
    shape_clear(&shape);
    return matches;
}

bool stored_task_passes(const struct stored_task *stored, const struct stored_task_filter *filter)
{
    const struct task_record *task = stored->task;
    return stored->counts.trials > 0 &&
           (filter->with_history || !standing_is_stale(stored->standing)) &&
           (!filter->id || task->id == filter->id) &&
           (!filter->device || device_kind_matches(task->device, filter->device)) &&
           has_shape(stored, &filter->shape);
}
