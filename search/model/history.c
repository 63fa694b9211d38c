#include "search/model/history.h"

#include "base/hash.h"

enum {
    MIN_TRIALS = 2,     // One has no rank.
    MAX_POINTS = 200,   // In one source's model...
    POINT_BUDGET = 600, // ...and in all of them.
    CACHE_SLOTS = 1024,
    FIT_STEPS = 8,
};

// Scores span about this much, and a column's values about one.
static const float SCORE_SPAN = 4.0F;

// The consensus column, with full trust and as that fades.
static const struct column TRUSTED = {.weight = 0.2F, .uncertainty = 1.0F, .slope = 4.8F};
static const struct column FADING = {.weight = 0.2F, .uncertainty = 4.0F, .slope = 0.8F};

struct cache_entry {
    uint64_t key;
    float score;
};

struct source {
    uint64_t id;
    struct trials trials;
    struct column *columns;
    struct gaussian *process; // Null until it has enough trials.
    uint64_t fitted_arrivals;
    struct cache_entry *cache;
};

struct history {
    struct encoding *encoding;
    size_t config_size;
    struct source sources[SEARCH_MAX_SOURCES];
    size_t count;
    struct source *fitted[SEARCH_MAX_SOURCES];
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
        free(history->sources[i].columns);
        free(history->sources[i].cache);
    }
    free(history);
}

void history_add(struct history *history, uint64_t id, const uint32_t *config,
                 struct search_result result)
{
    size_t at = 0;
    while (at < history->count && history->sources[at].id != id) {
        at++;
    }
    if (at == SEARCH_MAX_SOURCES) {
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

static void fit(struct history *history, struct source *source)
{
    size_t width;
    encoding_columns(history->encoding, &width);
    size_t limit = fmin(MAX_POINTS, (double)POINT_BUDGET / history->count);
    source->columns = source->columns ? source->columns : xcalloc(width, sizeof *source->columns);
    for (size_t i = 0; i < width; i++) {
        source->columns[i] = encoding_column_after(history->encoding, i, source->trials.count);
    }
    if (!source->process) {
        source->process = gaussian_new(source->columns, width, limit);
        source->cache = xcalloc(CACHE_SLOTS, sizeof *source->cache);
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
    memset(source->cache, 0, CACHE_SLOTS * sizeof *source->cache);
    source->fitted_arrivals = source->trials.arrivals;
    free(point);
}

// A source that is still being tuned is fitted again when it has grown, or has a new best.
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

void history_columns(const struct history *history, size_t first_group, float trust,
                     struct column *out)
{
    size_t count = history->fitted_count;
    struct column consensus = {
        .group = first_group + count,
        .weight = trust * (trust * TRUSTED.weight + (1 - trust) * FADING.weight),
        .uncertainty = trust * (trust * TRUSTED.uncertainty + (1 - trust) * FADING.uncertainty),
        .slope = trust * (trust * TRUSTED.slope + (1 - trust) * FADING.slope),
    };
    for (size_t i = 0; i < count; i++) {
        out[i] = (struct column){.group = first_group + i,
                                 .weight = consensus.weight / count,
                                 .uncertainty = consensus.uncertainty / count};
    }
    if (count) {
        out[count] = consensus;
    }
}

// What the source measured, or else what its model predicts.
static float source_score(struct source *source, const uint32_t *config, const float *encoded)
{
    const struct trial *trial = trials_find(&source->trials, config);
    return trial ? trials_score(&source->trials, trial) : gaussian_mean(source->process, encoded);
}

void history_write(struct history *history, const uint32_t *config, const float *encoded,
                   float *out)
{
    if (!history->fitted_count) {
        return;
    }
    uint64_t key = hash_quick(config, history->config_size);
    float sum = 0;
    float votes = 0;
    for (size_t i = 0; i < history->fitted_count; i++) {
        struct source *source = history->fitted[i];
        struct cache_entry *cache = &source->cache[key % CACHE_SLOTS];
        if (cache->key != key) {
            *cache = (struct cache_entry){key, source_score(source, config, encoded)};
        }
        float vote = fminf(source->trials.count, MAX_POINTS);
        out[i] = cache->score / SCORE_SPAN;
        sum += vote * out[i];
        votes += vote;
    }
    out[history->fitted_count] = sum / votes;
}

const uint32_t *history_draw(const struct history *history, struct rng *rng, size_t depth)
{
    const struct trials *trials = &history->fitted[rng_below(rng, history->fitted_count)]->trials;
    size_t rank = pow(rng_unit(rng), 3) * fmin(trials->count, depth);
    return trials->ranked[rank]->config;
}

const struct trials *history_largest(const struct history *history)
{
    const struct trials *largest = NULL;
    for (size_t i = 0; i < history->fitted_count; i++) {
        const struct trials *trials = &history->fitted[i]->trials;
        largest = !largest || trials->count > largest->count ? trials : largest;
    }
    return largest;
}
