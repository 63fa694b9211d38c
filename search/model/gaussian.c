#include "search/model/gaussian.h"

#include <math.h>

#include "base/alloc.h"
#include "search/model/linear.h"

static const float NOISE = 0.01F;
static const float LEVEL_DOUBT = 1.0F;
static const float SHAPE = 2.0F;
static const float ROOT = 0.0F;
static const float SIGNAL = 1.0F;
static const float SPREAD_ALL = 0.5F;
static const float SPREAD_GROUP = 0.7F;
static const float SPREAD_COLUMN = 0.7F;
static const float SPREAD_NOISE = 1.0F;
static const float SPREAD_SIGNAL = 0.3F;
static const float STEP = 0.3F;
static const float QUAD = 0.0F;

struct setting {
    float value;
    float step;
    float last;
};

struct gaussian {
    struct column *columns;
    size_t width;
    size_t groups;
    size_t capacity;
    size_t scored;
    size_t count;
    float *points; // A row a column.
    float *scores;
    float *weights;
    struct setting *settings;
    float noise, signal;
    float *factor;
    float *alpha;
    float *row;
    float *distance;
    float *dot;
    float *point;
    float *slopes;
    float *inverse;
    float *near;
    float *gradient;
};

static void apply(struct gaussian *p)
{
    struct setting *s = p->settings;
    for (size_t c = 0; c < p->width; c++) {
        p->weights[c] =
            p->columns[c].weight * expf(SPREAD_ALL * s[0].value + SPREAD_COLUMN * s[3 + c].value +
                                        SPREAD_GROUP * s[3 + p->width + p->columns[c].group].value);
    }
    p->noise = 0.001F + NOISE * expf(SPREAD_NOISE * s[1].value);
    p->signal = SIGNAL * expf(SPREAD_SIGNAL * s[2].value);
}

struct gaussian *gaussian_new(const struct column *columns, size_t width, size_t capacity)
{
    struct gaussian *p = xcalloc(1, sizeof *p);
    p->columns = xmemdup(columns, width * sizeof *columns);
    p->width = width;
    p->capacity = capacity = padded(capacity);
    for (size_t c = 0; c < width; c++) {
        p->groups = columns[c].group >= p->groups ? columns[c].group + 1 : p->groups;
    }
    p->points = xcalloc(width * capacity, sizeof(float));
    p->scores = xcalloc(capacity, sizeof(float));
    p->alpha = xcalloc(capacity, sizeof(float));
    p->row = xcalloc(capacity, sizeof(float));
    p->distance = xcalloc(capacity, sizeof(float));
    p->dot = xcalloc(capacity, sizeof(float));
    p->weights = xcalloc(width, sizeof(float));
    p->point = xcalloc(width, sizeof(float));
    p->gradient = xcalloc(3 + width + p->groups, sizeof(float));
    p->settings = xcalloc(3 + width + p->groups, sizeof *p->settings);
    for (size_t i = 0; i < 3 + width + p->groups; i++)
        p->settings[i].step = STEP;
    p->factor = xrealloc(NULL, capacity * capacity, sizeof(float));
    p->slopes = xrealloc(NULL, capacity * capacity, sizeof(float));
    p->near = xrealloc(NULL, capacity * capacity, sizeof(float));
    p->inverse = xrealloc(NULL, capacity * capacity, sizeof(float));
    apply(p);
    return p;
}

void gaussian_free(struct gaussian *p)
{
    if (!p)
        return;
    free(p->columns);
    free(p->points);
    free(p->scores);
    free(p->alpha);
    free(p->row);
    free(p->distance);
    free(p->dot);
    free(p->weights);
    free(p->point);
    free(p->gradient);
    free(p->settings);
    free(p->factor);
    free(p->slopes);
    free(p->near);
    free(p->inverse);
    free(p);
}

void gaussian_reset(struct gaussian *p)
{
    p->count = p->scored = 0;
}

static float trend(const struct gaussian *p, const float *point)
{
    float sum = 0;
    for (size_t c = 0; c < p->width; c++)
        sum += p->columns[c].slope * point[c];
    return sum;
}

static void store(struct gaussian *p, const float *point)
{
    for (size_t c = 0; c < p->width; c++)
        p->points[c * p->capacity + p->count] = point[c];
    p->count++;
}

void gaussian_add(struct gaussian *p, const float *point, float score)
{
    p->scores[p->scored++] = score - trend(p, point);
    store(p, point);
}

static float covariances(struct gaussian *p, const float *point, size_t count, float *restrict near,
                         float *restrict slopes)
{
    float *restrict distance = p->distance;
    float *restrict dot = p->dot;
    float *restrict row = p->row;
    size_t length = padded(count);
    float own = 0;
    memset(distance, 0, length * sizeof(float));
    memset(dot, 0, length * sizeof(float));
    for (size_t c = 0; c < p->width; c++) {
        const float *restrict values = p->points + c * p->capacity;
        float value = point[c], weight = p->weights[c];
        if (weight > 0)
            for (size_t i = 0; i < length; i++) {
                float gap = fabsf(values[i] - value);
                distance[i] += weight * (gap < 1 ? gap : 1);
            }
        if (p->columns[c].doubt > 0) {
            add_scaled(dot, values, p->columns[c].doubt * value, length);
            own += p->columns[c].doubt * value * value;
        }
    }
    float signal = p->signal;
    for (size_t i = 0; i < length; i++) {
        float base = 1 / (1 + distance[i] * 0.5F);
        distance[i] = base;
        row[i] = signal * base * base + LEVEL_DOUBT + dot[i];
    }
    if (near)
        for (size_t i = 0; i < length; i++) {
            near[i] = signal * distance[i] * distance[i];
            slopes[i] = -near[i] * distance[i];
        }
    (void)SHAPE;
    (void)ROOT;
    (void)QUAD;
    memset(row + count, 0, (length - count) * sizeof(float));
    return signal + LEVEL_DOUBT + own;
}

static void load(struct gaussian *p, size_t i)
{
    for (size_t c = 0; c < p->width; c++)
        p->point[c] = p->points[c * p->capacity + i];
}

static void factorise(struct gaussian *p)
{
    size_t stride = p->capacity;
    for (size_t i = 0; i < p->count; i++) {
        load(p, i);
        float own = covariances(p, p->point, i, p->near + i * stride, p->slopes + i * stride);
        whitener_extend(p->factor, stride, i, p->row, own + p->noise, p->noise);
    }
    whitener_solve(p->factor, stride, p->count, p->scores, p->alpha);
}

static void learn(struct gaussian *p)
{
    size_t stride = p->capacity, n = p->count, total = 3 + p->width + p->groups;
    float *g = p->gradient;
    memset(g, 0, total * sizeof(float));
    for (size_t i = 0; i < n; i++) {
        float *restrict row = p->row;
        size_t length = padded(i + 1);
        memset(row, 0, length * sizeof(float));
        add_scaled(row, p->alpha, p->alpha[i], length);
        for (size_t k = i; k < n; k++)
            add_scaled(row, p->factor + k * stride, -p->factor[k * stride + i], length);
        g[1] += 0.5F * row[i] * p->noise;
        g[2] += 0.5F * row[i] * p->signal;
        memset(row + i, 0, (length - i) * sizeof(float));
        length = padded(i);
        g[2] += dot_product(row, p->near + i * stride, length);
        for (size_t j = 0; j < length; j++)
            row[j] *= p->slopes[i * stride + j];
        for (size_t c = 0; c < p->width; c++) {
            const float *restrict values = p->points + c * stride;
            float value = values[i], sum = 0;
#pragma omp simd reduction(+ : sum)
            for (size_t j = 0; j < length; j++) {
                float gap = fabsf(values[j] - value);
                sum += row[j] * (gap < 1 ? gap : 1);
            }
            g[3 + c] += sum * p->weights[c];
        }
    }
    for (size_t c = 0; c < p->width; c++) {
        g[0] += g[3 + c] * SPREAD_ALL;
        g[3 + p->width + p->columns[c].group] += g[3 + c] * SPREAD_GROUP;
        g[3 + c] *= SPREAD_COLUMN;
    }
    g[1] *= SPREAD_NOISE;
    g[2] *= SPREAD_SIGNAL;
    for (size_t i = 0; i < total; i++) {
        struct setting *s = &p->settings[i];
        float pull = g[i] - s->value;
        s->last = 0.8F * s->last + 0.2F * pull * pull;
        s->value += STEP * pull / sqrtf(1 + s->last);
    }
    apply(p);
}

void gaussian_fit(struct gaussian *p, int steps)
{
    factorise(p);
    for (int step = 0; step < steps; step++) {
        learn(p);
        factorise(p);
    }
}

void gaussian_expect(struct gaussian *p, const float *point)
{
    float own = covariances(p, point, p->count, NULL, NULL);
    whitener_extend(p->factor, p->capacity, p->count, p->row, own + p->noise, p->noise);
    store(p, point);
}

float gaussian_mean(struct gaussian *p, const float *point)
{
    covariances(p, point, p->scored, NULL, NULL);
    return trend(p, point) + dot_product(p->row, p->alpha, padded(p->scored));
}

struct prediction gaussian_predict(struct gaussian *p, const float *point)
{
    float variance = covariances(p, point, p->count, NULL, NULL);
    float mean = trend(p, point) + dot_product(p->row, p->alpha, padded(p->scored));
    for (size_t i = 0; i < p->count; i++) {
        float part = dot_product(p->factor + i * p->capacity, p->row, padded(i + 1));
        variance -= part * part;
    }
    return (struct prediction){mean, sqrtf(variance > 1e-4F ? variance : 1e-4F)};
}
