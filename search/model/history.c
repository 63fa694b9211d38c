#include "search/model/history.h"

#include "base/hash.h"

enum {
    MAX_SOURCES = 32,   // Later ones are ignored.
    MIN_TRIALS = 4,     // Fewer say nothing.
    MAX_POINTS = 200,   // In one source's model...
    POINT_BUDGET = 800, // ...and in all of them.
    MEMO_SLOTS = 4096,
    FIT_STEPS = 8,
};

static const float H_SLOPE = 1.2F;
static const float H_DOUBT = 0.06F;
static const float H_WEIGHT = 0.05F;
static const float E_DOUBT = 0.06F;
static const float E_WEIGHT = 0.05F;
static const float H_WARP = 0.2F;
static const float H_MAX = 0.0F;
static const float H_SCALE = 0.25F;

struct memo {
    uint64_t key;
    float score;
};

struct source {
    uint64_t id;
    struct trials trials;
    struct gaussian *process; // Null until it has enough trials.
    uint64_t fitted_arrivals;
    struct memo *memos;
};

struct history {
    struct encoding *encoding;
    size_t config_size;
    struct source sources[MAX_SOURCES];
    size_t count;
    struct source *fitted[MAX_SOURCES];
    size_t fitted_count;
};

struct history *history_new(const struct space *space, struct encoding *encoding)
{
    struct history *history = xcalloc(1, sizeof *history);
    history->encoding = encoding;
    history->config_size = space_config_size(space);
    return history;
}

void history_free(struct history *history)
{
    for (size_t i = 0; i < history->count; i++) {
        trials_clear(&history->sources[i].trials);
        gaussian_free(history->sources[i].process);
        free(history->sources[i].memos);
    }
    free(history);
}

void history_add(struct history *history, uint64_t id, const uint32_t *config, struct result result)
{
    size_t at = 0;
    while (at < history->count && history->sources[at].id != id) {
        at++;
    }
    if (at == MAX_SOURCES) {
        return;
    }
    if (at == history->count) {
        history->sources[history->count++] =
            (struct source){.id = id, .trials.config_size = history->config_size};
    }
    struct trials *trials = &history->sources[at].trials;
    const struct trial *earlier = trials_find(trials, config);
    if (!earlier || result_key(result) < result_key(earlier->result)) {
        trials_put(trials, config, result);
    }
}

static float warp(float y)
{
    return H_WARP ? (expf(H_WARP * y) - 1) / H_WARP : y;
}

static void fit(struct history *history, struct source *source)
{
    size_t width;
    const struct column *columns = encoding_columns(history->encoding, &width);
    size_t limit = fmin(MAX_POINTS, (double)POINT_BUDGET / history->count);
    if (!source->process) {
        source->process = gaussian_new(columns, width, limit);
        source->memos = xcalloc(MEMO_SLOTS, sizeof *source->memos);
        history->fitted[history->fitted_count++] = source;
    }
    const struct trial *active[MAX_POINTS];
    size_t count = trials_select(&source->trials, limit, active);
    float *point = xcalloc(width, sizeof *point);
    gaussian_reset(source->process);
    for (size_t i = 0; i < count; i++) {
        encoding_write(history->encoding, active[i]->config, point);
        gaussian_add(source->process, point, trials_score(&source->trials, active[i]));
    }
    gaussian_fit(source->process, FIT_STEPS);
    memset(source->memos, 0, MEMO_SLOTS * sizeof *source->memos);
    source->fitted_arrivals = source->trials.arrivals;
    free(point);
}

static bool is_stale(const struct source *source)
{
    const struct trials *trials = &source->trials;
    return trials->count >= MIN_TRIALS &&
           (trials->arrivals > source->fitted_arrivals + source->fitted_arrivals / 8 ||
            trials->ranked[0]->arrival >= source->fitted_arrivals);
}

bool history_update(struct history *history)
{
    bool changed = false;
    for (size_t i = 0; i < history->count; i++) {
        if (is_stale(&history->sources[i])) {
            fit(history, &history->sources[i]);
            changed = true;
        }
    }
    return changed;
}

size_t history_width(const struct history *history)
{
    return history->fitted_count ? history->fitted_count + 1 : 0;
}

static const float H_REST = 0.2F;
static const float H_DOUBT2 = 0.3F;
static const float E_DOUBT2 = 0.2F;
void history_columns(const struct history *history, size_t first_group, float faith,
                     struct column *out)
{
    size_t count = history->fitted_count;
    for (size_t i = 0; i < count; i++) {
        out[i] = (struct column){
            first_group + i, E_WEIGHT / H_SCALE / count,
            (faith * E_DOUBT + (1 - faith) * E_DOUBT2) / H_SCALE / H_SCALE / count, 0};
    }
    if (count) {
        out[count] = (struct column){first_group + count, H_WEIGHT / H_SCALE,
                                     (faith * H_DOUBT + (1 - faith) * H_DOUBT2) / H_SCALE / H_SCALE,
                                     (faith * H_SLOPE + (1 - faith) * H_REST) / H_SCALE};
    }
}

void history_write(struct history *history, const uint32_t *config, const float *encoded,
                   float *out)
{
    size_t count = history->fitted_count;
    if (!count) {
        return;
    }
    uint64_t key = hash_quick(config, history->config_size);
    float sum = 0, most = -1e9;
    for (size_t i = 0; i < count; i++) {
        struct source *source = history->fitted[i];
        struct memo *memo = &source->memos[key % MEMO_SLOTS];
        if (memo->key != key) {
            const struct trial *trial = trials_find(&source->trials, config);
            memo->key = key;
            memo->score = H_SCALE * warp(trial ? trials_score(&source->trials, trial)
                                               : gaussian_mean(source->process, encoded));
        }
        out[i] = memo->score;
        sum += memo->score;
        most = fmaxf(most, memo->score);
    }
    out[count] = (1 - H_MAX) * sum / count + H_MAX * most;
}

const uint32_t *history_draw(const struct history *history, struct rng *rng, size_t depth)
{
    const struct trials *trials = &history->fitted[rng_below(rng, history->fitted_count)]->trials;
    size_t rank = pow(rng_unit(rng), 3) * fmin(trials->count, depth);
    return trials->ranked[rank]->config;
}
