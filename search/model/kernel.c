#include "search/model/kernel.h"

#include "base/alloc.h"
#include "search/model/linear.h"

// The variance of the scores' common level.
static const float LEVEL_UNCERTAINTY = 1.0F;

// The strength of the trend's quadratic terms, beside its linear ones.
static const float CURVATURE = 0.35F;

// Distance grows with a column's difference at 0, and with its square at 1, which is smoother.
static const float SMOOTHNESS = 0.6F;

struct scales scales_new(size_t width)
{
    return (struct scales){
        .weights = xcalloc(width, sizeof(float)),
        .uncertainties = xcalloc(width, sizeof(float)),
    };
}

void scales_clear(struct scales *scales)
{
    free(scales->weights);
    free(scales->uncertainties);
}

struct points points_new(size_t width, size_t capacity)
{
    return (struct points){xcalloc(padded(capacity) * width, sizeof(float)), width, 0};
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

static inline float covariance(float signal, float correlations, float trend)
{
    return LEVEL_UNCERTAINTY + signal * correlations * correlations +
           trend * (1 + CURVATURE * trend);
}

void kernel_compare(const struct scales *scales, const struct points *points, size_t count,
                    const float *point, struct similarity out)
{
    float signal = scales->signal;
    for (size_t first = 0; first < count; first += BLOCK) {
        const float *values = cell(points, first, 0);
        float distances[BLOCK] = {0};
        float trends[BLOCK] = {0};
        for (size_t column = 0; column < points->width; column++, values += BLOCK) {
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
            float correlations = 2 / (2 + distances[i]);
            out.correlations[first + i] = correlations;
            out.trends[first + i] = trends[i];
            out.covariances[first + i] = covariance(signal, correlations, trends[i]);
        }
    }
}

float kernel_variance(const struct scales *scales, size_t width, const float *point)
{
    float trend = 0;
#pragma omp simd reduction(+ : trend)
    for (size_t column = 0; column < width; column++) {
        trend += scales->uncertainties[column] * point[column] * point[column];
    }
    return covariance(scales->signal, 1, trend);
}

void kernel_differentiate(const struct scales *scales, const struct points *points, size_t count,
                          const float *point, struct similarity similarity, float *factors,
                          struct scales *gradient)
{
    float *by_distance = factors;
    float *by_trend = similarity.covariances;
    for (size_t i = 0; i < padded(count); i++) {
        float local =
            factors[i] * scales->signal * similarity.correlations[i] * similarity.correlations[i];
        gradient->signal += local;
        by_trend[i] = factors[i] * (1 + 2 * CURVATURE * similarity.trends[i]);
        by_distance[i] = -local * similarity.correlations[i];
    }
    for (size_t column = 0; column < points->width; column++) {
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
