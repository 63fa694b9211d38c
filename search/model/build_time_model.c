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
    struct build_time_model *build_time_model = xcalloc(1, sizeof *build_time_model);
    const struct column *columns = encoding_columns(encoding, &build_time_model->width);
    build_time_model->encoding = encoding;
    build_time_model->columns = xcalloc(build_time_model->width, sizeof *columns);
    for (size_t i = 0; i < build_time_model->width; i++) {
        build_time_model->columns[i] = columns[i];
        build_time_model->columns[i].slope = 0; // Those are beliefs about speed.
    }
    build_time_model->process =
        gaussian_new(build_time_model->columns, build_time_model->width, MAX_RECORDS);
    build_time_model->points =
        xcalloc(MAX_RECORDS * build_time_model->width, sizeof *build_time_model->points);
    return build_time_model;
}

void build_time_model_free(struct build_time_model *build_time_model)
{
    gaussian_free(build_time_model->process);
    free(build_time_model->points);
    free(build_time_model->columns);
    free(build_time_model);
}

void build_time_model_add(struct build_time_model *build_time_model, const uint32_t *config,
                          struct expense expense)
{
    size_t slot = build_time_model->added++ % MAX_RECORDS;
    encoding_write(build_time_model->encoding, config,
                   build_time_model->points + slot * build_time_model->width);
    build_time_model->builds_ms[slot] = expense.build_ms + OVERHEAD_MS;
    build_time_model->runs_ms[slot] = expense.run_ms;
}

static double ranked(const double *values, size_t count, size_t rank)
{
    double sorted[MAX_RECORDS];
    memcpy(sorted, values, sizeof sorted);
    return quantile(sorted, count, count > 1 ? (double)rank / (double)(count - 1) : 0);
}

static bool has_long_builds(const struct build_time_model *build_time_model)
{
    return build_time_model->longest_ms > ORDINARY * build_time_model->quick_ms;
}

void build_time_model_update(struct build_time_model *build_time_model)
{
    if (build_time_model->fitted == build_time_model->added) {
        return;
    }
    size_t count = build_time_model->added < MAX_RECORDS ? build_time_model->added : MAX_RECORDS;
    build_time_model->fitted = build_time_model->added;
    build_time_model->quick_ms = ranked(build_time_model->builds_ms, count, count / 8);
    build_time_model->longest_ms = ranked(build_time_model->builds_ms, count, count - 1);
    build_time_model->run_ms = ranked(build_time_model->runs_ms, count, (count - 1) / 2);
    if (!has_long_builds(build_time_model)) {
        return;
    }
    gaussian_reset(build_time_model->process);
    for (size_t i = 0; i < count; i++) {
        gaussian_add(build_time_model->process,
                     build_time_model->points + i * build_time_model->width,
                     log(build_time_model->builds_ms[i] / build_time_model->quick_ms));
    }
    gaussian_fit(build_time_model->process, 0);
}

float build_time_model_excess(struct build_time_model *build_time_model, const float *point)
{
    if (!has_long_builds(build_time_model)) {
        return 0;
    }
    double build_ms =
        build_time_model->quick_ms * expf(gaussian_mean(build_time_model->process, point));
    double ordinary_ms = ORDINARY * build_time_model->quick_ms;
    build_ms = fmin(fmax(build_ms, ordinary_ms), build_time_model->longest_ms);
    return log((build_ms + build_time_model->run_ms) / (ordinary_ms + build_time_model->run_ms));
}
