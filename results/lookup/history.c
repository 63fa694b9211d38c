#include "results/lookup/history.h"

#include <math.h>

enum {
    MOST_SOURCES = 12,
    BEST_ROWS = 64, // Of each source, which is then topped up in order of arrival.
    MOST_ROWS = 256,
    MOST_ALIKE = 4, // Rows for each configuration that they fit to, beyond which the user is told.
    MOST_NOTES = 3,
};

enum difference {
    OTHER_SHAPE,
    OTHER_DEVICE,
    OTHER_VERSION,
    OTHER_COMPILER,
    IMPORTED,
    EARLIER_RUN,
    DIFFERENCE_COUNT,
};

static const struct {
    const char *name;
    double unlikeness; // As a distance between shapes.
} differences[DIFFERENCE_COUNT] = {
    [OTHER_SHAPE] = {"other shapes", 0},       [OTHER_DEVICE] = {"other devices", 3},
    [OTHER_VERSION] = {"earlier versions", 1}, [OTHER_COMPILER] = {"other compilers", 0.5},
    [IMPORTED] = {"imported results", 0},      [EARLIER_RUN] = {"earlier runs", 0},
};

struct recall {
    const struct history_request *request;
    uint32_t *config;
    int64_t reading;
    struct map seen;
    size_t row_limit;
    size_t rows_read;      // In this pass over the source.
    const char *obstacle;  // Why the source is of no use, or null.
    struct strings unused; // Sentences.
};

static bool differ(const char *stored, const char *ours)
{
    return !stored || strcmp(stored, ours) != 0;
}

// Sets `differs`, apart from the shape, and returns how unlike that makes the group's tasks.
static double compare_group(const struct task_record *task, const struct history_group *group,
                            bool *differs)
{
    differs[IMPORTED] = group->is_imported;
    differs[OTHER_DEVICE] = differ(group->device, task->device);
    differs[OTHER_VERSION] = !group->is_imported && differ(group->version, task->version);
    differs[OTHER_COMPILER] = !group->is_imported && differ(group->compiler, task->compiler);
    double unlikeness = 0;
    for (size_t i = 0; i < DIFFERENCE_COUNT; i++) {
        unlikeness += differs[i] ? differences[i].unlikeness : 0;
    }
    return unlikeness;
}

static void find_sources(const struct history_request *request,
                         const struct kernel_history *history, struct nearest_shapes *sources)
{
    for (size_t i = 0; i < history->group_count; i++) {
        struct history_group *group = history->groups[i];
        bool differs[DIFFERENCE_COUNT] = {false};
        shape_index_search(&group->shapes, request->shape,
                           compare_group(request->task, group, differs), sources);
    }
}

static void note_differences(const struct task_record *task, const struct nearest_shape *source,
                             bool *used)
{
    bool differs[DIFFERENCE_COUNT] = {false};
    double penalty = compare_group(task, (const struct history_group *)source->index, differs);
    differs[OTHER_SHAPE] = source->distance > penalty;
    differs[EARLIER_RUN] = !memchr(differs, true, EARLIER_RUN);
    for (size_t i = 0; i < DIFFERENCE_COUNT; i++) {
        used[i] = used[i] || differs[i];
    }
}

static bool note_soundness(void *context, const struct task_record *record)
{
    *(bool *)context = !record->doubted;
    return false;
}

static bool take_row(void *context, const struct trial_record *trial)
{
    struct recall *recall = context;
    const struct space *space = recall->request->space;
    if (!space_config_fit(space, trial->config, recall->config)) {
        recall->obstacle = "they share no knob with this spec";
        return false;
    }
    const struct objective objective = recall->request->task->objective;
    struct trial_record row = *trial;
    row.cost = outcome_cost(&trial->outcome, objective);
    if (outcome_has_time(trial->outcome.status) &&
        (objective.name ? isnan(row.cost) : row.cost <= 0)) {
        recall->obstacle = "they lack the metric that this spec ranks by";
        return false;
    }
    recall->rows_read++;
    bool added;
    map_put(&recall->seen, recall->config, space_config_size(space), &added);
    if (added) {
        recall->request->hint(recall->request->context, recall->reading, recall->config, &row);
    }
    return recall->seen.count < recall->row_limit;
}

static bool read_source(struct recall *recall, struct store *store, int64_t id, size_t *rows,
                        struct error *err)
{
    recall->reading = id;
    recall->row_limit = BEST_ROWS;
    recall->obstacle = NULL;
    bool is_sound = false;
    bool ok =
        store_each_task(store, &(struct task_filter){.id = id}, note_soundness, &is_sound, err) &&
        (!is_sound || store_each_trial(store, id, TRIALS_BY_RANK, take_row, recall, err));
    recall->row_limit = MOST_ROWS;
    recall->rows_read = 0;
    ok = ok && (recall->seen.count == 0 ||
                store_each_trial(store, id, TRIALS_BY_ARRIVAL, take_row, recall, err));
    *rows = recall->seen.count;
    map_clear(&recall->seen, NULL);
    return ok;
}

// Our own results from other shapes often fit alike, and that is no news.
static void note_unused(struct recall *recall, const struct history_group *group, size_t rows)
{
    const char *kernel = recall->request->task->kernel;
    const char *whose = group->is_imported ? "imported" : "earlier";
    char *note = NULL;
    if (rows == 0 && recall->obstacle) {
        note = xformat("%s: %s results on %s are not used as history: %s", kernel, whose,
                       group->device, recall->obstacle);
    } else if (group->is_imported && rows > 0 && MOST_ALIKE * rows <= recall->rows_read) {
        note = xformat("%s: %zu imported results on %s come to only %zu of this spec's "
                       "configurations: compare the knobs' names and values",
                       kernel, recall->rows_read, group->device, rows);
    }
    if (note && recall->unused.count < MOST_NOTES) {
        strings_add_unique(&recall->unused, note);
    }
    free(note);
}

static char *summarize(const struct task_record *task, size_t rows, const bool *used)
{
    struct strings kinds = {0};
    for (size_t i = 0; i < DIFFERENCE_COUNT; i++) {
        if (used[i]) {
            strings_add(&kinds, differences[i].name);
        }
    }
    char *listed = strings_join(&kinds, ", ");
    char *summary = xformat("%s: drawing on %zu trial%s of history (%s); --no-history starts cold",
                            task->kernel, rows, rows == 1 ? "" : "s", listed);
    free(listed);
    strings_clear(&kinds);
    return summary;
}

bool history_recall(struct history_index *index, struct store *store,
                    const struct history_request *request, char **summary, struct error *err)
{
    const struct task_record *task = request->task;
    struct recall recall = {request, .config = space_config_new(request->space)};
    struct nearest_shapes sources = {.wanted = MOST_NEAREST}; // Some may have nothing that fits.
    const struct kernel_history *history = history_index_read(index, store, task->kernel, err);
    bool ok = history != NULL;
    if (ok) {
        find_sources(request, history, &sources);
    }
    bool used[DIFFERENCE_COUNT] = {false};
    size_t total = 0;
    for (size_t i = 0, taken = 0; ok && i < sources.count && taken < MOST_SOURCES; i++) {
        const struct nearest_shape *source = &sources.items[i];
        size_t rows = 0;
        if (source->id != task->id) {
            ok = read_source(&recall, store, source->id, &rows, err);
            note_unused(&recall, (const struct history_group *)source->index, rows);
        }
        if (rows > 0) {
            note_differences(task, source, used);
        }
        taken += rows > 0;
        total += rows;
    }
    if (total > 0) {
        strings_add_owned(&recall.unused, summarize(task, total, used));
    }
    *summary = recall.unused.count ? strings_join(&recall.unused, "\n") : NULL;
    strings_clear(&recall.unused);
    free(recall.config);
    return ok;
}
