#include "search/model/model.h"

#include "search/model/encoding.h"

enum {
    MAX_ACTIVE = 128,
    MAX_PENDING = 32
};

static const float BOLD = 1.0F;
static const float MARGIN = 0.0F;
static const float STEPS = 1.0F;

struct model {
    struct encoding *encoding;
    struct gaussian *process;
    struct trials trials;
    uint32_t **pending;
    size_t pending_count;
    size_t expected;
    size_t news;
    bool stale;
    float *point;
    float target;
};

struct model *model_new(const struct space *space)
{
    struct model *model = xcalloc(1, sizeof *model);
    size_t width;
    model->encoding = encoding_new(space);
    const struct column *columns = encoding_columns(model->encoding, &width);
    model->process = gaussian_new(columns, width, MAX_ACTIVE + MAX_PENDING);
    model->point = xcalloc(width, sizeof *model->point);
    model->trials.config_size = space_config_size(space);
    return model;
}

void model_free(struct model *model)
{
    for (size_t i = 0; i < model->pending_count; i++)
        free(model->pending[i]);
    free(model->pending);
    free(model->point);
    trials_clear(&model->trials);
    gaussian_free(model->process);
    encoding_free(model->encoding);
    free(model);
}

void model_reserve(struct model *model, const uint32_t *config)
{
    if (model->pending_count == MAX_PENDING) {
        free(model->pending[0]);
        ARRAY_REMOVE(model->pending, model->pending_count, 0);
        model->stale = true;
    }
    *ARRAY_PUSH(model->pending, model->pending_count) = xmemdup(config, model->trials.config_size);
}

void model_forget(struct model *model, const uint32_t *config)
{
    for (size_t i = 0; i < model->pending_count; i++) {
        if (memcmp(model->pending[i], config, model->trials.config_size) == 0) {
            free(model->pending[i]);
            ARRAY_REMOVE(model->pending, model->pending_count, i);
            break;
        }
    }
    trials_remove(&model->trials, config);
    model->stale = true;
}

void model_tell(struct model *model, const uint32_t *config, struct result result)
{
    model_forget(model, config);
    trials_put(&model->trials, config, result);
    model->news++;
}

const struct trials *model_trials(const struct model *model)
{
    return &model->trials;
}

static const float *point_of(struct model *model, const uint32_t *config)
{
    encoding_write(model->encoding, config, model->point);
    return model->point;
}

static void refit(struct model *model)
{
    const struct trial *active[MAX_ACTIVE];
    size_t count = trials_select(&model->trials, MAX_ACTIVE, active);
    gaussian_reset(model->process);
    for (size_t i = 0; i < count; i++) {
        gaussian_add(model->process, point_of(model, active[i]->config),
                     trials_score(&model->trials, active[i]));
    }
    gaussian_fit(model->process, fminf(model->news * STEPS, 20));
    model->target = count ? trials_score(&model->trials, active[0]) : 0;
    model->news = model->expected = 0;
    model->stale = false;
}

void model_update(struct model *model)
{
    if (model->stale)
        refit(model);
    for (; model->expected < model->pending_count; model->expected++) {
        const float *point = point_of(model, model->pending[model->expected]);
        model->target = fmaxf(model->target, gaussian_mean(model->process, point));
        gaussian_expect(model->process, point);
    }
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

struct appraisal model_appraise(struct model *model, const uint32_t *config)
{
    struct prediction guess = gaussian_predict(model->process, point_of(model, config));
    float deviation = BOLD * guess.deviation;
    float z = (guess.mean - model->target - MARGIN) / deviation;
    return (struct appraisal){logf(deviation) + log_improvement(z), z > -0.5F};
}
