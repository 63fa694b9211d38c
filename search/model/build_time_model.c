#include "search/model/build_time_model.h"

#include "search/model/gaussian.h"

enum {
    MAX_RECORDS = 96 // The newest count.
};

// A build is ordinary up to this multiple of the quicker ones' time, so that noise steers nothing.
static const double ORDINARY = 2;

// What any trial costs, to propose, send and store.
static const double OVERHEAD_MS = 5;

struct build_time_model {
    struct encoding *encoding;
    size_t width;
    struct column *columns;
    struct gaussian *process; // Of log(build time / `quick_ms`).

    float *points;
    double builds_ms[MAX_RECORDS];
    double runs_ms[MAX_RECORDS];
    size_t added;
    size_t fitted;

    double quick_ms;
    double longest_ms;
    double run_ms; // One figure for all: a good candidate runs longer, only since it is repeated.
};

struct build_time_model *build_time_model_new(struct encoding *encoding)
{
    struct build_time_model *build_times = xcalloc(1, sizeof *build_times);
    const struct column *columns = encoding_columns(encoding, &build_times->width);
    build_times->encoding = encoding;
    build_times->columns = xcalloc(build_times->width, sizeof *columns);
    for (size_t i = 0; i < build_times->width; i++) {
        build_times->columns[i] = columns[i];
        build_times->columns[i].slope = 0; // Those are beliefs about speed.
    }
    build_times->process = gaussian_new(build_times->columns, build_times->width, MAX_RECORDS);
    build_times->points = xcalloc(MAX_RECORDS * build_times->width, sizeof *build_times->points);
    return build_times;
}

void build_time_model_free(struct build_time_model *build_times)
{
    gaussian_free(build_times->process);
    free(build_times->points);
    free(build_times->columns);
    free(build_times);
}

void build_time_model_add(struct build_time_model *build_times, const uint32_t *config,
                          struct expense expense)
{
    size_t slot = build_times->added++ % MAX_RECORDS;
    encoding_write(build_times->encoding, config, build_times->points + slot * build_times->width);
    build_times->builds_ms[slot] = expense.build_ms + OVERHEAD_MS;
    build_times->runs_ms[slot] = expense.run_ms;
}

static double ranked(const double *values, size_t count, size_t rank)
{
    double sorted[MAX_RECORDS];
    memcpy(sorted, values, sizeof sorted);
    return quantile(sorted, count, count > 1 ? (double)rank / (double)(count - 1) : 0);
}

static bool has_long_builds(const struct build_time_model *build_times)
{
    return build_times->longest_ms > ORDINARY * build_times->quick_ms;
}

void build_time_model_update(struct build_time_model *build_times)
{
    if (build_times->fitted == build_times->added) {
        return;
    }
    size_t count = build_times->added < MAX_RECORDS ? build_times->added : MAX_RECORDS;
    build_times->fitted = build_times->added;
    build_times->quick_ms = ranked(build_times->builds_ms, count, count / 8);
    build_times->longest_ms = ranked(build_times->builds_ms, count, count - 1);
    build_times->run_ms = ranked(build_times->runs_ms, count, (count - 1) / 2);
    if (!has_long_builds(build_times)) {
        return;
    }
    gaussian_reset(build_times->process);
    for (size_t i = 0; i < count; i++) {
        gaussian_add(build_times->process, build_times->points + i * build_times->width,
                     log(build_times->builds_ms[i] / build_times->quick_ms));
    }
    gaussian_fit(build_times->process, 0);
}

float build_time_model_excess(struct build_time_model *build_times, const float *point)
{
    if (!has_long_builds(build_times)) {
        return 0;
    }
    double build_ms = build_times->quick_ms * expf(gaussian_mean(build_times->process, point));
    double ordinary_ms = ORDINARY * build_times->quick_ms;
    build_ms = fmin(fmax(build_ms, ordinary_ms), build_times->longest_ms);
    return log((build_ms + build_times->run_ms) / (ordinary_ms + build_times->run_ms));
}
