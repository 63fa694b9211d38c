#include "search/model/kernel.h"

#include "base/alloc.h"
#include "search/model/linear.h"

// The variance of the scores' common level.
static const float LEVEL_UNCERTAINTY = 1.0F;

// The strength of the trend's quadratic terms, beside its linear ones.
static const float CURVATURE = 0.55F;

// Distance grows with a column's difference at 0, and with its square at 1, which is smoother.
static const float SMOOTHNESS = 0.6F;

struct scales scales_new(size_t width, size_t term_count)
{
    return (struct scales){
        .weights = xcalloc(width, sizeof(float)),
        .uncertainties = xcalloc(width, sizeof(float)),
        .shares = xcalloc(term_count, sizeof(float)),
    };
}

void scales_clear(struct scales *scales)
{
    free(scales->weights);
    free(scales->shares);
    free(scales->uncertainties);
}

struct points points_new(size_t width, size_t capacity, const struct covariance_term *terms,
                         size_t term_count)
{
    return (struct points){
        .values = xcalloc(padded(capacity) * width, sizeof(float)),
        .width = width,
        .stride = padded(capacity),
        .terms = terms,
        .term_count = term_count,
    };
}

// A block holds BLOCK points: their first column, then their second, and so on.
static float *cell(const struct points *points, size_t index, size_t column)
{
    return points->values + (index / BLOCK * points->width + column) * BLOCK + index % BLOCK;
}

void points_add(struct points *points, const float *point)
{
    for (size_t column = 0; column < points->width; column++) {
        *cell(points, points->count, column) = point[column];
    }
    points->count++;
}

void points_get(const struct points *points, size_t index, float *point)
{
    for (size_t column = 0; column < points->width; column++) {
        point[column] = *cell(points, index, column);
    }
}

static inline float gap(float a, float b)
{
    float difference = fabsf(a - b);
    difference = difference < 1 ? difference : 1;
    return difference * (1 - SMOOTHNESS + SMOOTHNESS * difference);
}

static inline float covariance(float signal, float correlation, float trend)
{
    return signal * correlation * correlation + trend * (1 + CURVATURE * trend);
}

static void add_term(const struct scales *scales, const struct points *points, size_t index,
                     size_t count, const float *point, struct similarity out)
{
    const struct covariance_term *term = &points->terms[index];
    float *correlations = out.correlations + index * points->stride;
    float *all_trends = out.trends + index * points->stride;
    float signal = scales->signal;
    float share = scales->shares[index];
    for (size_t first = 0; first < count; first += BLOCK) {
        const float *block = cell(points, first, 0);
        float distances[BLOCK] = {0};
        float trends[BLOCK] = {0};
        for (size_t at = 0; at < term->width; at++) {
            size_t column = term->columns[at];
            const float *values = block + column * BLOCK;
            float value = point[column];
            float weight = scales->weights[column];
            float pull = scales->uncertainties[column] * value;
#pragma omp simd
            for (size_t i = 0; i < BLOCK; i++) {
                distances[i] += weight * gap(values[i], value);
                trends[i] += pull * values[i];
            }
        }
#pragma omp simd
        for (size_t i = 0; i < BLOCK; i++) {
            float correlation = 2 / (2 + distances[i]);
            correlations[first + i] = correlation;
            all_trends[first + i] = trends[i];
            out.covariances[first + i] += share * covariance(signal, correlation, trends[i]);
        }
    }
}

void kernel_compare(const struct scales *scales, const struct points *points, size_t count,
                    const float *point, struct similarity out)
{
    for (size_t i = 0; i < padded(count); i++) {
        out.covariances[i] = LEVEL_UNCERTAINTY;
    }
    for (size_t term = 0; term < points->term_count; term++) {
        add_term(scales, points, term, count, point, out);
    }
}

float kernel_variance(const struct scales *scales, const struct points *points, const float *point)
{
    float variance = LEVEL_UNCERTAINTY;
    for (size_t index = 0; index < points->term_count; index++) {
        const struct covariance_term *term = &points->terms[index];
        float trend = 0;
        for (size_t at = 0; at < term->width; at++) {
            size_t column = term->columns[at];
            trend += scales->uncertainties[column] * point[column] * point[column];
        }
        variance += scales->shares[index] * covariance(scales->signal, 1, trend);
    }
    return variance;
}

static void differentiate_term(const struct scales *scales, const struct points *points,
                               size_t index, size_t count, const float *point,
                               struct similarity similarity, const float *factors,
                               struct scales *gradient)
{
    float *by_distance = similarity.correlations + index * points->stride;
    float *by_trend = similarity.trends + index * points->stride;
    for (size_t i = 0; i < padded(count); i++) {
        float correlation = by_distance[i];
        float factor = factors[i] * scales->shares[index];
        float local = factor * scales->signal * correlation * correlation;
        gradient->signal += local;
        gradient->shares[index] += factor * covariance(scales->signal, correlation, by_trend[i]);
        by_trend[i] = factor * (1 + 2 * CURVATURE * by_trend[i]);
        by_distance[i] = -local * correlation;
    }
    for (size_t at = 0; at < points->terms[index].width; at++) {
        size_t column = points->terms[index].columns[at];
        float value = point[column];
        float gaps[BLOCK] = {0};
        float products[BLOCK] = {0};
        for (size_t first = 0; first < count; first += BLOCK) {
            const float *values = cell(points, first, column);
#pragma omp simd
            for (size_t i = 0; i < BLOCK; i++) {
                gaps[i] += by_distance[first + i] * gap(values[i], value);
                products[i] += by_trend[first + i] * values[i];
            }
        }
        gradient->weights[column] += scales->weights[column] * block_sum(gaps);
        gradient->uncertainties[column] +=
            scales->uncertainties[column] * value * block_sum(products);
    }
}

void kernel_differentiate(const struct scales *scales, const struct points *points, size_t count,
                          const float *point, struct similarity similarity, const float *factors,
                          struct scales *gradient)
{
    for (size_t term = 0; term < points->term_count; term++) {
        differentiate_term(scales, points, term, count, point, similarity, factors, gradient);
    }
}
