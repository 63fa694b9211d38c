#include "search/model/outlay.h"

#include "search/model/gaussian.h"

enum {
    MAX_RECORDS = 96 // The newest count.
};

// A build is ordinary up to this multiple of the quicker ones' time, so that noise steers nothing.
static const double ORDINARY = 2;

// What any trial costs, to propose, send and store.
static const double OVERHEAD_MS = 5;

struct outlay {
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

struct outlay *outlay_new(struct encoding *encoding)
{
    struct outlay *outlay = xcalloc(1, sizeof *outlay);
    const struct column *columns = encoding_columns(encoding, &outlay->width);
    outlay->encoding = encoding;
    outlay->columns = xcalloc(outlay->width, sizeof *columns);
    for (size_t i = 0; i < outlay->width; i++) {
        outlay->columns[i] = columns[i];
        outlay->columns[i].slope = 0; // Those are beliefs about speed.
    }
    outlay->process = gaussian_new(outlay->columns, outlay->width, MAX_RECORDS);
    outlay->points = xcalloc(MAX_RECORDS * outlay->width, sizeof *outlay->points);
    return outlay;
}

void outlay_free(struct outlay *outlay)
{
    gaussian_free(outlay->process);
    free(outlay->points);
    free(outlay->columns);
    free(outlay);
}

void outlay_add(struct outlay *outlay, const uint32_t *config, struct expense expense)
{
    size_t slot = outlay->added++ % MAX_RECORDS;
    encoding_write(outlay->encoding, config, outlay->points + slot * outlay->width);
    outlay->builds_ms[slot] = expense.build_ms + OVERHEAD_MS;
    outlay->runs_ms[slot] = expense.run_ms;
}

static double ranked(const double *values, size_t count, size_t rank)
{
    double sorted[MAX_RECORDS];
    memcpy(sorted, values, sizeof sorted);
    return quantile(sorted, count, count > 1 ? (double)rank / (double)(count - 1) : 0);
}

static bool has_long_builds(const struct outlay *outlay)
{
    return outlay->longest_ms > ORDINARY * outlay->quick_ms;
}

void outlay_update(struct outlay *outlay)
{
    if (outlay->fitted == outlay->added) {
        return;
    }
    size_t count = outlay->added < MAX_RECORDS ? outlay->added : MAX_RECORDS;
    outlay->fitted = outlay->added;
    outlay->quick_ms = ranked(outlay->builds_ms, count, count / 8);
    outlay->longest_ms = ranked(outlay->builds_ms, count, count - 1);
    outlay->run_ms = ranked(outlay->runs_ms, count, (count - 1) / 2);
    if (!has_long_builds(outlay)) {
        return;
    }
    gaussian_reset(outlay->process);
    for (size_t i = 0; i < count; i++) {
        gaussian_add(outlay->process, outlay->points + i * outlay->width,
                     log(outlay->builds_ms[i] / outlay->quick_ms));
    }
    gaussian_fit(outlay->process, 0);
}

float outlay_excess(struct outlay *outlay, const float *point)
{
    if (!has_long_builds(outlay)) {
        return 0;
    }
    double build_ms = outlay->quick_ms * expf(gaussian_mean(outlay->process, point));
    double ordinary_ms = ORDINARY * outlay->quick_ms;
    build_ms = fmin(fmax(build_ms, ordinary_ms), outlay->longest_ms);
    return log((build_ms + outlay->run_ms) / (ordinary_ms + outlay->run_ms));
}
