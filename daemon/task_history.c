// Warms a search with the same kernel's trials on other shapes, devices, compilers and versions.
#include "daemon/task_run.h"

enum {
    MOST_SOURCES = 12,
    BEST_ROWS = 64, // Of each source, which is then topped up in order of arrival.
    MOST_ROWS = 256,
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
    double unlikeness; // On the scale of shape_unlikeness().
} differences[DIFFERENCE_COUNT] = {
    [OTHER_SHAPE] = {"other shapes", 0},       [OTHER_DEVICE] = {"other devices", 3},
    [OTHER_VERSION] = {"earlier versions", 1}, [OTHER_COMPILER] = {"other compilers", 0.5},
    [IMPORTED] = {"imported results", 0},      [EARLIER_RUN] = {"earlier runs", 0},
};

struct source {
    int64_t id;
    double unlikeness;
    size_t age;
    bool differs[DIFFERENCE_COUNT];
};

struct recall {
    struct task_run *task;
    struct source *sources;
    size_t source_count;
    uint32_t *config;
    int64_t reading;
    struct map seen;
    size_t row_limit;
};

double shape_unlikeness(const struct shape *a, const struct shape *b)
{
    double sum = fabs((double)a->count - (double)b->count);
    for (size_t i = 0; i < a->count; i++) {
        const int64_t *other = shape_get(b, a->variables[i].name);
        sum +=
            other
                ? fabs(log2((fabs((double)a->variables[i].value) + 1) / (fabs((double)*other) + 1)))
                : 1;
    }
    return sum;
}

static double unlikeness_to(const struct shape *shape, const char *json)
{
    struct error ignored;
    struct shape other = {0};
    shape_from_json(&other, json, &ignored);
    double unlikeness = shape_unlikeness(shape, &other);
    shape_clear(&other);
    return unlikeness;
}

static bool differ(const char *stored, const char *ours)
{
    return !stored || strcmp(stored, ours) != 0;
}

static bool list_source(void *context, const struct task_record *record)
{
    struct recall *recall = context;
    const struct task_run *task = recall->task;
    const struct spec *spec = task->source->spec;
    const char *objective = spec_objective(spec);
    bool ranks_alike = record->maximize == spec_maximizes(spec) &&
                       (objective ? !differ(record->objective, objective) : !record->objective);
    if (record->id == task->store_id || record->doubted || !ranks_alike) {
        return true;
    }
    struct source *source = ARRAY_PUSH(recall->sources, recall->source_count);
    *source = (struct source){record->id, unlikeness_to(&task->shape->shape, record->shape),
                              .age = recall->source_count};
    bool *differs = source->differs;
    differs[IMPORTED] = record->origin != NULL;
    differs[OTHER_SHAPE] = source->unlikeness > 0;
    differs[OTHER_DEVICE] = differ(record->device, task->kind);
    differs[OTHER_VERSION] =
        !record->origin &&
        differ(record->version, digest_hex(&task->source->manifest.version).text);
    differs[OTHER_COMPILER] = !record->origin && differ(record->compiler, task->compiler);
    differs[EARLIER_RUN] = !memchr(differs, true, EARLIER_RUN);
    for (size_t i = 0; i < DIFFERENCE_COUNT; i++) {
        source->unlikeness += differs[i] ? differences[i].unlikeness : 0;
    }
    return true;
}

static int likest_first(const void *left, const void *right)
{
    const struct source *a = left;
    const struct source *b = right;
    if (a->unlikeness != b->unlikeness) {
        return a->unlikeness < b->unlikeness ? -1 : 1;
    }
    return (a->age > b->age) - (a->age < b->age);
}

static bool take_row(void *context, const struct trial_record *trial)
{
    struct recall *recall = context;
    const struct space *space = recall->task->problem->space;
    if (!space_config_fit(space, trial->config, recall->config)) {
        return false; // It shares no knob, and nor will the source's other rows.
    }
    bool added;
    map_put(&recall->seen, recall->config, space_config_size(space), &added);
    if (added) {
        search_hint(recall->task->search, recall->reading, recall->config, trial->outcome.status,
                    trial->outcome.time_ns);
    }
    return recall->seen.count < recall->row_limit;
}

static bool read_source(struct recall *recall, struct store *store, int64_t id, size_t *rows,
                        struct error *err)
{
    recall->reading = id;
    recall->row_limit = BEST_ROWS;
    bool ok = store_each_trial(store, id, TRIALS_BY_RANK, take_row, recall, err);
    recall->row_limit = MOST_ROWS;
    ok = ok && (recall->seen.count == 0 ||
                store_each_trial(store, id, TRIALS_BY_ARRIVAL, take_row, recall, err));
    *rows = recall->seen.count;
    map_clear(&recall->seen, NULL);
    return ok;
}

static char *summarize(const struct task_run *task, size_t rows, const bool *used)
{
    struct strings kinds = {0};
    for (size_t i = 0; i < DIFFERENCE_COUNT; i++) {
        if (used[i]) {
            strings_add(&kinds, differences[i].name);
        }
    }
    char *listed = strings_join(&kinds, ", ");
    char *summary = xformat("%s: drawing on %zu trial%s of history (%s); --no-history starts cold",
                            task->source->spec->name, rows, rows == 1 ? "" : "s", listed);
    free(listed);
    strings_clear(&kinds);
    return summary;
}

bool task_recall_history(struct task_run *task, struct store *store, char **summary,
                         struct error *err)
{
    struct recall recall = {task, .config = space_config_new(task->problem->space)};
    const struct task_filter filter = {.kernel = task->source->spec->name};
    bool ok = store_each_task(store, &filter, list_source, &recall, err);
    if (recall.source_count > 0) {
        qsort(recall.sources, recall.source_count, sizeof *recall.sources, likest_first);
    }
    bool used[DIFFERENCE_COUNT] = {false};
    size_t total = 0;
    for (size_t i = 0, taken = 0; ok && i < recall.source_count && taken < MOST_SOURCES; i++) {
        size_t rows = 0;
        ok = read_source(&recall, store, recall.sources[i].id, &rows, err);
        taken += rows > 0;
        total += rows;
        for (size_t j = 0; rows > 0 && j < DIFFERENCE_COUNT; j++) {
            used[j] = used[j] || recall.sources[i].differs[j];
        }
    }
    *summary = total ? summarize(task, total, used) : NULL;
    free(recall.sources);
    free(recall.config);
    return ok;
}
