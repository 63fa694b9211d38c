#include "search/model/model.h"

enum {
    MAX_ACTIVE = 128, // Trials that the process holds, however many there are.
    MAX_PENDING = 32, // The newest count.
    MAX_STEPS = 20,   // Of learning at a time. Each new result earns one.
};

// After this many trials, half is left of the trust in history. If it has not led to the optimum by
// then, it is more likely to hide it.
static const float HISTORY_HALF_LIFE = 5.0F;
static const float LEAST_TRUST = 1e-3F; // Below it, the sources are not worth asking.

// With full trust in history, the knobs' own columns describe only how this task differs from it:
// which is more local, and has less of a trend.
static const float TRANSFER_WEIGHT = 4.0F;
static const float TRANSFER_TREND = 0.16F;

// A measurement teaches little if its outcome is already known to within this.
static const float NOISE_FLOOR = 0.1F;

// At 1, acquisition value would be the expected improvement for the time spent. But a quick trial
// also teaches the model as much as a slow one. The penalty fades, so that no run stops without a
// look at the slow.
static const float BUILD_PENALTY = 2.0F;
static const float BUILD_PENALTY_HALF_LIFE = 50.0F;

// A trial is promising if it is expected within this many deviations of the best, and is unlikely
// to be below average. Until the model knows something, anything is within a deviation of the best.
static const float PROMISING = 0.5F;

// A gain counts from this far above the best score.
static const float MARGIN = 0.12F;

struct model {
    struct encoding *encoding;
    struct history *history;
    struct build_time_model *build_times;
    struct trials trials;
    uint32_t **pending;
    size_t pending_count;

    struct gaussian *process;
    size_t own_width; // A point is the encoding's columns, and then the history's.
    size_t history_width;
    struct column *columns;
    float *point;

    float belief;       // A factor on the rules of thumb.
    bool stale;         // The process must be filled again.
    size_t new_results; // Results that it has not learnt from.
    size_t expected;    // Pending configurations that it holds.
    float target;       // The score to beat.
};

// History is followed closely at first, then only as far as it has proved right, and soon not at
// all.
static float trust_in_history(const struct model *model)
{
    float trials = model->trials.count;
    return model->history_width ? 1 / (1 + powf(trials / HISTORY_HALF_LIFE, 3)) : 0;
}

static void set_columns(struct model *model)
{
    const struct column *own = encoding_columns(model->encoding, &model->own_width);
    float trust = trust_in_history(model);
    float trend = 1 + trust * (TRANSFER_TREND - 1);
    size_t next_group = 0;
    for (size_t i = 0; i < model->own_width; i++) {
        model->columns[i] = (struct column){
            .group = own[i].group,
            .nest = own[i].nest,
            .weight = own[i].weight * (1 + trust * (TRANSFER_WEIGHT - 1)),
            .uncertainty = own[i].uncertainty * trend,
            .slope = encoding_column_after(model->encoding, i, model->trials.count).slope *
                     model->belief * trend,
        };
        next_group = own[i].group + 1;
    }
    history_columns(model->history, next_group, trust, model->columns + model->own_width);
}

// Makes the process anew, with columns for the history's present sources.
static void build_process(struct model *model)
{
    gaussian_free(model->process);
    encoding_columns(model->encoding, &model->own_width);
    model->history_width = history_width(model->history);
    size_t width = model->own_width + model->history_width;
    model->columns = xrealloc(model->columns, width, sizeof *model->columns);
    set_columns(model);
    model->process = gaussian_new(model->columns, width, MAX_ACTIVE + MAX_PENDING);
    model->point = xrealloc(model->point, width, sizeof *model->point);
    model->new_results = model->trials.count;
    model->stale = true;
}

struct model *model_new(const struct space *space)
{
    struct model *model = xcalloc(1, sizeof *model);
    model->encoding = encoding_new(space);
    model->history = history_new(space, model->encoding);
    model->build_times = build_time_model_new(model->encoding);
    model->belief = 1;
    model->trials.config_size = space_config_size(space);
    build_process(model);
    return model;
}

void model_set_device(struct model *model, struct cpu_vectors vectors)
{
    encoding_set_device(model->encoding, vectors);
}

void model_set_belief(struct model *model, float belief)
{
    model->belief = belief;
}

static void drop_pending(struct model *model, size_t index)
{
    free(model->pending[index]);
    ARRAY_REMOVE(model->pending, model->pending_count, index);
    model->stale = true;
}

void model_free(struct model *model)
{
    while (model->pending_count) {
        drop_pending(model, 0);
    }
    free(model->pending);
    free(model->columns);
    free(model->point);
    trials_clear(&model->trials);
    gaussian_free(model->process);
    build_time_model_free(model->build_times);
    history_free(model->history);
    encoding_free(model->encoding);
    free(model);
}

void model_reserve(struct model *model, const uint32_t *config)
{
    if (model->pending_count == MAX_PENDING) {
        drop_pending(model, 0);
    }
    *ARRAY_PUSH(model->pending, model->pending_count) = xmemdup(config, model->trials.config_size);
}

void model_forget(struct model *model, const uint32_t *config)
{
    for (size_t i = 0; i < model->pending_count; i++) {
        if (memcmp(model->pending[i], config, model->trials.config_size) == 0) {
            drop_pending(model, i);
            break;
        }
    }
    trials_remove(&model->trials, config);
    model->stale = true;
}

void model_tell(struct model *model, const uint32_t *config, struct search_result result)
{
    model_forget(model, config);
    trials_put(&model->trials, config, result);
    model->new_results++;
}

struct history *model_history(struct model *model)
{
    return model->history;
}

struct build_time_model *model_build_time_model(struct model *model)
{
    return model->build_times;
}

const struct trials *model_trials(const struct model *model)
{
    return &model->trials;
}

static const float *point_of(struct model *model, const uint32_t *config)
{
    encoding_write(model->encoding, config, model->point);
    float *from_history = model->point + model->own_width;
    if (trust_in_history(model) > LEAST_TRUST) {
        history_write(model->history, config, model->point, from_history);
    } else {
        memset(from_history, 0, model->history_width * sizeof *from_history);
    }
    return model->point;
}

static void refit(struct model *model)
{
    const struct trial *active[MAX_ACTIVE];
    size_t count = trials_select(&model->trials, MAX_ACTIVE, active);
    set_columns(model);
    gaussian_reset(model->process);
    for (size_t i = 0; i < count; i++) {
        gaussian_add(model->process, point_of(model, active[i]->config),
                     trials_score(&model->trials, active[i]));
    }
    gaussian_fit(model->process,
                 model->new_results < MAX_STEPS ? (int)model->new_results : MAX_STEPS);
    model->target = count ? trials_top_score(&model->trials) : 0;
    model->new_results = 0;
    model->expected = 0;
    model->stale = false;
}

void model_update(struct model *model)
{
    build_time_model_update(model->build_times);
    model->stale |= history_update(model->history);
    if (model->history_width != history_width(model->history)) {
        build_process(model);
    }
    if (model->stale) {
        refit(model);
    }
    bool has_limits = model->trials.count && isfinite(model->trials.ranked[0]->result.excess);
    for (; model->expected < model->pending_count; model->expected++) {
        const float *point = point_of(model, model->pending[model->expected]);
        if (!has_limits) { // Otherwise a pending one may turn out to be past them.
            model->target = fmaxf(model->target, gaussian_mean(model->process, point));
        }
        gaussian_expect(model->process, point);
    }
}

size_t model_turn(const struct model *model)
{
    return model->trials.count + model->pending_count;
}

bool model_trusts_history(struct model *model)
{
    if (!model->history_width || model->trials.count < 2) {
        return model->history_width;
    }
    const float *point = point_of(model, model->trials.ranked[0]->config);
    return point[model->own_width + model->history_width - 1] > 0;
}

// The logarithm of E[max(z + X, 0)] for a standard normal X.
static float log_improvement(double z)
{
    double log_density = -z * z / 2 - log(2 * M_PI) / 2;
    if (z < -6) {
        return log_density - log(z * z + 3);
    }
    return log(exp(log_density) + z * erfc(-z / M_SQRT2) / 2);
}

struct acquisition model_acquisition(struct model *model, const uint32_t *config)
{
    const float *point = point_of(model, config);
    struct prediction guess = gaussian_predict(model->process, point);
    float z = (guess.mean - model->target - MARGIN) / guess.deviation;
    float penalty = BUILD_PENALTY / (1 + powf(model->trials.count / BUILD_PENALTY_HALF_LIFE, 2));
    float noise_discount = 1 - NOISE_FLOOR / hypotf(NOISE_FLOOR, guess.deviation);
    return (struct acquisition){
        .value = logf(guess.deviation * noise_discount) + log_improvement(z) -
                 penalty * build_time_model_excess(model->build_times, point),
        .chance = erfcf(-z / (float)M_SQRT2) / 2,
        .promising = z > -PROMISING && guess.mean > guess.deviation,
    };
}

float model_log_chance(struct model *model, const uint32_t *config, float score)
{
    struct prediction guess = gaussian_predict(model->process, point_of(model, config));
    double z = (guess.mean - score) / guess.deviation;
    return z < -6 ? -z * z / 2 - log(-z * sqrt(2 * M_PI)) : log(erfc(-z / M_SQRT2) / 2);
}
