#include "search/model/relevance.h"

#include <math.h>

#include "base/alloc.h"

static const float SIGNAL = 2.0F;
static const float NOISE = 0.01F;
static const float MIN_NOISE = 0.002F;

// The prior's standard deviations, in natural logarithms.
static const float SPREAD_SIGNAL = 0.3F;
static const float SPREAD_NOISE = 1.0F;
static const float SPREAD_ALL = 0.85F;
static const float SPREAD_GROUP = 0.7F;
static const float SPREAD_COLUMN = 0.45F;
static const float SPREAD_SHARE = 1.1F;

// Where there are nests, the share of the term that has all columns, and that of the others
// together.
static const float SHARE_JOINT = 0.1F;
static const float SHARE_NESTS = 1.2F;

// Beyond this many groups, most are likely to be idle: the prior widens, above all downwards.
static const float CROWD = 10.0F;
static const float CROWD_WIDENING = 0.8F;

// The trials that halve every rule of thumb about a CPU.
static const float CPU_HALF_LIFE = 17.0F;

static const float STEP = 0.3F;

// A factor on some of the scales.
struct dial {
    float spread;
    float slack;     // Below zero, the prior pulls 1 + slack times more weakly.
    float turn;      // The factor's logarithm, in units of `spread`.
    float agitation; // The recent mean square of the force on it, which damps its steps.
};

struct relevance {
    const struct column *columns;
    size_t width;
    struct scales scales;
    struct dial signal;
    struct dial noise;
    struct dial all_weights;
    struct dial all_uncertainties;
    struct dial *groups;
    size_t group_count;
    struct dial *weights;
    struct dial *uncertainties;
    struct dial *shares;
    size_t term_count;
};

struct column column_after(struct column column, enum device_class device_class, size_t trials)
{
    if (device_class == DEVICE_CLASS_GPU) {
        column.slope += column.gpu_slope;
    } else if (device_class == DEVICE_CLASS_CPU) {
        column.slope = column.cpu_slope;
        column.half_life = CPU_HALF_LIFE;
    }
    if (column.half_life > 0) {
        column.slope /= 1 + powf(trials / column.half_life, 2);
    }
    return column;
}

static struct dial *dials_new(size_t count, float spread, float slack)
{
    struct dial *dials = xcalloc(count, sizeof *dials);
    for (size_t i = 0; i < count; i++) {
        dials[i] = (struct dial){.spread = spread, .slack = slack};
    }
    return dials;
}

static float reading(const struct dial *dial)
{
    return dial->spread * dial->turn;
}

void relevance_refresh(struct relevance *relevance)
{
    struct scales *scales = &relevance->scales;
    for (size_t i = 0; i < relevance->width; i++) {
        const struct column *column = &relevance->columns[i];
        float group = reading(&relevance->groups[column->group]);
        float weight = reading(&relevance->all_weights) + group + reading(&relevance->weights[i]);
        float uncertainty =
            reading(&relevance->all_uncertainties) + group + reading(&relevance->uncertainties[i]);
        scales->weights[i] = column->weight * expf(weight);
        scales->uncertainties[i] = column->uncertainty * expf(uncertainty);
    }
    size_t nests = relevance->term_count - 1;
    for (size_t i = 0; i <= nests; i++) {
        float share = !nests ? 1 : i ? SHARE_NESTS / nests : SHARE_JOINT;
        scales->shares[i] = share * expf(reading(&relevance->shares[i]));
    }
    scales->signal = SIGNAL * expf(reading(&relevance->signal));
    scales->noise = MIN_NOISE + NOISE * expf(reading(&relevance->noise));
}

struct relevance *relevance_new(const struct column *columns, size_t width, size_t term_count)
{
    size_t group_count = width ? columns[width - 1].group + 1 : 0;
    float crowd = fmaxf(1, group_count / (CROWD * fmaxf(1, term_count - 1)));
    struct relevance *relevance = xcalloc(1, sizeof *relevance);
    *relevance = (struct relevance){
        .columns = columns,
        .width = width,
        .scales = scales_new(width, term_count),
        .signal.spread = SPREAD_SIGNAL,
        .noise.spread = SPREAD_NOISE,
        .all_weights.spread = SPREAD_ALL,
        .all_uncertainties.spread = SPREAD_ALL,
        .groups = dials_new(group_count, SPREAD_GROUP * powf(crowd, CROWD_WIDENING), crowd - 1),
        .group_count = group_count,
        .weights = dials_new(width, SPREAD_COLUMN, 0),
        .uncertainties = dials_new(width, SPREAD_COLUMN, 0),
        .shares = dials_new(term_count, term_count > 1 ? SPREAD_SHARE : 0, 0),
        .term_count = term_count,
    };
    relevance_refresh(relevance);
    return relevance;
}

void relevance_free(struct relevance *relevance)
{
    scales_clear(&relevance->scales);
    free(relevance->groups);
    free(relevance->shares);
    free(relevance->weights);
    free(relevance->uncertainties);
    free(relevance);
}

const struct scales *relevance_scales(const struct relevance *relevance)
{
    return &relevance->scales;
}

static void turn(struct dial *dial, float gradient)
{
    float force = dial->spread * gradient - dial->turn / (dial->turn < 0 ? 1 + dial->slack : 1);
    dial->agitation = 0.8F * dial->agitation + 0.2F * force * force;
    dial->turn += STEP * force / sqrtf(1 + dial->agitation);
}

void relevance_step(struct relevance *relevance, const struct scales *gradient)
{
    float all_weights = 0;
    float all_uncertainties = 0;
    float group = 0;
    for (size_t i = 0; i < relevance->width; i++) {
        turn(&relevance->weights[i], gradient->weights[i]);
        turn(&relevance->uncertainties[i], gradient->uncertainties[i]);
        all_weights += gradient->weights[i];
        all_uncertainties += gradient->uncertainties[i];
        group += gradient->weights[i] + gradient->uncertainties[i];
        size_t number = relevance->columns[i].group;
        if (i + 1 == relevance->width || relevance->columns[i + 1].group != number) {
            turn(&relevance->groups[number], group);
            group = 0;
        }
    }
    for (size_t i = 0; i < relevance->term_count; i++) {
        turn(&relevance->shares[i], gradient->shares[i]);
    }
    turn(&relevance->all_weights, all_weights);
    turn(&relevance->all_uncertainties, all_uncertainties);
    turn(&relevance->signal, gradient->signal);
    turn(&relevance->noise, gradient->noise);
    relevance_refresh(relevance);
}
