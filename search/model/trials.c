#include "search/model/trials.h"

// Results count as equal within this fraction of their size, or of their spread if that is less.
// Otherwise noise, and knobs that change nothing, would shuffle the ranks that matter most.
static const double TIE_OF_SIZE = 0.01;
static const double TIE_OF_SPREAD = 0.02;

// The best configurations often stand at the edge of a cliff, so failures score mildly.
static const float FAILURE_WEIGHT = 0.6F;

static double sort_key(const struct trial *trial)
{
    return result_key(trial->result);
}

// How many trials are better than `key` or, with `or_equal`, no worse.
static size_t count_ahead(const struct trials *trials, double key, bool or_equal)
{
    size_t low = 0;
    size_t high = trials->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        double other = sort_key(trials->ranked[middle]);
        if (other < key || (or_equal && other == key)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const struct trial *trials_find(const struct trials *trials, const uint32_t *config)
{
    const union map_value *found = map_find(&trials->by_config, config, trials->config_size);
    return found ? found->pointer : NULL;
}

static void trial_free(void *memory)
{
    struct trial *trial = memory;
    free(trial->config);
    free(trial);
}

void trials_remove(struct trials *trials, const uint32_t *config)
{
    const struct trial *trial = trials_find(trials, config);
    if (!trial) {
        return;
    }
    size_t rank = count_ahead(trials, sort_key(trial), false);
    while (trials->ranked[rank] != trial) {
        rank++;
    }
    map_remove(&trials->by_config, config, trials->config_size);
    trial_free(trials->ranked[rank]);
    ARRAY_REMOVE(trials->ranked, trials->count, rank);
}

void trials_put(struct trials *trials, const uint32_t *config, struct search_result result)
{
    trials_remove(trials, config);
    struct trial *trial = xcalloc(1, sizeof *trial);
    *trial = (struct trial){xmemdup(config, trials->config_size), result, trials->arrivals++};
    map_put(&trials->by_config, config, trials->config_size, NULL)->pointer = trial;

    size_t rank = count_ahead(trials, sort_key(trial), true);
    size_t behind = trials->count - rank;
    (void)ARRAY_PUSH(trials->ranked, trials->count);
    memmove(&trials->ranked[rank + 1], &trials->ranked[rank], behind * sizeof *trials->ranked);
    trials->ranked[rank] = trial;
}

void trials_clear(struct trials *trials)
{
    map_clear(&trials->by_config, trial_free);
    free(trials->ranked);
    *trials = (struct trials){.config_size = trials->config_size};
}

// Tukey's lambda approximation, good to about 0.01.
static float normal_quantile(float fraction)
{
    return 4.91F * (powf(fraction, 0.14F) - powf(1 - fraction, 0.14F));
}

static double tolerance(const struct trials *trials, double key)
{
    double spread = sort_key(trials->ranked[trials->count * 9 / 10]) - sort_key(trials->ranked[0]);
    return isfinite(key) ? fmin(TIE_OF_SIZE * fabs(key), TIE_OF_SPREAD * spread) : 0;
}

float trials_score(const struct trials *trials, const struct trial *trial)
{
    double key = sort_key(trial);
    double blur = tolerance(trials, key);
    size_t ranks = count_ahead(trials, key - blur, false) + count_ahead(trials, key + blur, true);
    float score = -normal_quantile(ranks / 2.0F / trials->count);
    return isfinite(key) ? score : score * FAILURE_WEIGHT;
}

float trials_top_score(const struct trials *trials)
{
    size_t rank = 0;
    while (rank < trials->count && trials->ranked[rank]->result.excess > 0) {
        rank++;
    }
    return -normal_quantile(((rank < trials->count ? rank : 0) + 0.5F) / trials->count);
}

size_t trials_count_up_to(const struct trials *trials, double cost)
{
    return count_ahead(trials, cost, true);
}

float trials_score_between(const struct trials *trials, size_t count)
{
    return -normal_quantile((count + 0.25F) / (trials->count + 0.5F));
}

size_t trials_select(const struct trials *trials, size_t limit, const struct trial **out)
{
    size_t best = trials->count <= limit ? trials->count : limit * 3 / 8;
    size_t newest = limit * 3 / 8;
    size_t count = 0;
    for (size_t rank = 0; rank < trials->count; rank++) {
        const struct trial *trial = trials->ranked[rank];
        if (rank < best || trial->arrival + newest >= trials->arrivals) {
            out[count++] = trial;
        }
    }
    size_t rest = trials->count - count;
    size_t room = limit - count;
    size_t credit = rest / 2;
    for (size_t rank = best; rank < trials->count; rank++) {
        const struct trial *trial = trials->ranked[rank];
        if (trial->arrival + newest < trials->arrivals && (credit += room) >= rest) {
            credit -= rest;
            out[count++] = trial;
        }
    }
    return count;
}
