// Each proposal fits the model anew, by Gibbs sampling under a spike-and-slab prior. A column says
// that a knob has another value than in the best trial, so most of a column is zeros.
#include "search/model/sparse.h"

enum {
    MOST_ROWS = 384,
    SWEEPS = 60,
    COOLING_SWEEPS = 30, // The noise starts high, so that large effects are placed first.
    SLAB_COUNT = 3,
};

// An effect's prior: none, or normal with one of these widths, in deviations of the costs.
static const double SLAB_WIDTHS[SLAB_COUNT] = {0.03, 0.2, 1};
static const double SLAB_ODDS[SLAB_COUNT] = {0.15, 0.1, 0.05};

static const double LEAST_NOISE = 0.01;
static const double TAIL_FREEDOM = 3; // Of the noise, which is Student's t: flags interact.
static const double NEAR = 20;        // A trial that differs in so many knobs counts for half.
static const double CURIOSITY = 0.04; // The chance that a knob with no effect is changed.

struct effect {
    size_t knob;
    uint32_t choice;
    uint16_t *rows; // The trials that have it.
    size_t row_count;
    double size;
    int gains; // Less the losses, among the draws.
};

struct fit {
    struct rng *rng;
    struct effect *effects; // The first is the level that all trials share.
    size_t effect_count;
    size_t row_count;
    double residuals[MOST_ROWS];
    double nearness[MOST_ROWS];
    double precisions[MOST_ROWS];
    double noise; // A variance.
};

static double draw_normal(struct rng *rng)
{
    return sqrt(-2 * log(1 - rng_unit(rng))) * cos(2 * M_PI * rng_unit(rng));
}

// Effects on a positive cost multiply. A failure counts as the worst cost.
static void set_costs(struct fit *fit, const struct trials *trials, const struct trial **rows)
{
    bool is_positive = trials->ranked[0]->result.cost > 0;
    double best = trials->ranked[0]->result.cost;
    double worst = 0;
    double squares = 0;
    for (size_t i = 0; i < fit->row_count; i++) {
        double cost = result_key(rows[i]->result);
        fit->residuals[i] = is_positive ? log(cost / best) : cost - best;
        worst = isfinite(fit->residuals[i]) ? fmax(worst, fit->residuals[i]) : worst;
    }
    for (size_t i = 0; i < fit->row_count; i++) {
        fit->residuals[i] = isfinite(fit->residuals[i]) ? fit->residuals[i] : fmax(worst, 0.1);
        squares += fit->residuals[i] * fit->residuals[i];
    }
    for (size_t i = 0; squares > 0 && i < fit->row_count; i++) {
        fit->residuals[i] /= sqrt(squares / (double)fit->row_count);
    }
}

static void add_effects(struct fit *fit, const struct space *space, const struct trial **rows,
                        const uint32_t *centre)
{
    struct effect *level = ARRAY_PUSH(fit->effects, fit->effect_count);
    size_t distances[MOST_ROWS] = {0};
    for (size_t i = 0; i < fit->row_count; i++) {
        *ARRAY_PUSH(level->rows, level->row_count) = i;
    }
    for (size_t knob = 0; knob < space_knob_count(space); knob++) {
        uint32_t count = space_choice_count(space, knob);
        for (uint32_t choice = 0; count <= SPARSE_MOST_CHOICES && choice < count; choice++) {
            if (choice == centre[knob]) {
                continue;
            }
            struct effect *effect = ARRAY_PUSH(fit->effects, fit->effect_count);
            *effect = (struct effect){.knob = knob, .choice = choice};
            for (size_t i = 0; i < fit->row_count; i++) {
                if (rows[i]->config[knob] == choice) {
                    *ARRAY_PUSH(effect->rows, effect->row_count) = i;
                    distances[i]++;
                }
            }
        }
    }
    for (size_t i = 0; i < fit->row_count; i++) {
        fit->nearness[i] = NEAR / (NEAR + (double)distances[i]);
    }
}

// `precision` and `pull` are the data's: their ratio is the size that fits best.
static double draw_size(struct rng *rng, double precision, double pull, bool may_be_zero)
{
    double variances[SLAB_COUNT];
    double log_odds[SLAB_COUNT];
    double top = 0;
    for (size_t i = 0; i < SLAB_COUNT; i++) {
        double prior = SLAB_WIDTHS[i] * SLAB_WIDTHS[i];
        variances[i] = prior / (1 + precision * prior);
        log_odds[i] =
            log(SLAB_ODDS[i]) + (log(variances[i] / prior) + pull * pull * variances[i]) / 2;
        top = fmax(top, log_odds[i]);
    }
    double total = may_be_zero ? exp(-top) : 0;
    size_t chosen = SLAB_COUNT;
    for (size_t i = 0; i < SLAB_COUNT; i++) {
        double odds = exp(log_odds[i] - top);
        total += odds;
        chosen = rng_unit(rng) * total <= odds ? i : chosen;
    }
    return chosen == SLAB_COUNT
               ? 0
               : pull * variances[chosen] + sqrt(variances[chosen]) * draw_normal(rng);
}

static void draw_effect(struct fit *fit, struct effect *effect)
{
    double precision = 0;
    double pull = 0;
    for (size_t i = 0; i < effect->row_count; i++) {
        size_t row = effect->rows[i];
        precision += fit->precisions[row];
        pull += fit->precisions[row] * (fit->residuals[row] + effect->size);
    }
    double size = draw_size(fit->rng, precision, pull, effect != fit->effects);
    for (size_t i = 0; size != effect->size && i < effect->row_count; i++) {
        fit->residuals[effect->rows[i]] -= size - effect->size;
    }
    effect->size = size;
}

static void weigh_rows(struct fit *fit, double least_noise)
{
    double squares = 0;
    for (size_t i = 0; i < fit->row_count; i++) {
        double square = fit->nearness[i] * fit->residuals[i] * fit->residuals[i];
        double weight = (TAIL_FREEDOM + 1) / (TAIL_FREEDOM + square / fit->noise);
        fit->precisions[i] = weight * fit->nearness[i] / fit->noise;
        squares += weight * square;
    }
    fit->noise = fmax(squares / (double)fit->row_count, least_noise * least_noise);
}

static void run_sweeps(struct fit *fit)
{
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        weigh_rows(fit, pow(LEAST_NOISE, fmin((double)sweep / COOLING_SWEEPS, 1)));
        size_t first = rng_below(fit->rng, fit->effect_count);
        for (size_t i = 0; i < fit->effect_count; i++) {
            struct effect *effect = &fit->effects[(first + i) % fit->effect_count];
            draw_effect(fit, effect);
            effect->gains += sweep < COOLING_SWEEPS ? 0 : (effect->size < 0) - (effect->size > 0);
        }
    }
}

void sparse_propose(const struct space *space, const struct trials *trials, const uint32_t *centre,
                    bool exploits, struct rng *rng, uint32_t *out)
{
    const struct trial *rows[MOST_ROWS];
    struct fit fit = {rng, .row_count = trials_select(trials, MOST_ROWS, rows), .noise = 1};
    set_costs(&fit, trials, rows);
    add_effects(&fit, space, rows, centre);
    run_sweeps(&fit);
    memcpy(out, centre, trials->config_size);
    double *gains = xcalloc(space_knob_count(space), sizeof *gains);
    for (size_t i = 1; i < fit.effect_count; i++) {
        const struct effect *effect = &fit.effects[i];
        double gain = exploits ? effect->gains - (SWEEPS - COOLING_SWEEPS) / 3.0 : -effect->size;
        bool is_curious = !exploits && gain == 0 && gains[effect->knob] == 0 &&
                          rng_unit(rng) * (space_choice_count(space, effect->knob) - 1) < CURIOSITY;
        if (gain > gains[effect->knob] || is_curious) {
            gains[effect->knob] = gain;
            out[effect->knob] = effect->choice;
        }
    }
    for (size_t i = 0; i < fit.effect_count; i++) {
        free(fit.effects[i].rows);
    }
    free(fit.effects);
    free(gains);
}
